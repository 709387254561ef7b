// One tree as ms_print has it, in rows that open and close.
/* global state, change, standIn, ancestry, keyOf, counterpart, isGone, byId, html, counted, nameAndPlace, figures, onClick */
/* exported Calls */

const MOST_CALL_ROWS = 500;
const LONGEST_OPENED_CHAIN = 15;

/**
 * @typedef {object} CallRow
 * @property {CallNode} node
 * @property {string} path Its key in the state's rows.
 * @property {CallRow | null} parent
 * @property {number} indent
 * @property {number} chain How many single callers have led to it.
 * @property {boolean} isPastMatch
 * @property {boolean} isPastZoom
 * @property {boolean} isRest It stands for hidden siblings, which take its place when it opens.
 *
 * @typedef {object} Zoom The flame graph's, among the callers.
 * @property {Set<CallNode>} targets The zoomed function, wherever it has the zoom's path.
 * @property {Set<CallNode>} ways Those, and the nodes that lead to them.
 * @property {CallNode[]} heaviest The way to the target that is shown at once.
 *
 * @typedef {View & {zoom: Zoom | null}} CallsView
 */

/**
 * Whether some of a node's callers are the zoom's frames, as far as the page has kept them.
 * @param {CallNode} node
 * @param {CallNode} zoomed From the outermost caller.
 */
function hasCallersOf(node, zoomed) {
  let level = keyOf(node) === keyOf(zoomed) ? [node] : [];
  for (let { parent } = zoomed; parent?.parent && level.length; { parent } = parent) {
    const key = keyOf(parent);
    const callers = level.flatMap(({ children }) => children);
    if (callers.some(({ frame }) => frame.kind === "absent")) return true;
    level = callers.filter((caller) => keyOf(caller) === key);
  }
  return level.length > 0;
}

/**
 * @param {View} view
 * @returns {Zoom | null}
 */
function zoomAmongCallers({ zoomed, nodes, search }) {
  if (!zoomed.parent || search) return null;
  const isOwn = state.direction === "callers";
  const first = isOwn ? zoomed : counterpart(zoomed, nodes.callers);
  if (!first.parent) return null;
  const others = isOwn ? [] : nodes.callers.filter((node) => hasCallersOf(node, zoomed));
  const targets = new Set([first, ...others]);
  const ways = new Set(targets);
  for (const { parent } of ways) if (parent) ways.add(parent);
  return { targets, ways, heaviest: ancestry(first) };
}

/**
 * Along the heaviest callers, the first frame that is not runtime code, if there is one.
 * @param {CallNode} node
 */
function servedBy(node) {
  while (node.frame.kind === "runtime" && node.children.length) node = node.children[0];
  return node.frame.kind === "user" ? node : null;
}

/**
 * A search keeps only the paths to its matches, however small, and their callers. So does a zoom.
 * @param {CallsView} view
 * @param {CallRow} row
 * @returns {CallRow[]}
 */
function childRows({ search, least, zoom }, row) {
  const { node, path, indent, chain, isPastMatch, isPastZoom } = row;
  const seeks = search && !isPastMatch;
  /** @param {CallNode} child */
  const isOutside = (child) => zoom && !isPastZoom && !zoom.ways.has(child);
  /** @param {CallNode} child */
  const isLarge = (child) =>
    child.width >= least || child.frame.kind === "absent" || zoom?.heaviest[child.depth] === child;
  /** @param {CallNode} child */
  const isShown = (child) =>
    state.rows[`${path}\n`] || (seeks ? child.leadsToMatch : isLarge(child) && !isOutside(child));
  const isSingle = node.depth > 0 && node.children.length === 1;
  // Along a chain that does not branch, only the first step is indented.
  const continuesChain = isSingle && node.depth > 1 && node.parent?.children.length === 1;
  /** @type {(child: CallNode, step: string) => CallRow} */
  const rowOf = (child, step) => ({
    node: child,
    path: `${path}\n${step}`,
    parent: row,
    indent: continuesChain ? indent : indent + 1,
    chain: isSingle ? (state.rows[path] ? 1 : chain + 1) : 0,
    isPastMatch: isPastMatch || child.isMatch,
    isPastZoom: isPastZoom || !zoom?.ways.has(child) || zoom.targets.has(child),
    isRest: !step,
  });
  const rows = node.children.filter(isShown).map((child) => rowOf(child, child.step));
  const hidden = node.children.filter((child) => !isShown(child));
  if (!hidden.length) return rows;
  const bytes = hidden.reduce((sum, child) => sum + child.bytes, 0);
  const outside = hidden.filter(isOutside).length;
  const small = outside < hidden.length ? ["below the threshold"] : [];
  const reason = [...(outside ? ["outside the zoom"] : []), ...small].join(" or ");
  const words = `${counted(hidden.length, "more caller")} ${seeks ? "with no match" : reason}`;
  return [...rows, rowOf(standIn(words, bytes, node), "")];
}

/**
 * Until the reader chooses, the heaviest row is open, and so is a chain of single callers.
 * @param {CallsView} view
 * @param {CallRow} row
 */
