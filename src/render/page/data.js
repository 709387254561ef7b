// The profile, as export/html.c and page/*.c write it. All of the page's scripts are joined
// into one module, so they share their top-level names.
/* exported allCounts, useCount, data, allFrames, mergedFrames, overloaded, allTrees, firstTree,
   ownerIds, treeIds, treeWhole, isBaseline, pointOf, totalOf, titleOf, nameOf, momentOf, NOUN */

/**
 * Wherever this says bytes, they are blocks if `data.unit` says so.
 *
 * @typedef {{name: string, place: string, line: number, address?: string}} Named
 * @typedef {Named & {color: string, isOwner: boolean}} Band
 * @typedef {Named & {band: number}} Owner
 * @typedef {Named & {owner: number, old: number, new: number, mayBeHidden: boolean}} Change
 *
 * @typedef {{number: string, name?: string, time: number, heap: number, extra: number, stacks: number}} Snapshot
 *   Its time is counted from the first. It has a name if it stands for a whole run.
 *
 * @typedef {Snapshot & PointParts} Point A snapshot on the timeline.
 * @typedef {object} PointParts
 * @property {string} when "1.5 seconds", or without a timeline such as "the exit"; may be empty.
 * @property {boolean} hasTree In the profile; the page may have left it out.
 * @property {number[]} bytes By band.
 *
 * @typedef {[depth: number, bytes: number, frames: number[], owned?: number | number[]]} Chain
 *   Nodes that have the same bytes, each the only child of the one before. Chains come in
 *   pre-order. One without frames stands for the nodes that were left out of the page there.
 *   `owned` gives the owners of the stacks that end at the last node: either the one owner of them
 *   all, or pairs of an owner and its bytes.
 *
 * @typedef {[owner: number, bytes: number, line: number, wholeName: number, ...via: string[]]} Row
 *   `via` names what was passed over on the way to the owner.
 *
 * @typedef {object} Tree
 * @property {number} point
 * @property {number} bytes
 * @property {number} floor The percentage below which entries were left out.
 * @property {number} mostHidden The most bytes that a path can have here and not be shown.
 * @property {Chain[]} callers From the allocator outward.
 * @property {Chain[]} callees From the outermost caller inward.
 * @property {Row[]} rows Largest first.
 * @property {number} ownerCount
 * @property {number} unattributed
 *
 * @typedef {object} Run What one profile says.
 * @property {string} command
 * @property {string} file
 * @property {number} snapshotCount
 * @property {number} treeCount
 * @property {boolean} hasTimeline
 * @property {{kind: string, unit: string, scale: number, start: number}} clock
 *   `scale` of its times make a unit.
 * @property {boolean} knowsPeak If not, the largest point must not be called the peak.
 * @property {number} peak An index in points.
 * @property {number} chosen Likewise.
 * @property {Point[]} points
 * @property {Tree[]} trees
 *
 * @typedef {Named & GrowerParts} Grower The paths of one owner and caller that gained memory.
 * @typedef {object} GrowerParts
 * @property {number} [owner] There is none if the bytes are unattributed.
 * @property {number} growth
 * @property {string} caller
 * @property {"growing" | "stopped" | "too_late" | "traded"} shape
 * @property {number | null} start Null where a lump may hide the paths.
 * @property {number | null} end
 * @property {(number | null)[]} sizes For each point that has a tree.
 *
 * @typedef {{rows: Grower[], count: number, rest: number}} Growers
 *   `rest` is the gain of those that have no row here.
 *
 * @typedef {object} Growth
 * @property {Snapshot[]} ends Of the window that was tested; none if there are too few trees.
 * @property {number} treeCount
 * @property {Growers} growing
 * @property {Growers} stopped
 *
 * @typedef {"user" | "runtime" | "lump" | "absent"} FrameKind
 * @typedef {[name: string, place: string, line: number, kind: FrameKind, address: string,
 *   wholeName: number, owners: number[], linePlace?: string]} PackedFrame
 *   `place` is the function's. `linePlace` is there if the line is in another file.
 *
 * @typedef {object} Data All that the page knows in one count.
 * @property {string} version
 * @property {string} count Such as "allocated_blocks".
 * @property {string} quantity What the totals are: "Memory".
 * @property {string} whole What a tree divides: "heap".
 * @property {boolean} isFiltered
 * @property {"bytes" | "blocks"} unit
 * @property {boolean} isCumulative Its figures are of the whole run, and have no peak.
 * @property {boolean} byLine
 * @property {number} threshold
 * @property {Band[]} bands From the bottom up.
 * @property {Run} run
 * @property {Growth} growth
 * @property {Run} [baseline] It has one tree.
 * @property {{rows: Change[], count: number, unattributed: [number, number]}} [changes]
 * @property {PackedFrame[]} frames
 * @property {string[]} wholeNames The first is empty.
 * @property {[name: string, place: string][]} absentFunctions Those that no tree here has kept.
 * @property {boolean} hasEveryFunction
 * @property {Owner[]} owners
 * @property {string[]} notes
 * @property {string[]} [warnings] Only the first count has them.
 *
 * @typedef {object} FrameParts
 * @property {FrameKind} kind
 * @property {string} wholeName With its arguments; empty if the name is whole.
 * @property {number[]} owners Those with a band that are charged at this function.
 * @property {string} id Its unique name, as used in the page's address.
 * @property {string} functionId Likewise, of its function.
 * @property {string} [functionPlace]
 * @typedef {Named & FrameParts} Frame
 */

