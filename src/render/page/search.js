// Finds frames by a part of either form of their name, or of their place, whatever the case.
/* global data, allFrames, Expression, keyOf, retrace */
/* exported compileSearch, matchedBytes, markMatches */

/**
 * @typedef {object} Search
 * @property {(named: Named & {wholeName?: string}) => boolean} matches
 * @property {boolean[]} frames By frame, whether it matches.
 * @property {boolean[]} functions Likewise, whether all lines and instances of its function do.
 * @property {string | undefined} absentName A match that no tree on the page has kept.
 * @property {string} fault Why there is no answer.
 */

const TOO_HARD = "That expression takes too long. Try a simpler one.";

/**
 * @param {(text: string) => boolean} test
 * @param {string} fault
 * @returns {Search}
 */
function searchWith(test, fault = "") {
  /** @type {Search["matches"]} */
  const matches = ({ name, place, line, address, wholeName }) =>
    [name, place, line && `${place}:${line}`, wholeName].some((text) => text && test(text)) ||
    (!!address && name.startsWith("???") && test(address));
  const frames = allFrames.map((frame) => frame.kind !== "lump" && matches(frame));
  return {
    matches,
    frames,
    functions: allFrames.map(
      ({ name, functionPlace = "" }, at) =>
        frames[at] && matches({ name, place: functionPlace, line: 0 }),
    ),
    absentName: data.absentFunctions.find(([name, place]) =>
      matches({ name, place, line: 0 }),
    )?.[0],
    fault,
  };
}

/**
 * @param {string} text
 * @param {boolean} isExpression
 * @returns {Search | null}
 */
function compileSearch(text, isExpression) {
  if (!text) return null;
  const lower = text.toLowerCase();
  if (!isExpression) return searchWith((each) => each.toLowerCase().includes(lower));
  try {
    const expression = new Expression(text);
    const search = searchWith((each) => expression.test(each));
    return expression.isSpent ? searchWith(() => false, TOO_HARD) : search;
  } catch (error) {
    const fault = error instanceof SyntaxError ? "That is not an expression." : TOO_HARD;
    return searchWith(() => false, fault);
  }
}

/**
 * @param {Chain[]} chains
 * @param {boolean[]} isMatch By frame.
 * @param {number} owner
 */
function sumChains(chains, isMatch, owner) {
  let sum = 0;
  let matchDepth = Infinity;
  /** @type {boolean[]} By depth: all that ends there was counted, so what goes on must come off. */
  const isCounted = [];
  for (const [depth, bytes, frames, owned] of chains) {
    const isFirst = depth <= matchDepth;
    if (isFirst) matchDepth = frames.some((frame) => isMatch[frame]) ? depth : Infinity;
    if (matchDepth === Infinity) continue;
    if (!isFirst && isCounted[depth - 1]) sum -= bytes;
    if (owner < 0 ? isFirst : owned === owner) sum += bytes;
    isCounted[depth + Math.max(frames.length - 1, 0)] = owned === owner;
    for (let at = 0; Array.isArray(owned) && at < owned.length; at += 2) {
      if (owned[at] === owner) sum += owned[at + 1];
    }
  }
  return sum;
}

/**
 * What the stacks that match hold. Thinning hides different stacks in each direction, so each gives
 * a lower bound.
 * @param {Tree} tree
 * @param {Search} search
 * @param {number} owner Only its stacks count, unless it is -1.
 */
function matchedBytes({ callers, callees }, { frames, functions }, owner) {
  return Math.max(sumChains(callers, frames, owner), sumChains(callees, functions, owner));
}

/**
 * From the outermost caller, a node has lost its lines and instances. The stacks that pass through
 * a matching one are known in the other direction, and are traced back from there.
 * @param {Record<Direction, CallNode[]>} nodes
 * @param {Search} search
 */
function markLines({ callers, callees }, { functions }) {
  const lines = new Set(
    callers.filter(({ isMatch, numbers }) => isMatch && !numbers.some((at) => functions[at])),
  );
  const beyond = new Set(lines);
  for (const node of lines.size ? callers : []) {
    if (node.parent && beyond.has(node.parent)) beyond.add(node);
    const rest = node.children.reduce((left, { width }) => left - width, node.width);
    if (!beyond.has(node) || rest <= 0) continue;
    retrace(node, callees[0], (each, twins) => {
      if (lines.has(each)) twins.forEach((twin) => (twin.isMatch = true));
    });
  }
  // The page has left out the callers of those lines, so any node of their functions may have them.
  if (callees.some(({ isMatch }) => isMatch)) return;
  const keys = new Set([...lines].map(keyOf));
  callees.forEach((node) => (node.isMatch = keys.has(keyOf(node))));
}

/**
 * Marks the ways to the matches.
 * @param {CallNode[]} nodes
 * @returns {CallNode[]} The first match of each stack that has one, widest first.
 */
function firstMatches(nodes) {
  const firsts = [];
  let matchDepth = Infinity;
  for (const node of nodes) {
    node.leadsToMatch = node.isMatch;
    if (node.depth > matchDepth) continue;
    matchDepth = node.isMatch ? node.depth : Infinity;
    if (node.isMatch) firsts.push(node);
  }
  for (const node of nodes.slice().reverse()) {
    if (node.leadsToMatch && node.parent) node.parent.leadsToMatch = true;
  }
  return firsts.sort((a, b) => b.width - a.width);
}

/**
 * @param {Record<Direction, CallNode[]>} nodes
 * @param {Search | null} search
 */
function markMatches(nodes, search) {
  for (const node of [...nodes.callers, ...nodes.callees]) {
    node.isMatch = !!search && node.numbers.some((number) => search.frames[number]);
  }
  if (search) markLines(nodes, search);
  return { callers: firstMatches(nodes.callers), callees: firstMatches(nodes.callees) };
}
