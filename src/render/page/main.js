// Joins the parts: the controls and the keys change the state, and `draw` shows it.
/* global data, momentOf, titleOf, NOUN, treeWhole, allTrees, isBaseline, firstTree, pointOf, totalOf,
   state, change, followHistory, viewOf, counterpart, describeMatches, describeOwner, byId, size,
   exactSize, partsOf, setEnabled, hideTooltip, forgetPick, drawHeader, drawCards, Timeline, Trend,
   drawLegend, zoomTime, openTree, stepTree, chartedRuns, Flame, zoomTo, drawOwners, drawChanges,
   walkRows, Calls */

const THRESHOLDS = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50];

const snapshotList = /** @type {HTMLSelectElement} */ (byId("snapshot"));
const directionList = /** @type {HTMLSelectElement} */ (byId("direction"));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const expressionBox = /** @type {HTMLInputElement} */ (byId("expression"));
const slider = /** @type {HTMLInputElement} */ (byId("threshold"));
const wholeNamesBox = /** @type {HTMLInputElement} */ (byId("whole-names"));
const stops = [...new Set([...THRESHOLDS, data.threshold])].sort((a, b) => a - b);

const timelines = chartedRuns.map(
  (run) => new Timeline(run, byId(run === data.run ? "timeline" : "baseline-timeline")),
);
const trend = new Trend();
const flame = new Flame();
const calls = new Calls();
/** @type {Data | undefined} */
let drawnCount;

/** @param {View} view */
function drawControls({ matches }) {
  snapshotList.selectedIndex = state.tree;
  directionList.value = state.direction;
  if (searchBox.value !== state.search) searchBox.value = state.search;
  expressionBox.checked = state.isExpression;
  slider.valueAsNumber = stops.filter((stop) => stop <= state.threshold).length - 1;
  slider.setAttribute("aria-valuetext", `${state.threshold}%`);
  byId("threshold-value").textContent = `${state.threshold}%`;
  wholeNamesBox.checked = state.wholeNames;
  byId("details").classList.toggle("whole-names", state.wholeNames);
  setEnabled("previous", state.tree > 0);
  setEnabled("next", state.tree < allTrees.length - 1);
  byId("to-match").hidden = !matches.callers.length && !matches.callees.length;
  byId("all-owners").hidden = state.owner < 0;
}

/** @param {View} view */
function drawStatus(view) {
  const { tree } = view;
  const point = pointOf(tree);
  const whose = isBaseline(tree) ? "The baseline. " : "";
  const subject = whose + (data.isCumulative ? "Over the whole run" : momentOf(point));
  byId("tree-summary").textContent = [
    `${subject}: the ${treeWhole} is ${exactSize(tree.bytes)}, and percentages are of that.`,
    point.stacks ? ` The whole is ${size(totalOf(point))}: ${partsOf(point)}.` : "",
    tree.floor ? ` Entries below ${tree.floor}% were left out of this page.` : "",
  ].join("");
  byId("picked").textContent = describeOwner(view);
  byId("matches").textContent = describeMatches(view);
}

function draw(isNewLink = false) {
  if (drawnCount !== (drawnCount = data)) setUp();
  hideTooltip();
  drawCards();
  byId("complaint").textContent = state.complaint;
  if (timelines.length) drawLegend();
  timelines.forEach((timeline) => timeline.draw());
  setEnabled("whole-run", !!state.time);
  if (state.tree < 0) return;
  const view = viewOf(state);
  if (data.changes) drawChanges(data.changes);
  drawControls(view);
  drawStatus(view);
  flame.draw(view);
  drawOwners(view);
  calls.draw(view);
  trend.show(view);
  if (isNewLink && state.zoom.length) {
    byId("details").scrollIntoView();
    flame.element.children[flame.current].scrollIntoView({ block: "nearest" });
  }
}

/** The zoom stays on its function. */
function turnOver() {
  const { zoomed, nodes } = viewOf(state);
  const direction = /** @type {Direction} */ (directionList.value);
  change({ direction, ...zoomTo(zoomed.parent ? counterpart(zoomed, nodes[direction]) : zoomed) });
}

/** @param {number | undefined} threshold */
function setThreshold(threshold, gesture = "") {
  if (threshold !== undefined) change({ threshold }, gesture);
}

/** Turns the flame graph over if only the other direction has kept a match. */
function zoomToMatch() {
  const { matches } = viewOf(state);
  const other = state.direction === "callers" ? "callees" : "callers";
  const direction = matches[state.direction].length ? state.direction : other;
  change({ direction, ...zoomTo(matches[direction][0]) });
}

