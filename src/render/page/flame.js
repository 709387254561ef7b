// One tree as a flame graph that hangs from its root.
/* global data, leastBytes, byId, html, size, exactSize, share, placeOf, nameAndPlace, showTooltip,
   hideTooltip */
/* exported Flame */

const ROW_HEIGHT = 20;
const NARROWEST_CELL = 1.5;
const NARROWEST_LABEL = 26;
const MOST_ANCESTORS = 12;
const MOST_CELLS = 6000;
const MOST_ROWS = 300;

/**
 * Whether white reads better on it than black.
 * @param {string} color As #rrggbb.
 */
function isDeep(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 100;
}

class Flame {
  element = byId("flame");
  /** @type {Map<CallNode, HTMLElement>} */
  cells = new Map();
  /** @type {WeakMap<EventTarget, CallNode>} */
  nodes = new WeakMap();
  isCut = false;
  drawnWidth = 0;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.root = this.zoomed = this.current = view.callees[0];
    this.element.addEventListener("click", (event) => this.zoom(this.nodeAt(event) ?? this.zoomed));
    this.element.addEventListener("pointermove", (event) => this.hover(event));
    this.element.addEventListener("pointerleave", hideTooltip);
    this.element.addEventListener("keydown", (event) => this.press(event));
    byId("unzoom").addEventListener("click", () => this.zoom(this.root));
    byId("direction").addEventListener("change", () => this.reset());
    window.addEventListener("resize", () => {
      if (this.element.clientWidth !== this.drawnWidth) this.draw();
    });
  }

  /** Starts again from the root of the view's tree. */
  reset() {
    const direction = /** @type {HTMLSelectElement} */ (byId("direction")).value;
    this.root = (direction === "callers" ? this.view.callers : this.view.callees)[0];
    this.zoom(this.root);
  }

  /** @param {CallNode} node */
  zoom(node) {
    this.zoomed = this.current = node;
    byId("unzoom").toggleAttribute("disabled", node === this.root);
    byId("flame-window").scrollTop = 0;
    hideTooltip();
    this.draw();
  }

  /** @param {Event} event */
  nodeAt(event) {
    return event.target ? this.nodes.get(event.target) : undefined;
  }

  /**
   * An owner has its band's colour only where it allocates, not where it calls another owner.
   * @param {CallNode} node
   */
  kindOf(node) {
    if (typeof node.frame.kind !== "number") return node.frame.kind;
    const fromAllocator = this.root === this.view.callers[0];
    /** @type {CallNode | null} */
    let callee = node;
    do callee = fromAllocator ? callee.parent : callee.children[0];
    while (callee?.frame.kind === "runtime");
    return callee && callee.bytes > node.bytes / 2 ? "user" : node.frame.kind;
  }

  /**
   * @param {CallNode} node
   * @param {number} row
   * @param {number} left As a share of the whole width.
   * @param {number} width Likewise.
   */
  addCell(node, row, left, width) {
    const { name } = node.frame;
    const kind = this.kindOf(node);
    const cell = html("div", "cell", width * this.drawnWidth < NARROWEST_LABEL ? "" : name);
    cell.style.cssText = `top:${row * ROW_HEIGHT}px;left:${left * 100}%;width:${width * 100}%`;
    if (typeof kind === "number") {
      cell.style.setProperty("--band", data.bands[kind].color);
      cell.classList.toggle("deep-color", isDeep(data.bands[kind].color));
    }
    cell.classList.add(typeof kind === "number" ? "owner" : kind);
    cell.classList.toggle("match", node.isMatch);
    cell.classList.toggle("ancestor", node.depth < this.zoomed.depth);
    this.cells.set(node, cell);
    this.nodes.set(cell, node);
  }

  /** @returns {number} How many rows they take. */
  addAncestors() {
    const ancestors = [];
    for (let node = this.zoomed.parent; node; node = node.parent) {
      if (ancestors.length < MOST_ANCESTORS || node === this.root) ancestors.push(node);
    }
    ancestors.reverse().forEach((node, row) => this.addCell(node, row, 0, 1));
    return ancestors.length;
  }

  /**
   * Row by row, so that the limits cut off only the deepest.
   * @param {number} row
   * @returns {number} The row after the last.
   */
  addDescendants(row) {
    const whole = this.zoomed.bytes || 1;
    const least = Math.max(leastBytes(this.view), (whole * NARROWEST_CELL) / this.drawnWidth);
    let level = [{ node: this.zoomed, start: 0 }];
    for (; level.length && row < MOST_ROWS && this.cells.size < MOST_CELLS; row++) {
      const next = [];
      for (const { node, start } of level) {
        this.addCell(node, row, start / whole, node === this.zoomed ? 1 : node.bytes / whole);
        let childStart = start;
        for (const child of node.children.filter(({ bytes }) => bytes >= least)) {
          next.push({ node: child, start: childStart });
          childStart += child.bytes;
        }
      }
      level = next;
    }
    this.isCut = level.length > 0;
    return row;
  }

  draw() {
    this.drawnWidth = this.element.clientWidth;
    this.cells.clear();
    const rows = this.addDescendants(this.addAncestors());
    this.element.style.height = `${rows * ROW_HEIGHT}px`;
    this.element.classList.toggle("searching", this.view.query !== "");
    this.element.replaceChildren(...this.cells.values());
    this.moveTo(this.cells.has(this.current) ? this.current : this.zoomed);
  }

  /** @param {CallNode} node */
  describe({ bytes }) {
    return `${size(bytes)} (${exactSize(bytes)}), ${share(bytes, this.root.bytes)} of the tree`;
  }

  /** @param {CallNode} node */
  moveTo(node) {
    this.cells.get(this.current)?.classList.remove("current");
    this.current = node;
    this.cells.get(node)?.classList.add("current");
    const hint = this.isCut ? "Zoom in to see deeper frames." : "Click a frame to zoom.";
    byId("flame-status").replaceChildren(
      `${this.describe(node)}: `,
      nameAndPlace(node.frame),
      html("span", "place", hint),
    );
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const node = this.nodeAt(event);
    if (!node) {
      hideTooltip();
      return;
    }
    const place = html("span", "faint", placeOf(node.frame));
    showTooltip(event, html("strong", "name", node.frame.name), place, this.describe(node));
  }

  /** @param {string} key */
  neighbor(key) {
    const { parent, children, depth } = this.current;
    if (key === "ArrowUp") return parent;
    if (key === "ArrowDown") return children.find((child) => this.cells.has(child));
    const row = [...this.cells.keys()].filter((node) => node.depth === depth);
    return row[row.indexOf(this.current) + (key === "ArrowLeft" ? -1 : 1)];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      this.zoom(this.current);
    } else if (event.key.startsWith("Arrow")) {
      const node = this.neighbor(event.key);
      if (node && this.cells.has(node)) this.moveTo(node);
      this.cells.get(this.current)?.scrollIntoView({ block: "nearest" });
    } else {
      return;
    }
    event.preventDefault();
  }
}
