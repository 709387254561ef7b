// One tree as a flame graph that hangs from its root. A hatched cell stands for the nodes that are
// not drawn, and a click on it shows them.
/* global data, treeWhole, state, change, standIn, ancestry, overloaded, isGone, describeZoom, byId,
   html, size, exactSize, amount, exactChange, percentOf, counted, placeOf, nameAndPlace, onClick,
   setEnabled, replaceRows, showTooltip, hideTooltip, NAMELESS */
/* exported Flame, zoomTo */

const NARROWEST_CELL = 1.5;
const NARROWEST_LABEL = 26;
const MOST_ANCESTORS = 12;
const MOST_CELLS = 6000;
const MOST_ROWS = 300;
const MOST_GONE = 3;

/**
 * @typedef {object} Cell
 * @property {CallNode} node
 * @property {number} row
 * @property {number} start The bytes to the left of it.
 * @property {() => Partial<State>} [reveal] For a stand-in, the change that shows what it stands for.
 * @property {boolean} [isPastMatch]
 * @property {boolean} [hidesMatch] It is above the zoom, and a way to a match turns off at it.
 */

/**
 * Whether white reads better on it than black.
 * @param {string} color As #rrggbb.
 */
function isDeep(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 100;
}

/** @param {CallNode} node */
function zoomTo(node) {
  return {
    zoom: ancestry(node)
      .slice(1)
      .map(({ step }) => step),
  };
}

/**
 * The owner with a band that is charged at this function, and how much of the node it owns.
 * @param {CallNode} node
 */
function ownerAt({ frame, owned }) {
  return frame.owners
    .map((owner) => ({ owner, bytes: owned?.get(owner) ?? 0 }))
    .reduce((most, each) => (each.bytes > most.bytes ? each : most), { owner: -1, bytes: 0 });
}

/** @param {CallNode} node */
function changeAt({ route, frame }) {
  const isKnown = route && !route.mayBeHidden && !route.mayBeLumped && frame.kind !== "absent";
  return isKnown ? route.bytes[1] - route.bytes[0] : 0;
}

/**
 * A cell is filled with its owner's colour only if all of it is the owner's; a part gets a bar.
 * @param {HTMLElement} element
 * @param {CallNode} node
 */
function paintOwner(element, node) {
  const { owner, bytes } = ownerAt(node);
  if (!bytes) return;
  const { color } = data.bands[data.owners[owner].band];
  element.style.setProperty("--band", color);
  element.style.setProperty("--owned", `${(100 * bytes) / node.bytes}%`);
  element.classList.add(bytes < node.bytes ? "part-owner" : "owner");
  element.classList.toggle("deep-color", isDeep(color));
}

/**
 * @param {HTMLElement} element
 * @param {number} step
 * @param {number} largest
 */
function paintChange(element, step, largest) {
  if (!step) return;
  element.style.setProperty("--strength", `${15 + 85 * Math.sqrt(Math.abs(step) / largest)}%`);
  element.classList.add(step > 0 ? "rose" : "fell");
}

/**
 * @param {CallNode} zoomed
 * @returns {Cell[]} The root, the nearest callers and the zoomed node, a row each.
 */
function ancestorCells(zoomed) {
  /** @type {Omit<Cell, "row" | "start">[]} */
  const cells = ancestry(zoomed).map((node, at, path) => ({
    node,
    hidesMatch:
      node !== zoomed &&
      node.children.some((child) => child.leadsToMatch && child !== path[at + 1]),
  }));
  const skipped = cells.length - MOST_ANCESTORS - 2;
  if (skipped > 1) {
    const { node } = cells[skipped];
    const gap = standIn(`… ${counted(skipped, "more frame")}`, node.bytes, cells[0].node);
    const hidesMatch = cells
      .slice(1, skipped + 1)
      .some((cell) => cell.hidesMatch || cell.node.isMatch);
    cells.splice(1, skipped, { node: gap, reveal: () => zoomTo(node), hidesMatch });
  }
  return cells.map((cell, row) => ({ ...cell, row, start: 0 }));
}

/**
 * The way to a match is shown even below the threshold.
 * @param {View} view
 * @param {Cell} cell
 * @param {number} narrowest In bytes; Infinity if there is no room for any child.
 * @returns {Cell[]}
 */