function listenToControls() {
  /** @type {(id: string, type: string, action: () => void) => void} */
  const on = (id, type, action) => byId(id).addEventListener(type, action);
  on("snapshot", "change", () => change(openTree(snapshotList.selectedIndex), "step"));
  on("previous", "click", () => stepTree(-1));
  on("next", "click", () => stepTree(1));
  on("search", "input", () => {
    forgetPick();
    change({ search: searchBox.value, rows: {} }, "search");
  });
  on("expression", "change", () => change({ isExpression: expressionBox.checked, rows: {} }));
  on("threshold", "input", () => setThreshold(stops[slider.valueAsNumber], "threshold"));
  on("whole-names", "change", () => change({ wholeNames: wholeNamesBox.checked }));
  on("direction", "change", turnOver);
  on("unzoom", "click", () => change({ zoom: [] }));
  on("to-match", "click", zoomToMatch);
  on("all-owners", "click", () => {
    byId("flame").focus({ preventScroll: true });
    change({ owner: -1, grower: -1 });
  });
  on("whole-run", "click", () => change({ time: null }));
  for (const id of ["owners", "rose", "fell", "gains", "legend"]) walkRows(byId(id));
}

/**
 * A browser may refuse a page its storage, as in the preview of a mail.
 * @param {string} [theme] To keep.
 */
function keptTheme(theme) {
  try {
    if (theme) sessionStorage.setItem("msprint-theme", theme);
    return sessionStorage.getItem("msprint-theme");
  } catch {
    return null;
  }
}

function switchTheme() {
  keptTheme(document.documentElement.classList.toggle("dark") ? "dark" : "light");
}

function followSystemTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    const isDark = keptTheme() ? keptTheme() === "dark" : dark.matches;
    document.documentElement.classList.toggle("dark", isDark);
  };
  dark.addEventListener("change", follow);
  follow();
  byId("theme").addEventListener("click", switchTheme);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  "[": () => stepTree(-1),
  "]": () => stepTree(1),
  ArrowLeft: () => stepTree(-1),
  ArrowRight: () => stepTree(1),
  p: () => change(openTree(firstTree)),
  "/": () => searchBox.focus(),
  "-": () => setThreshold(stops.filter((stop) => stop < state.threshold).pop()),
  "+": () => setThreshold(stops.find((stop) => stop > state.threshold)),
  z: () => zoomTime(1 / 2),
  x: () => zoomTime(2),
  t: switchTheme,
  Escape: () => {
    if (document.activeElement !== searchBox) {
      change({ search: "", owner: -1, grower: -1, zoom: [], time: null });
      return;
    }
    byId("flame").focus({ preventScroll: true });
    change({ search: "" });
  },
};

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (target === searchBox) return key !== "Escape";
  return key.startsWith("Arrow") && (target === slider || target instanceof HTMLSelectElement);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const action = KEYS[event.key];
  // Many layouts type a bracket with AltGr or Option, so Alt only counts with an arrow.
  const isShortcut =
    event.metaKey ||
    (event.ctrlKey && !event.altKey) ||
    (event.altKey && event.key.startsWith("Arrow"));
  if (!action || isShortcut || event.defaultPrevented || belongsToControl(event)) return;
  event.preventDefault();
  action();
}

function setUp() {
  const { points, peak, treeCount, snapshotCount } = data.run;
  drawHeader();
  snapshotList.replaceChildren();
  allTrees.forEach((tree) => {
    const point = pointOf(tree);
    const own = data.isCumulative ? "The whole run" : titleOf(point);
    const name = isBaseline(tree) ? "Baseline" : own;
    const isPeak = point === points[peak] && data.run.knowsPeak && !data.isCumulative;
    const mark = isPeak
      ? " (peak)"
      : point.when === "the exit" && !data.isCumulative
        ? " (exit)"
        : "";
    snapshotList.add(new Option(`${name}: ${size(totalOf(point))}${mark}`));
  });
  document.body.className = data.unit;
  snapshotList.setAttribute("aria-label", `The ${NOUN} that is shown`);
  slider.max = `${stops.length - 1}`;
  byId("details").hidden = byId("keys").hidden = !allTrees.length;
  byId("overview").hidden = !timelines.length;
  byId("whole-run").textContent = NOUN === "run" ? "All runs" : "Whole run";
  byId("flame-key").hidden = !data.baseline;
  byId("timeline-hint").textContent = [
    "Drag to zoom in time.",
    allTrees.length > 1
      ? ` Click to open a ${NOUN}; dots on the axis mark those that can be opened.`
      : "",
    treeCount && treeCount < snapshotCount
      ? " Between trees, owners are estimated. After the last, where the bands are pale, they are only carried on."
      : "",
  ].join("");
}

followSystemTheme();
listenToControls();
document.addEventListener("keydown", press);
followHistory(draw);
let drawnWidth = document.body.clientWidth;
new ResizeObserver(() => {
  if (drawnWidth !== (drawnWidth = document.body.clientWidth)) requestAnimationFrame(() => draw());
}).observe(document.body);