/** @type {Data[]} The one that the page opens on comes first. */
const allCounts = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * Numbers the second and later of equal names.
 * @param {string[]} names
 */
function distinguish(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}~${count}` : name;
  });
}

/** @returns {Frame[]} */
function unpackFrames() {
  const functions = new Map(data.frames.map(([name, place]) => [`${name}\n${place}`, name]));
  const names = distinguish([...functions.values()]);
  const functionIds = new Map([...functions.keys()].map((key, index) => [key, names[index]]));
  const ids = distinguish(data.frames.map(([name, , line]) => (line ? `${name}:${line}` : name)));
  return data.frames.map(
    ([name, place, line, kind, address, wholeName, owners, linePlace], index) => ({
      name,
      place: linePlace ?? place,
      functionPlace: place,
      line,
      kind,
      address,
      owners,
      wholeName: data.wholeNames[wholeName],
      id: ids[index],
      functionId: functionIds.get(`${name}\n${place}`) ?? name,
    }),
  );
}

/** What a point of the timeline is. */
const NOUN = allCounts[0].run.points[0].name === undefined ? "snapshot" : "run";

// These follow from the count that is shown.
/** @type {Data} */
let data;
let treeWhole = "";
/** @type {Frame[]} */
let allFrames;
/** @type {Frame[]} From the outermost caller, a node merges the lines and instances of a function. */
let mergedFrames;
/** @type {Set<string>} The functions that have several whole names, as a template's instances do. */
let overloaded;
/** @type {Tree[]} */
let allTrees;
let firstTree = -1;
/** @type {string[]} */
let ownerIds;
/** @type {string[]} */
let treeIds;

function findOverloaded() {
  const found = new Set();
  const wholeNameOf = new Map();
  for (const { functionId, wholeName } of allFrames.filter((frame) => frame.wholeName)) {
    if ((wholeNameOf.get(functionId) ?? wholeName) !== wholeName) found.add(functionId);
    wholeNameOf.set(functionId, wholeName);
  }
  return found;
}

/** @param {Data} count */
function useCount(count) {
  if (count === data) return;
  data = count;
  treeWhole = data.isFiltered ? `filtered ${data.whole}` : data.whole;
  allFrames = unpackFrames();
  mergedFrames = allFrames.map((frame) =>
    data.byLine
      ? { ...frame, id: `${frame.functionId}:${frame.address || frame.line}` }
      : { ...frame, address: "", id: frame.functionId, place: frame.functionPlace ?? "", line: 0 },
  );
  overloaded = findOverloaded();
  allTrees = [...(data.baseline?.trees ?? []), ...data.run.trees];
  firstTree = allTrees.findIndex((tree) => pointOf(tree) === data.run.points[data.run.chosen]);
  ownerIds = distinguish(data.owners.map(({ name }) => name));
  treeIds = distinguish(
    allTrees.map((tree) => (isBaseline(tree) ? "baseline" : pointOf(tree).number)),
  );
}

/** @param {Tree} tree */
function isBaseline(tree) {
  return tree === data.baseline?.trees[0];
}

/** @param {Tree} tree */
function pointOf(tree) {
  return ((isBaseline(tree) && data.baseline) || data.run).points[tree.point];
}

/** @param {Point} point */
function totalOf({ heap, extra, stacks }) {
  return heap + extra + stacks;
}

/** @param {Snapshot} snapshot */
function nameOf({ number, name }) {
  return name === undefined ? `snapshot ${number}` : `run ${name}`;
}

/**
 * Its name, to start a sentence.
 * @param {Snapshot} snapshot
 */
function titleOf(snapshot) {
  return nameOf(snapshot).replace(/^./, (letter) => letter.toUpperCase());
}

/** @param {Point} point */
function momentOf(point) {
  return `${titleOf(point)}${point.when && `, at ${point.when}`}`;
}

useCount(allCounts[0]);