function childCells({ least, tree }, { node, row, start, isPastMatch }, narrowest) {
  isPastMatch ||= node.isMatch;
  /** @param {CallNode} child */
  const passes = (child) =>
    child.width >= least || child.frame.kind === "absent" || (child.leadsToMatch && !isPastMatch);
  const cells = [];
  const hidden = [];
  for (const child of node.children) {
    if (child.width >= narrowest && passes(child)) {
      cells.push({ node: child, row: row + 1, start, isPastMatch });
      start += child.width;
    } else {
      hidden.push(child);
    }
  }
  if (!hidden.length) return cells;
  const first = hidden.find(({ leadsToMatch }) => leadsToMatch) ?? hidden[0];
  const roomless = narrowest < Infinity ? "too narrow to draw" : "too deep to draw";
  const reason = hidden.some(passes) ? roomless : "below the threshold";
  const bytes = hidden.reduce((sum, child) => sum + child.bytes, 0);
  const rest = standIn(`${hidden.length} more, ${reason}`, bytes, node);
  rest.width = hidden.reduce((sum, child) => sum + child.width, 0);
  rest.isMatch = hidden.some(({ leadsToMatch }) => leadsToMatch);
  // One digit, rounded down, makes a short address.
  const percent = (100 * first.width) / tree.bytes;
  const threshold = Number(percent.toExponential().replace(/\.\d+/, ""));
  // Only when it is asked for, since the path to a node is long.
  const reveal = () => (passes(first) ? zoomTo(first) : { threshold });
  return [...cells, { node: rest, row: row + 1, start, reveal }];
}

/**
 * Row by row, so that the limits cut off only the deepest.
 * @param {View} view
 * @param {number} width In pixels.
 */
function layOut(view, width) {
  const cells = ancestorCells(view.zoomed);
  const narrowest = (view.zoomed.width * NARROWEST_CELL) / width;
  for (let level = cells.slice(-1); level.length;) {
    const hasRoom = level[0].row < MOST_ROWS && cells.length < MOST_CELLS;
    level = level.flatMap((cell) => childCells(view, cell, hasRoom ? narrowest : Infinity));
    cells.push(...level);
  }
  return cells;
}

/**
 * The cell of a path that has gone may be too narrow for its name, so the largest are named below.
 * @param {View} view
 */
function drawGone({ nodes, zoomed }) {
  const rows = nodes[state.direction]
    .filter((node) => isGone(node) && node.parent?.bytes && changeAt(node))
    .sort((a, b) => b.width - a.width)
    .slice(0, MOST_GONE)
    .map((node, index) => {
      const name = nameAndPlace(node.frame);
      const where = node.parent?.parent ? ` from ${node.parent.frame.name}` : "";
      name.append(html("span", "place note", `has gone${where}`));
      const row = html(
        "button",
        "row",
        html("span", "figure step fell", exactChange(-node.width)),
        name,
      );
      row.dataset.key = `${index}`;
      row.setAttribute("aria-pressed", `${node === zoomed}`);
      onClick(row, () => change(zoomTo(node)));
      return row;
    });
  replaceRows(byId("gone"), rows);
}

class Flame {
  element = byId("flame");
  /** @type {Cell[]} In the order of the element's children. */
  cells = [];
  current = 0;
  /** @type {CallNode | undefined} */
  zoomed;
  whole = 0;

