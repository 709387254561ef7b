// All that the reader has asked to see is one State. Only `change` and the browser's history
// replace it, and each then has the whole page drawn from it, so no control can disagree with a
// figure. The address holds it, apart from the opened rows, which only the history entry does.
/* global allCounts, useCount, data, allTrees, firstTree, treeIds, ownerIds, pointOf, totalOf, NOUN */
/* exported state, change, changeCount, followHistory, allGrowers */

/**
 * @typedef {object} State
 * @property {number} tree An index in allTrees; -1 if there is none.
 * @property {string[]} zoom The steps from the flame graph's root. A tree may lack the last ones.
 * @property {string} search
 * @property {boolean} isExpression The search is one.
 * @property {number} grower An index in allGrowers(), or -1.
 * @property {number} owner An index in the data's owners, or -1 for all.
 * @property {number} threshold
 * @property {Direction} direction
 * @property {boolean} wholeNames
 * @property {[from: number, to: number] | null} time The part of the timeline that is shown.
 * @property {Record<string, boolean>} rows By path, those that the reader has opened or closed.
 * @property {string} complaint About what the address asked for and the page does not have.
 */

/** @type {State} */
let state;
/** @type {(isNewLink?: boolean) => void} */
let redraw = () => {};
/** What made the latest history entry, if it may go on. */
let lastGesture = "";
let shownFragment = "";

/** @param {string} text */
function encode(text) {
  return encodeURIComponent(text).replaceAll("%3A", ":");
}

/**
 * Mail and chat cut addresses short, in the middle of an escape too.
 * @param {string} text
 */
function decode(text) {
  return new URLSearchParams(`=${text.replaceAll("+", "%2B")}`).get("") ?? "";
}

function allGrowers() {
  return [...data.growth.growing.rows, ...data.growth.stopped.rows];
}

/**
 * As --count spells it.
 * @param {Data} count
 */
function countId({ count }) {
  return count.replace("_", "-");
}

/** @param {State} shown */
function toFragment(shown) {
  const { tree, zoom, search, owner, threshold, direction, wholeNames, time } = shown;
  const fields = {
    count: data === allCounts[0] ? "" : countId(data),
    at: encode(treeIds[tree] ?? ""),
    zoom: zoom.map(encode).join(";"),
    search: encode(search),
    match: shown.isExpression ? "expression" : "",
    owner: encode(ownerIds[owner] ?? ""),
    growth: shown.grower < 0 ? "" : `${shown.grower + 1}`,
    threshold: threshold === data.threshold ? "" : `${threshold}`,
    direction: direction === "callees" ? "" : direction,
    names: wholeNames ? "whole" : "",
    time: time?.map(BigInt).join("-"),
  };
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${given.map((field) => field.join("=")).join("&")}`;
}

/**
 * As for --at, the peak is the largest of the snapshots that have a tree.
 * @param {string} id
 */
function findTree(id) {
  const { trees, peak } = data.run;
  if (id === "last") return allTrees.length - 1;
  if (id !== "peak" || !trees.length) return treeIds.indexOf(id);
  const largest = trees.reduce((a, b) => (totalOf(pointOf(b)) > totalOf(pointOf(a)) ? b : a));
  return allTrees.indexOf(trees.find(({ point }) => point === peak) ?? largest);
}

/**
 * Also turns the page to the address's count.
 * @returns {State}
 */
function fromAddress() {
  const parts = [...location.hash.matchAll(/[#&](\w+)=([^&]*)/g)];
  const fields = new Map(parts.map(([, name, value]) => [name, value]));
  /** @param {string} name */
  const field = (name) => decode(fields.get(name) ?? "");
  const count = allCounts.find((each) => countId(each) === field("count"));
  useCount(count ?? allCounts[0]);
  const tree = findTree(field("at"));
  const grower = Number(field("growth")) - 1;
  const owner = ownerIds.indexOf(field("owner"));
  const threshold = parseFloat(field("threshold"));
  const [, from, to] = (/^(\d{1,20})-(\d{1,20})$/.exec(field("time")) ?? []).map(Number);
  const lacking = [
    !count && field("count") && `the count ${field("count")}`,
    tree < 0 && field("at") && `a tree of ${NOUN} ${field("at")}`,
    owner < 0 && field("owner") && `the owner ${field("owner")}`,
  ].filter(Boolean);
  return {
    tree: tree < 0 ? firstTree : tree,
    zoom: fields.get("zoom") ? (fields.get("zoom") ?? "").split(";").map(decode) : [],
    search: field("search"),
    isExpression: field("match") === "expression",
    grower: allGrowers()[grower] ? grower : -1,
    owner,
    threshold: threshold >= 0 && threshold <= 100 ? threshold : data.threshold,
    direction: field("direction") === "callers" ? "callers" : "callees",
    wholeNames: field("names") === "whole",
    time: from < to ? [from, to] : null,
    rows: history.state?.rows ?? {},
    complaint: lacking.length
      ? `The address asks for ${lacking.join(" and ")}, which this page does not have.`
      : "",
  };
}

/**
 * @param {Partial<State>} changes
 * @param {string} gesture Changes in a row that name the same one, as the letters of a search do,
 *   make a single step of the history.
 */
function change(changes, gesture = "") {
  const before = shownFragment;
  state = { ...state, ...changes, complaint: "" };
  redraw();
  const fragment = (shownFragment = toFragment(state));
  const isStep = fragment !== before && !(gesture && gesture === lastGesture);
  history[isStep ? "pushState" : "replaceState"]({ rows: state.rows }, "", fragment);
  if (fragment !== before) lastGesture = gesture;
}

/**
 * Trees and owners have other numbers in another count, so they are found again by name.
 * @param {Data} count
 */
function changeCount(count) {
  if (count === data) return;
  const [tree, owner] = [treeIds[state.tree], ownerIds[state.owner]];
  const isFirst = state.tree === firstTree;
  useCount(count);
  change({
    tree: !isFirst && treeIds.includes(tree) ? treeIds.indexOf(tree) : firstTree,
    owner: ownerIds.indexOf(owner),
  });
}

/** @param {typeof redraw} draw */
function followHistory(draw) {
  const arrive = () => {
    state = fromAddress();
    shownFragment = toFragment(state);
    lastGesture = "";
    draw(!history.state);
  };
  redraw = draw;
  window.addEventListener("popstate", arrive);
  // On the way back from another page, a browser may have put its own values in the controls.
  window.addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  // A field reports a change when its gesture is over.
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) lastGesture = "";
  });
  arrive();
}
