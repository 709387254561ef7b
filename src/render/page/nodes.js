// A tree as linked nodes, whole or narrowed to one owner's stacks; and the same stack in the other
// direction.
/* global data, allFrames, mergedFrames */
/* exported unpack, newNode, standIn, ancestry, follow, keyOf, retrace, counterpart */

/**
 * @typedef {"callers" | "callees"} Direction
 *
 * @typedef {object} CallNode
 * @property {Frame} frame
 * @property {number[]} numbers Of the frames that it is known to stand for.
 * @property {string} step Unique among its siblings, and the same in every tree.
 * @property {number} bytes
 * @property {number} width Its bytes, and those of the paths through it that have gone.
 * @property {number} depth
 * @property {CallNode | null} parent
 * @property {CallNode[]} children Widest first.
 * @property {Map<string, CallNode[]>} [childrenByKey]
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
  return {
    frame,
    numbers: [],
    step,
    bytes,
    width: bytes,
    depth,
    parent,
    children: [],
    isMatch: false,
    leadsToMatch: false,
  };
}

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
    node.bytes = node.width = node.owned?.get(owner) ?? 0;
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
    chain.forEach((number, link) => {
      const node = newNode(frames[number], frames[number].id, bytes, path[depth + link - 1]);
      node.numbers.push(number);
      add(node);
    });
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
 * What a node has in common with those of its function, in both directions.
 * @param {CallNode} node
 */
function keyOf({ frame }) {
  return data.baseline ? frame.name : frame.functionId;
}

/**
 * @param {CallNode} node
 * @param {string} key
 */
function childrenOf(node, key) {
  if (!node.childrenByKey) {
    node.childrenByKey = new Map();
    for (const child of node.children) {
      const alike = node.childrenByKey.get(keyOf(child)) ?? [];
      alike.push(child);
      node.childrenByKey.set(keyOf(child), alike);
    }
  }
  return node.childrenByKey.get(key) ?? [];
}

/**
 * Follows a stack from its far end, in the tree of the other direction.
 * @param {CallNode} end Where the stack ends.
 * @param {CallNode} root Of the other tree.
 * @param {(node: CallNode, twins: CallNode[]) => void} visit Gets each of the stack's nodes with
 *   those that stand for it there; or, where the page lacks those, for what it left out.
 */
function retrace(end, root, visit) {
  let twins = [root];
  for (let node = end; node.parent; node = node.parent) {
    const key = keyOf(node);
    const next = twins.flatMap((twin) => childrenOf(twin, key));
    twins = next.length
      ? next
      : twins.flatMap((twin) => [twin, ...twin.children]).filter(isLeftOut);
    visit(node, twins);
  }
}

/** @param {CallNode} node */
function isLeftOut({ frame, parent }) {
  return frame.kind === "absent" && !!parent;
}

/**
 * The node of the same function in the other direction: on its heaviest stack, if the page has that.
 * @param {CallNode} node
 * @param {CallNode[]} others
 */
function counterpart(node, others) {
  let end = node;
  while (end.children.length) end = end.children[0];
  /** @type {CallNode[]} */
  let found = [];
  retrace(end, others[0], (each, twins) => each === node && (found = twins));
  found = found.filter((twin) => !isLeftOut(twin));
  if (!found.length) found = others.filter((other) => keyOf(other) === keyOf(node));
  if (!found.length) return others[0];
  return found.reduce((widest, other) => (other.width > widest.width ? other : widest));
}
