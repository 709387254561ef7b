// A tree as linked nodes: whole or narrowed to one owner's stacks, and compared with another.
/* global data, allFrames */
/* exported unpack, standIn, ancestry, follow, compare, markLumped, overloaded */

/**
 * @typedef {"callers" | "callees"} Direction
 *
 * @typedef {object} Route A path of functions, in the baseline and after it.
 * @property {[old: number, new: number]} bytes
 * @property {boolean} mayBeHidden One side lacks it, but may hide it in a lump or a left-out part.
 * @property {boolean} mayBeLumped Its change may be only bytes that moved into or out of lumps.
 * @property {Map<string, Route>} next
 *
 * @typedef {object} CallNode
 * @property {Frame} frame
 * @property {string} step Unique among its siblings, and the same in every tree.
 * @property {number} bytes
 * @property {number} depth
 * @property {CallNode | null} parent
 * @property {CallNode[]} children Largest first.
 * @property {Map<number, number>} [owned] By owner: the bytes of the stacks that pass through it.
 * @property {Route} [route]
 * @property {boolean} isMatch
 * @property {boolean} leadsToMatch It, or a node beyond it, is a match.
 */

/**
 * A node that is no frame of the profile. It is not among its parent's children.
 * @param {string} name
 * @param {number} bytes
 * @param {CallNode | null} parent
 * @returns {CallNode}
 */
function standIn(name, bytes, parent) {
  const frame = { name, place: "", line: 0, wholeName: "", owners: [], id: name, functionId: name };
  return newNode({ ...frame, kind: "absent" }, name, bytes, parent);
}

/**
 * @param {Frame} frame
 * @param {string} step
 * @param {number} bytes
 * @param {CallNode | null} parent
 * @returns {CallNode}
 */
function newNode(frame, step, bytes, parent) {
  const depth = parent ? parent.depth + 1 : 0;
  return { frame, step, bytes, depth, parent, children: [], isMatch: false, leadsToMatch: false };
}

/** The functions that have several whole names, as a template's instances do. */
const overloaded = new Set();
const wholeNameOf = new Map();
for (const { functionId, wholeName } of allFrames.filter((frame) => frame.wholeName)) {
  if ((wholeNameOf.get(functionId) ?? wholeName) !== wholeName) overloaded.add(functionId);
  wholeNameOf.set(functionId, wholeName);
}

/** From the outermost caller, a node merges all the lines and instances of its function. */
const mergedFrames = allFrames.map((frame) =>
  data.byLine
    ? { ...frame, id: `${frame.functionId}:${frame.address || frame.line}` }
    : { ...frame, address: "", id: frame.functionId, place: frame.functionPlace ?? "", line: 0 },
);

/**
 * Gives each node the sum of what each wanted owner has at it and beyond it.
 * @param {CallNode[]} nodes
 * @param {Map<CallNode, number | number[]>} ends
 * @param {(owner: number) => boolean} isWanted
 */
function sumOwned(nodes, ends, isWanted) {
  /** @type {(node: CallNode, owner: number, bytes: number) => void} */
  const add = (node, owner, bytes) => {
    node.owned ??= new Map();
    node.owned.set(owner, (node.owned.get(owner) ?? 0) + bytes);
  };
  for (const [node, owned] of ends) {
    const own = node.children.reduce((left, child) => left - child.bytes, node.bytes);
    const pairs = typeof owned === "number" ? [owned, own] : owned;
    for (let at = 0; at < pairs.length; at += 2) {
      if (isWanted(pairs[at])) add(node, pairs[at], pairs[at + 1]);
    }
  }
  for (const { parent, owned } of nodes.slice().reverse()) {
    if (parent) owned?.forEach((bytes, owner) => add(parent, owner, bytes));
  }
}

/**
 * @param {CallNode[]} nodes
 * @param {number} owner
 */
