// The profile, as export_html.c and export_page_trees.c write it. All of the page's scripts are
// joined into one module, so they share their top-level names.
/* exported data, unpack, searchText, markMatches, matchesQuery, leastBytes */

/**
 * @typedef {{name: string, place: string, line: number, address?: string}} Named
 * @typedef {Named & {color: string, isOwner: boolean, most: number}} Band
 * @typedef {Named & {growth: number, series: [time: number, bytes: number][]}} Grower
 *
 * @typedef {object} Axis
 * @property {string} unit
 * @property {number} length In bytes or time; 0 if no time passes.
 * @property {{position: number, label: string}[]} ticks Positions are thousandths of an axis.
 *
 * @typedef {object} Point A snapshot on the timeline.
 * @property {string} number
 * @property {string} when
 * @property {number} position
 * @property {number} total
 * @property {boolean} hasTree In the profile; the page may have left it out.
 * @property {number[]} bytes By band.
 *
 * @typedef {[depth: number, bytes: number, ...frames: number[]]} Run
 *   A chain of nodes that have the same bytes. Runs come in pre-order.
 *
 * @typedef {object} Tree
 * @property {number} point
 * @property {number} bytes
 * @property {number} floor The percentage below which entries were left out.
 * @property {Run[]} callers From the allocator outward.
 * @property {Run[]} callees From the outermost caller inward.
 * @property {[owner: number, bytes: number, line: number, frame: number][]} shares Largest first.
 * @property {number} ownerCount
 * @property {number} unattributed
 *
 * @typedef {number | "user" | "runtime" | "lump"} FrameKind A number is an owner's band.
 * @typedef {Named & {kind: FrameKind}} Frame
 *
 * @typedef {object} Data
 * @property {string} command
 * @property {string} file
 * @property {string} version
 * @property {string} quantity
 * @property {number} snapshotCount
 * @property {number} treeCount
 * @property {number} threshold
 * @property {number} peak An index in points.
 * @property {number} chosen Likewise.
 * @property {Axis} timeAxis
 * @property {Axis} bytesAxis
 * @property {Band[]} bands From the bottom up.
 * @property {Point[]} points
 * @property {{hasEnoughTrees: boolean, treesFitted: number, count: number, rows: Grower[]}} growth
 * @property {Tree[]} trees
 * @property {[name: string, place: string, line: number, kind: FrameKind, address?: string][]} frames
 * @property {(Named & {band: number})[]} owners
 * @property {string[]} notes
 * @property {string[]} thinning
 * @property {string[]} warnings
 *
 * @typedef {object} CallNode
 * @property {Frame} frame
 * @property {number} bytes
 * @property {number} depth
 * @property {CallNode | null} parent
 * @property {CallNode[]} children
 * @property {boolean} isMatch
 * @property {boolean} leadsToMatch It, or a node beyond it, is a match.
 *
 * @typedef {object} View What the reader has asked to see.
 * @property {Tree} tree
 * @property {CallNode[]} callers In pre-order, the root first.
 * @property {CallNode[]} callees Likewise.
 * @property {string} query In lower case.
 * @property {number} threshold
 */

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Frame[]} */
const allFrames = data.frames.map(([name, place, line, kind, address]) => ({
  name,
  place,
  line,
  kind,
  address,
}));

/**
 * @param {Run[]} runs
 * @param {number} total
 * @returns {CallNode[]} In pre-order, the root first.
 */
function unpack(runs, total) {
  /** @type {CallNode[]} */
  const nodes = [];
  /** @type {CallNode[]} */
  const path = [];
  /** @type {(frame: Frame, bytes: number, depth: number) => void} */
  const add = (frame, bytes, depth) => {
    const parent = path[depth - 1] ?? null;
    const node = { frame, bytes, depth, parent, children: [], isMatch: false, leadsToMatch: false };
    parent?.children.push(node);
    path[depth] = node;
    nodes.push(node);
  };
  add({ name: "all", place: "", line: 0, kind: "runtime" }, total, 0);
  for (const [depth, bytes, ...chain] of runs) {
    chain.forEach((frame, step) => add(allFrames[frame], bytes, depth + step));
  }
  return nodes;
}

/** @param {Named} named */
function searchText({ name, place, line, address }) {
  return `${name} ${place}${line ? `:${line}` : ""}${address ? ` ${address}` : ""}`;
}

/**
 * @param {Named} named
 * @param {string} query
 */
function matchesQuery(named, query) {
  return searchText(named).toLowerCase().includes(query);
}

/**
 * @param {CallNode[]} nodes
 * @param {string} query
 * @returns {number} The bytes of the stacks that match, each counted once.
 */
function markMatches(nodes, query) {
  const matching = new Set(query ? allFrames.filter((frame) => matchesQuery(frame, query)) : []);
  let bytes = 0;
  let matchDepth = Infinity;
  for (const node of nodes) {
    node.isMatch = node.leadsToMatch = matching.has(node.frame);
    if (node.depth <= matchDepth) {
      matchDepth = node.isMatch ? node.depth : Infinity;
      bytes += node.isMatch ? node.bytes : 0;
    }
  }
  for (const node of nodes.slice().reverse()) {
    if (node.leadsToMatch && node.parent) node.parent.leadsToMatch = true;
  }
  return bytes;
}

/** @param {View} view */
function leastBytes(view) {
  return (view.tree.bytes * view.threshold) / 100;
}
