// All that the reader has asked to see is one State. Only `change` and the browser's history
// replace it, and each then has the whole page drawn from it, so no control can disagree with a
// figure. The address holds it, apart from the opened rows, which only the history entry does.
/* global data, allTrees, treeIds, ownerIds, pointOf */
/* exported state, change, followHistory, firstTree */

/**
 * @typedef {object} State
 * @property {number} tree An index in allTrees; -1 if there is none.
 * @property {string[]} zoom The steps from the flame graph's root. A tree may lack the last ones.
 * @property {string} search
 * @property {number} owner An index in the data's owners, or -1 for all.
 * @property {number} threshold
 * @property {Direction} direction
 * @property {boolean} wholeNames
 * @property {[from: number, to: number] | null} time The part of the timeline that is shown.
 * @property {Record<string, boolean>} rows By path, those that the reader has opened or closed.
 * @property {string} complaint About what the address asked for and the page does not have.
 */

const firstTree = allTrees.findIndex((tree) => pointOf(tree) === data.run.points[data.run.chosen]);

/** @type {State} */
let state;
let redraw = () => {};
/** What made the latest history entry, if it may go on. */
let lastGesture = "";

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

/** @param {State} state */
function toFragment({ tree, zoom, search, owner, threshold, direction, wholeNames, time }) {
  const fields = {
    at: encode(treeIds[tree] ?? ""),
    zoom: zoom.map(encode).join(";"),
    search: encode(search),
    owner: encode(ownerIds[owner] ?? ""),
    threshold: threshold === data.threshold ? "" : `${threshold}`,
    direction: direction === "callees" ? "" : direction,
    names: wholeNames ? "whole" : "",
    time: time?.map(BigInt).join("-"),
  };
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${given.map((field) => field.join("=")).join("&")}`;
}

/** @returns {State} */
function fromAddress() {
  const parts = [...location.hash.matchAll(/[#&](\w+)=([^&]*)/g)];
  const fields = new Map(parts.map(([, name, value]) => [name, value]));
  /** @param {string} name */
  const field = (name) => decode(fields.get(name) ?? "");
  const tree = treeIds.indexOf(field("at"));
  const owner = ownerIds.indexOf(field("owner"));
  const threshold = parseFloat(field("threshold"));
  const [, from, to] = (/^(\d{1,20})-(\d{1,20})$/.exec(field("time")) ?? []).map(Number);
  const lacking = [
    tree < 0 && field("at") && `a tree of snapshot ${field("at")}`,
    owner < 0 && field("owner") && `the owner ${field("owner")}`,
  ].filter(Boolean);
  return {
    tree: tree < 0 ? firstTree : tree,
    zoom: fields.get("zoom") ? (fields.get("zoom") ?? "").split(";").map(decode) : [],
    search: field("search"),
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
  const before = toFragment(state);
  state = { ...state, ...changes, complaint: "" };
  redraw();
  const fragment = toFragment(state);
  const isStep = fragment !== before && !(gesture && gesture === lastGesture);
  history[isStep ? "pushState" : "replaceState"]({ rows: state.rows }, "", fragment);
  if (fragment !== before) lastGesture = gesture;
}

/** @param {() => void} draw */
function followHistory(draw) {
  const arrive = () => {
    state = fromAddress();
    lastGesture = "";
    draw();
  };
  redraw = draw;
  window.addEventListener("popstate", arrive);
  // On the way back from another page, a browser may have put its own values in the controls.
  window.addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  // A field reports a change when its gesture is over.
  document.addEventListener("change", () => (lastGesture = ""));
  arrive();
}
