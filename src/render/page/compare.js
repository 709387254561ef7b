// A tree and its baseline as one tree. Another build has other lines and folders, so only names
// count: siblings of one name are one node, and are both compared and drawn as one.
/* global newNode */
/* exported compare, isGone */

/**
 * @typedef {object} Route What a path of names holds in the baseline and after it.
 * @property {[old: number, new: number]} bytes
 * @property {boolean} mayBeHidden One side lacks it, but may hide it in a lump or a left-out part.
 * @property {boolean} mayBeLumped Its change may be only bytes that moved into or out of lumps.
 *
 * @typedef {{sources: [CallNode[], CallNode[]], parent: CallNode | null}} Pairing
 */

/** @param {CallNode} node */
function isGone({ bytes, width }) {
  return !bytes && width > 0;
}

/** @param {CallNode[]} nodes */
function sumBytes(nodes) {
  return nodes.reduce((sum, { bytes }) => sum + bytes, 0);
}

/**
 * Keeps only what the nodes' frames agree on.
 * @param {CallNode[]} nodes
 * @returns {Frame}
 */
function sharedFrame(nodes) {
  const { frame } = nodes[0];
  if (nodes.length === 1) return frame;
  /** @param {keyof Frame} key */
  const agree = (key) => nodes.every((node) => node.frame[key] === frame[key]);
  return {
    ...frame,
    place: agree("place") ? frame.place : "",
    line: agree("place") && agree("line") ? frame.line : 0,
    address: agree("address") ? frame.address : "",
    wholeName: agree("wholeName") ? frame.wholeName : "",
  };
}

/**
 * @param {Pairing["sources"]} sources
 * @param {CallNode} parent
 */
function pairChildren(sources, parent) {
  /** @type {Map<string, Pairing>} */
  const byName = new Map();
  sources.forEach((nodes, side) => {
    for (const child of nodes.flatMap(({ children }) => children)) {
      const pairing = byName.get(child.frame.name) ?? { sources: [[], []], parent };
      pairing.sources[side].push(child);
      byName.set(child.frame.name, pairing);
    }
  });
  return byName.values();
}

/**
 * Marks the changes that lumping could explain. From the outermost caller, a stack that ends in a
 * lump starts at that lump instead of its real path, so paths seem to shrink where more is lumped.
 * @param {CallNode[]} nodes
 * @param {CallNode[]} roots Of the two sides.
 */
function markLumped(nodes, roots) {
  const [before, after] = roots.map(({ children }) =>
    sumBytes(children.filter(({ frame }) => frame.kind === "lump")),
  );
  const inLumps = new Set();
  for (const node of nodes) {
    const { route, parent, frame } = node;
    if (!route || !parent) continue;
    if (frame.kind === "lump" || inLumps.has(parent)) inLumps.add(node);
    const step = (route.bytes[1] - route.bytes[0]) * (inLumps.has(node) ? 1 : -1);
    route.mayBeLumped = step / (after - before) > 0 && step / (after - before) <= 1;
  }
}

/**
 * The new side also gets the paths that have gone, with no bytes and with the width that they had.
 * @param {CallNode[]} roots The old and the new.
 * @param {number[]} mostHidden By side, the most bytes that a path can have and not be shown.
 * @param {number} shown The side whose bytes the nodes get.
 * @param {Direction} direction
 * @returns {CallNode[]} In the order that `unpack` gives.
 */
function compare(roots, mostHidden, shown, direction) {
  const nodes = [];
  /** @type {Pairing[]} */
  const pending = [{ sources: [[roots[0]], [roots[1]]], parent: null }];
  for (let pairing; (pairing = pending.pop());) {
    const { sources, parent } = pairing;
    const side = sources[shown].length ? shown : 0;
    if (!sources[side].length) continue;
    const frame = sharedFrame(sources[side]);
    if (side !== shown && frame.kind === "absent") continue;
    const [before, after] = sources.map(sumBytes);
    const node = newNode(frame, frame.name, shown ? after : before, parent);
    node.numbers = sources[side].flatMap(({ numbers }) => numbers);
    node.width = node.bytes || (shown ? before : 0);
    const mayBeHidden = (!before && after <= mostHidden[0]) || (!after && before <= mostHidden[1]);
    node.route = { bytes: [before, after], mayBeHidden, mayBeLumped: false };
    parent?.children.push(node);
    nodes.push(node);
    for (const next of pairChildren(sources, node)) pending.push(next);
  }
  /** @param {CallNode} node */
  const rank = ({ frame, width }) => (frame.kind === "absent" ? -1 : width);
  for (const node of nodes.slice().reverse()) {
    node.children.reverse().sort((a, b) => rank(b) - rank(a));
    if (node.parent?.bytes) node.parent.width += node.width - node.bytes;
  }
  if (direction === "callees") markLumped(nodes, roots);
  return nodes;
}
