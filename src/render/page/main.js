// Joins the parts: the toolbar and the keys change the view, and the parts draw it.
/* global data, unpack, markMatches, byId, size, exactSize, share, drawOverview, Timeline, Flame,
   drawOwners, Calls */

const THRESHOLDS = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50];

/** Everything below the timeline. The page must have a tree. */
class Explorer {
  snapshots = /** @type {HTMLSelectElement} */ (byId("snapshot"));
  searchBox = /** @type {HTMLInputElement} */ (byId("search"));
  slider = /** @type {HTMLInputElement} */ (byId("threshold"));
  stops = [...new Set([...THRESHOLDS, data.threshold])].sort((a, b) => a - b);
  first = data.trees.findIndex((tree) => tree.point === data.chosen);
  /** @type {View} */
  view = {
    tree: data.trees[this.first],
    callers: [],
    callees: [],
    query: "",
    threshold: data.threshold,
  };
  timeline = new Timeline((tree) => this.open(tree));
  flame = new Flame(this.view);
  calls = new Calls(this.view);

  constructor() {
    for (const { point } of data.trees) {
      const { number, total } = data.points[point];
      this.snapshots.add(
        new Option(`Snapshot ${number}: ${size(total)}${point === data.peak ? " (peak)" : ""}`),
      );
    }
    this.slider.max = `${this.stops.length - 1}`;
    this.slider.valueAsNumber = this.stops.indexOf(data.threshold);
    this.snapshots.addEventListener("change", () => this.step(0));
    this.searchBox.addEventListener("input", () => this.search(this.searchBox.value));
    this.slider.addEventListener("input", () => this.moveThreshold(0));
    byId("previous").addEventListener("click", () => this.step(-1));
    byId("next").addEventListener("click", () => this.step(1));
    this.open(this.first);
  }

  /** @param {number} index In the data's trees. */
  open(index) {
    const tree = data.trees[index];
    if (!tree) return;
    this.view.tree = tree;
    this.view.callers = unpack(tree.callers, tree.bytes);
    this.view.callees = unpack(tree.callees, tree.bytes);
    this.snapshots.selectedIndex = index;
    byId("previous").toggleAttribute("disabled", index === 0);
    byId("next").toggleAttribute("disabled", index === data.trees.length - 1);
    this.timeline.select(tree.point);
    this.findMatches();
    this.drawFigures();
    this.flame.reset();
    this.calls.reset();
  }

  /** @param {number} trees */
  step(trees) {
    this.open(this.snapshots.selectedIndex + trees);
  }

  /** @param {string} text */
  search(text) {
    if (this.searchBox.value !== text) this.searchBox.value = text;
    this.view.query = text.trim().toLowerCase();
    this.findMatches();
    this.drawFigures();
    this.flame.draw();
    this.calls.reset();
  }

  /** @param {number} stops */
  moveThreshold(stops) {
    this.slider.valueAsNumber += stops;
    this.view.threshold = this.stops[this.slider.valueAsNumber];
    this.drawFigures();
    this.flame.draw();
    this.calls.draw();
  }

  findMatches() {
    const { tree, callers, callees, query } = this.view;
    // Thinning hides different stacks in each direction, so each gives a lower bound.
    const bytes = Math.max(markMatches(callers, query), markMatches(callees, query));
    const found = `${tree.floor ? "At least " : ""}${size(bytes)} (${exactSize(bytes)}, ${share(bytes, tree.bytes)})`;
    const verdict = bytes ? `${found} in matching stacks.` : "Nothing matches.";
    byId("matches").textContent = query ? verdict : "";
  }

  drawFigures() {
    const { tree, threshold } = this.view;
    const { number, when } = data.points[tree.point];
    const thinned = tree.floor ? ` Entries below ${tree.floor}% were left out of this page.` : "";
    byId("tree-summary").textContent =
      `The tree of snapshot ${number}, at ${when}, holds ${exactSize(tree.bytes)}; shares are of that.${thinned}`;
    byId("threshold-value").textContent = `${threshold}%`;
    this.slider.setAttribute("aria-valuetext", `${threshold}%`);
    drawOwners(this.view, (text) => {
      this.search(this.searchBox.value === text ? "" : text);
      this.calls.element.focus({ preventScroll: true });
    });
  }

  /** @returns {Record<string, () => void>} */
  keys() {
    return {
      "[": () => this.step(-1),
      "]": () => this.step(1),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      p: () => this.open(this.first),
      "/": () => this.searchBox.focus(),
      "-": () => this.moveThreshold(-1),
      "+": () => this.moveThreshold(1),
      Escape: () => {
        this.searchBox.blur();
        this.search("");
        this.flame.reset();
      },
    };
  }
}

function switchTheme() {
  document.documentElement.classList.toggle("dark");
}

function followSystemTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => document.documentElement.classList.toggle("dark", dark.matches);
  dark.addEventListener("change", follow);
  follow();
  byId("theme").addEventListener("click", switchTheme);
}

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (target === byId("search")) return key !== "Escape";
  return (
    key.startsWith("Arrow") && (target === byId("threshold") || target instanceof HTMLSelectElement)
  );
}

/** @param {Record<string, (() => void) | undefined>} actions */
function listenToKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    // Many layouts type a bracket with AltGr or Option, so Alt only counts with an arrow.
    const isShortcut =
      event.metaKey ||
      (event.ctrlKey && !event.altKey) ||
      (event.altKey && event.key.startsWith("Arrow"));
    if (!action || isShortcut || event.defaultPrevented || belongsToControl(event)) return;
    event.preventDefault();
    action();
  });
}

followSystemTheme();
drawOverview();
if (data.trees.length) {
  listenToKeys({ t: switchTheme, ...new Explorer().keys() });
} else {
  byId("details").hidden = byId("keys").hidden = true;
  new Timeline(() => {});
  listenToKeys({ t: switchTheme });
}