function narrow(nodes, owner) {
  for (const node of nodes) {
    node.bytes = node.owned?.get(owner) ?? 0;
    node.owned = node.bytes ? new Map([[owner, node.bytes]]) : undefined;
  }
  const kept = nodes.filter((node) => node.bytes || !node.parent);
  for (const node of kept) {
    node.children = node.children.filter(({ bytes }) => bytes).sort((a, b) => b.bytes - a.bytes);
  }
  return kept;
}

/**
 * @param {Tree} tree
 * @param {Direction} direction
 * @param {number} owner Only its stacks are kept, unless it is -1.
 * @returns {CallNode[]} Each after its parent and before its parent's next child; the root first.
 */
function unpack(tree, direction, owner) {
  const frames = direction === "callers" ? allFrames : mergedFrames;
  const nodes = [standIn("all", tree.bytes, null)];
  const path = [nodes[0]];
  /** @type {Map<CallNode, number | number[]>} */
  const ends = new Map();
  /** @param {CallNode} node */
  const add = (node) => {
    node.parent?.children.push(node);
    nodes.push((path[node.depth] = node));
  };
  for (const [depth, bytes, chain, owned] of tree[direction]) {
    if (!chain.length) add(standIn("(left out of this page)", bytes, path[depth - 1]));
    chain.forEach((number, link) =>
      add(newNode(frames[number], frames[number].id, bytes, path[depth + link - 1])),
    );
    if (owned !== undefined) ends.set(nodes[nodes.length - 1], owned);
  }
  for (const { children } of nodes) {
    if (children[0]?.frame.kind === "absent") children.push(...children.splice(0, 1));
  }
  sumOwned(nodes, ends, (each) => each === owner || data.bands[data.owners[each].band].isOwner);
  return owner < 0 ? nodes : narrow(nodes, owner);
}

/**
 * @param {CallNode} node
 * @returns {CallNode[]} From the root to the node.
 */
function ancestry(node) {
  const path = [node];
  while (node.parent) path.push((node = node.parent));
  return path.reverse();
}

/**
 * Goes as far along the steps as the tree does.
 * @param {CallNode} node
 * @param {string[]} steps
 */
function follow(node, steps) {
  for (const step of steps) {
    const child = node.children.find((each) => each.step === step);
    if (!child) break;
    node = child;
  }
  return node;
}

/**
 * Gives each node its route. Only names count, since another build has other lines and folders.
 * @param {[old: CallNode[], new: CallNode[]]} sides
 * @param {number[]} mostHidden By side, the most bytes that a path can have and not be shown.
 */
function compare(sides, mostHidden) {
  /** @returns {Route} */
  const newRoute = () => ({
    bytes: [0, 0],
    mayBeHidden: false,
    mayBeLumped: false,
    next: new Map(),
  });
  const start = newRoute();
  sides.forEach((nodes, side) => {
    for (const node of nodes) {
      const { next } = node.parent?.route ?? start;
      node.route = next.get(node.frame.name) ?? newRoute();
      node.route.bytes[side] += node.bytes;
      next.set(node.frame.name, node.route);
    }
  });
  sides.forEach((nodes, side) => {
    for (const { route } of nodes) {
      if (route && !route.bytes[1 - side]) {
        route.mayBeHidden = route.bytes[side] <= mostHidden[1 - side];
      }
    }
  });
}

/**
 * Marks the changes that lumping could explain. From the outermost caller, a stack that ends in a
 * lump starts at that lump instead of its real path, so paths seem to shrink where more is lumped.
 * @param {[old: CallNode[], new: CallNode[]]} sides They have their routes.
 */
function markLumped(sides) {
  const [before, after] = sides.map(([root]) =>
    root.children.reduce((sum, { frame, bytes }) => sum + (frame.kind === "lump" ? bytes : 0), 0),
  );
  const inLumps = new Set();
  for (const node of sides.flat()) {
    const { route, parent, frame } = node;
    if (!route || !parent) continue;
    if (frame.kind === "lump" || inLumps.has(parent)) inLumps.add(node);
    const step = (route.bytes[1] - route.bytes[0]) * (inLumps.has(node) ? 1 : -1);
    route.mayBeLumped = step / (after - before) > 0 && step / (after - before) <= 1;
  }
}