function isOpen({ search, nodes, zoom }, { node, path, chain, isPastMatch }) {
  if (!node.children.length) return false;
  if (path in state.rows) return state.rows[path];
  if (search && !isPastMatch) return node.leadsToMatch;
  if (zoom?.heaviest[node.depth] === node) return true;
  if (chain) return chain <= LONGEST_OPENED_CHAIN;
  return !search && node === nodes.callers[0].children[0];
}

class Calls {
  element = byId("calls");
  /** @type {(CallRow & {isOpen: boolean})[]} */
  rows = [];
  /** The path of the row that the keys act on. */
  current = "";
  /** @type {CallNode | undefined} */
  zoomed;

  constructor() {
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * A closed row of runtime code also says whose call it mostly serves: its own name says little.
   * @param {Calls["rows"][0]} row
   */
  nameElement(row) {
    const { node } = row;
    if (["lump", "absent"].includes(node.frame.kind)) {
      return html("span", "clipped aside", node.frame.name);
    }
    const element = nameAndPlace(node.frame, state.wholeNames);
    if (isGone(node)) element.append(html("span", "place note", "only in the baseline"));
    const served = row.isOpen ? null : servedBy(node);
    if (served && served !== node) {
      const others = served.bytes < node.bytes ? " and others" : "";
      element.append(
        html("span", "place", "for"),
        html("span", "served", served.frame.name),
        html("span", "place", others),
      );
    }
    return element;
  }

  /**
   * @param {Calls["rows"][0]} row
   * @param {number} index
   * @param {number} whole
   */
  rowElement(row, index, whole) {
    const { node } = row;
    const twisty = html("span", "twisty");
    twisty.style.setProperty("--indent", `${row.indent}`);
    const element = html(
      "div",
      "row",
      ...figures(node.bytes, whole),
      twisty,
      this.nameElement(row),
    );
    element.id = `call-${index}`;
    element.classList.toggle("runtime", node.frame.kind === "runtime");
    element.classList.toggle("match", node.isMatch);
    element.setAttribute("role", "treeitem");
    element.setAttribute("aria-level", `${node.depth}`);
    if (node.children.length || row.isRest) element.setAttribute("aria-expanded", `${row.isOpen}`);
    // Dragging over a name selects it for copying.
    onClick(element, () => getSelection()?.type === "Range" || this.toggle(row));
    return element;
  }

  /** @param {View} shown */
  draw(shown) {
    const view = { ...shown, zoom: zoomAmongCallers(shown) };
    const [node] = view.nodes.callers;
    const root = { node, path: "", parent: null, indent: -1, chain: 0 };
    const pending = childRows(view, {
      ...root,
      isPastMatch: false,
      isPastZoom: false,
      isRest: false,
    }).reverse();
    const before = this.currentIndex();
    this.rows = [];
    for (let row; this.rows.length < MOST_CALL_ROWS && (row = pending.pop());) {
      const opened = isOpen(view, row);
      this.rows.push({ ...row, isOpen: opened });
      if (opened)
        childRows(view, row)
          .reverse()
          .forEach((child) => pending.push(child));
    }
    const elements = this.rows.map((row, index) => this.rowElement(row, index, view.tree.bytes));
    this.rows.forEach((row, index) =>
      elements[index].classList.toggle("zoomed", !!view.zoom?.targets.has(row.node)),
    );
    if (pending.length) {
      elements.push(html("p", "aside", "More rows follow. Close some, or raise the threshold."));
    } else if (!elements.length) {
      elements.push(html("p", "aside", "Nothing to show."));
    }
    this.element.replaceChildren(...elements);
    this.moveTo(this.currentIndex() < 0 ? before : this.currentIndex());
    if (view.zoomed !== this.zoomed) this.scrollToZoom();
    this.zoomed = view.zoomed;
  }

  /** Only the list scrolls, since the reader is looking at the flame graph. */
  scrollToZoom() {
    const row = this.element.querySelector(".zoomed");
    if (row instanceof HTMLElement)
      this.element.scrollTop = row.offsetTop - this.element.clientHeight / 2;
  }

  currentIndex() {
    return this.rows.findIndex(({ path }) => path === this.current);
  }

  /** @param {Calls["rows"][0]} row */
  toggle(row) {
    this.current = row.path;
    change({ rows: { ...state.rows, [row.path]: !row.isOpen } });
  }

  /** @param {number} index */
  moveTo(index) {
    index = Math.max(0, Math.min(index, this.rows.length - 1));
    this.current = this.rows[index]?.path ?? "";
    this.element.querySelector(".current")?.classList.remove("current");
    this.element.children[index].classList.add("current");
    this.element.setAttribute("aria-activedescendant", `call-${index}`);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const index = this.currentIndex();
    const row = this.rows[index];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const toggle = () => this.toggle(row);
    const parent = this.rows.findIndex(({ path }) => path === row.parent?.path);
    const down = () => this.moveTo(index + 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.moveTo(index - 1),
      ArrowDown: down,
      ArrowLeft: row.isOpen ? toggle : () => this.moveTo(parent < 0 ? index : parent),
      ArrowRight: row.isOpen ? down : toggle,
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: toggle,
      " ": toggle,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
    this.element.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }
}
