// One tree as ms_print has it, in rows that open and close.
/* global leastBytes, byId, html, counted, nameAndPlace, figures */
/* exported Calls */

const MOST_CALL_ROWS = 500;
const LONGEST_OPENED_CHAIN = 15;

/** @typedef {{node: CallNode, indent: number, isPastMatch: boolean}} CallRow */

/**
 * Along the heaviest callers, the first frame that is not runtime code, if there is one.
 * @param {CallNode} node
 */
function servedBy(node) {
  while (node.frame.kind === "runtime" && node.children.length) node = node.children[0];
  return node.frame.kind === "runtime" || node.frame.kind === "lump" ? null : node;
}

class Calls {
  element = byId("calls");
  /** @type {Map<CallNode, boolean>} What the reader has opened or closed. */
  choices = new Map();
  /** @type {CallRow[]} */
  rows = [];
  current = 0;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  reset() {
    this.choices.clear();
    this.current = 0;
    const heaviest = this.view.callers[0].children[0];
    if (heaviest && !this.view.query) this.setOpen(heaviest, true);
    else this.draw();
  }

  /**
   * A search keeps only the paths to its matches, and their callers.
   * @param {CallRow} row
   * @returns {CallRow[]}
   */
  childRows({ node, indent, isPastMatch }) {
    const keepsAll = !this.view.query || isPastMatch;
    const least = leastBytes(this.view);
    // Along a chain that does not branch, only the first step is indented.
    const continuesChain =
      node.depth > 1 && node.children.length === 1 && node.parent?.children.length === 1;
    return node.children
      .filter((child) => child.bytes >= least && (keepsAll || child.leadsToMatch))
      .map((child) => ({
        node: child,
        indent: continuesChain ? indent : indent + 1,
        isPastMatch: isPastMatch || child.isMatch,
      }));
  }

  /** @param {CallRow} row */
  isOpen({ node, isPastMatch }) {
    return this.choices.get(node) ?? (this.view.query !== "" && !isPastMatch);
  }

  /**
   * A closed row of runtime code also says whose call it mostly serves: its own name says little.
   * @param {CallRow} row
   */
  nameElement(row) {
    const { node } = row;
    if (node.frame.kind === "lump") return html("span", "clipped aside", node.frame.name);
    const element = nameAndPlace(node.frame);
    const served = this.isOpen(row) ? null : servedBy(node);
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
   * @param {CallRow} row
   * @param {number} index
   * @param {boolean} hasChildren
   */
  rowElement(row, index, hasChildren) {
    const { node } = row;
    const twisty = html("span", "twisty");
    twisty.style.setProperty("--indent", `${row.indent}`);
    const name = this.nameElement(row);
    const element = html("div", "row", ...figures(node.bytes, this.view.tree.bytes), twisty, name);
    element.id = `call-${index}`;
    element.classList.toggle("runtime", node.frame.kind === "runtime");
    element.classList.toggle("match", node.isMatch);
    element.setAttribute("role", "treeitem");
    element.setAttribute("aria-level", `${node.depth}`);
    if (hasChildren) element.setAttribute("aria-expanded", `${this.isOpen(row)}`);
    element.addEventListener("click", () => {
      this.current = index;
      this.setOpen(node, !this.isOpen(row));
    });
    return element;
  }

  draw() {
    const root = { node: this.view.callers[0], indent: -1, isPastMatch: false };
    const pending = this.childRows(root).reverse();
    const hiddenCount = this.view.query ? 0 : root.node.children.length - pending.length;
    const elements = [];
    this.rows = [];
    for (let row; this.rows.length < MOST_CALL_ROWS && (row = pending.pop());) {
      const children = this.childRows(row);
      elements.push(this.rowElement(row, this.rows.length, children.length > 0));
      this.rows.push(row);
      if (this.isOpen(row)) children.reverse().forEach((child) => pending.push(child));
    }
    if (pending.length) {
      elements.push(html("p", "aside", "More rows follow. Close some, or raise the threshold."));
    } else if (hiddenCount) {
      elements.push(
        html("p", "aside", `${counted(hiddenCount, "more caller")} below the threshold`),
      );
    } else if (!elements.length) {
      elements.push(html("p", "aside", "Nothing to show."));
    }
    this.element.replaceChildren(...elements);
    this.moveTo(this.current);
  }

  /**
   * Opening a row opens the chain of single callers beyond it too.
   * @param {CallNode} node
   * @param {boolean} isOpen
   */
  setOpen(node, isOpen) {
    this.choices.set(node, isOpen);
    for (
      let step = 0;
      isOpen && node.children.length === 1 && step < LONGEST_OPENED_CHAIN;
      step++
    ) {
      node = node.children[0];
      this.choices.set(node, true);
    }
    this.draw();
  }

  /** @param {number} index */
  moveTo(index) {
    this.element.children[this.current]?.classList.remove("current");
    this.current = Math.max(0, Math.min(index, this.rows.length - 1));
    this.element.children[this.current].classList.add("current");
    this.element.setAttribute("aria-activedescendant", `call-${this.current}`);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const row = this.rows[this.current];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const isOpen = this.isOpen(row) && this.childRows(row).length > 0;
    const toggle = () => this.setOpen(row.node, !isOpen);
    const toParent = () => {
      if (row.node.depth > 1)
        this.moveTo(this.rows.findIndex(({ node }) => node === row.node.parent));
    };
    const down = () => this.moveTo(this.current + 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.moveTo(this.current - 1),
      ArrowDown: down,
      ArrowLeft: isOpen ? toggle : toParent,
      ArrowRight: isOpen ? down : toggle,
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: toggle,
      " ": toggle,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
    this.element.children[this.current].scrollIntoView({ block: "nearest" });
  }
}