  constructor() {
    onClick(this.element, (event) => this.enter(this.cellAt(event)));
    this.element.addEventListener("pointermove", (event) => this.hover(event));
    this.element.addEventListener("pointerleave", hideTooltip);
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {Event} event */
  cellAt({ target }) {
    return this.cells[[...this.element.children].findIndex((child) => child === target)];
  }

  /** @param {Cell | undefined} cell */
  enter(cell) {
    if (cell) change(cell.reveal?.() ?? zoomTo(cell.node));
  }

  /**
   * @param {Cell} cell
   * @param {number} width As a fraction of the whole.
   * @param {number} left Likewise.
   * @param {number} pixels The whole width.
   */
  cellElement({ node, row, hidesMatch }, width, left, pixels) {
    const { name, wholeName, kind } = node.frame;
    const label = (state.wholeNames && wholeName) || name;
    const element = html("div", `cell ${kind}`, width * pixels < NARROWEST_LABEL ? "" : label);
    element.style.cssText = `--row:${row};left:${left * 100}%;width:${width * 100}%`;
    element.classList.toggle("match", node.isMatch);
    element.classList.toggle("hides-match", !!hidesMatch);
    element.classList.toggle("gone", isGone(node) && kind !== "absent");
    return element;
  }

  /** @param {View} view */
  draw(view) {
    const { zoomed } = view;
    const pixels = this.element.clientWidth;
    const before = this.cells[this.current]?.node;
    this.cells = layOut(view, pixels);
    this.whole = view.tree.bytes;
    const top = this.cells.findIndex(({ node }) => node === zoomed);
    const largest = Math.max(...this.cells.slice(top).map(({ node }) => Math.abs(changeAt(node))));
    const elements = this.cells.map((cell, index) => {
      const width = index > top ? cell.node.width / zoomed.width : 1;
      const element = this.cellElement(cell, width, cell.start / (zoomed.width || 1), pixels);
      if (index < top) element.classList.add("ancestor");
      else if (data.baseline) paintChange(element, changeAt(cell.node), largest);
      else paintOwner(element, cell.node);
      return element;
    });
    this.element.style.setProperty("--rows", `${this.cells[this.cells.length - 1].row + 1}`);
    this.element.classList.toggle("searching", !!view.search);
    this.element.classList.toggle("comparing", !!data.baseline);
    this.element.replaceChildren(...elements);
    const isSame = zoomed === this.zoomed;
    if (!isSame) byId("flame-window").scrollTop = 0;
    this.zoomed = zoomed;
    const kept = isSame ? this.cells.findIndex(({ node }) => node === before) : -1;
    this.moveTo(kept < 0 ? top : kept);
    setEnabled("unzoom", state.zoom.length > 0);
    byId("flame-note").textContent = describeZoom(view);
    drawGone(view);
  }

  /**
   * @param {Cell} cell
   * @returns {string[]} Sentences.
   */
  describe({ node, reveal, hidesMatch }) {
    const { bytes, route, frame } = node;
    const owned = ownerAt(node).bytes;
    const lines = [`${amount(bytes)}, ${percentOf(bytes, this.whole)} of the ${treeWhole}.`];
    if (owned && owned < bytes) lines.push(`It owns ${size(owned)} of that.`);
    if (route && (frame.kind !== "absent" || !node.parent)) {
      const [before, after] = route.bytes;
      lines.push(
        route.mayBeHidden
          ? `Only one profile shows this path, with ${exactSize(before || after)}. The other may hide it among its small entries.`
          : `This path: ${exactSize(before)} → ${exactSize(after)} (${exactChange(after - before)}).`,
      );
      if (route.mayBeLumped) lines.push("That may be only because one profile lumps more stacks.");
    }
    if (state.direction === "callees" && overloaded.has(frame.functionId)) {
      lines.push("Its instances are merged here; the whole name is that of the largest stack.");
    }
    if (frame.kind === "lump") lines.push("The profile does not say which callers these are.");
    if (frame.name.startsWith("???")) lines.push(NAMELESS);
    if (hidesMatch) lines.push("It leads to matches that are outside the zoom.");
    if (reveal) lines.push("Click to see more.");
    return lines;
  }

  /** @param {number} index */
  moveTo(index) {
    this.element.children[this.current]?.classList.remove("current");
    this.current = index;
    this.element.children[index].classList.add("current");
    const cell = this.cells[index];
    byId("flame-status").replaceChildren(
      nameAndPlace(cell.node.frame, true),
      html("span", "", this.describe(cell).join(" ")),
    );
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const cell = this.cellAt(event);
    if (!cell || event.pointerType === "touch") {
      hideTooltip();
      return;
    }
    const { frame } = cell.node;
    showTooltip(
      event,
      html("strong", "name", frame.name),
      html("span", "faint name", frame.wholeName),
      html("span", "faint", placeOf(frame)),
      ...this.describe(cell),
    );
  }

  /**
   * @param {string} key
   * @returns {number} -1 if there is none.
   */
  neighbor(key) {
    const { node, row } = this.cells[this.current];
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const next = this.current + (key === "ArrowLeft" ? -1 : 1);
      return this.cells[next]?.row === row ? next : -1;
    }
    const wanted = row + (key === "ArrowUp" ? -1 : 1);
    const cells = this.cells.filter((cell) => cell.row === wanted);
    const kin = cells.find((cell) => cell.node === node.parent || cell.node.parent === node);
    const isAncestor =
      Math.max(row, wanted) <= this.cells.findIndex((cell) => cell.node === this.zoomed);
    return isAncestor ? wanted : this.cells.findIndex((cell) => cell === kin);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      this.enter(this.cells[this.current]);
    } else if (event.key.startsWith("Arrow")) {
      const next = this.neighbor(event.key);
      if (next >= 0) this.moveTo(next);
    } else {
      return;
    }
    event.preventDefault();
    this.element.children[this.current].scrollIntoView({ block: "nearest" });
  }
}
