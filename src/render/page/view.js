// What follows from the state: the nodes to draw, and the words that say what they are.
/* global data, treeWhole, allFrames, allTrees, firstTree, isBaseline, pointOf, titleOf, NOUN, unpack,
   follow, compare, markMatches, matchedBytes, compileSearch, ancestry, amount, size, exactSize,
   exactChange, percentOf */
/* exported viewOf, describeMatches, describeOwner, describeZoom */

/**
 * @typedef {object} View
 * @property {State} state
 * @property {Tree} tree
 * @property {Record<Direction, CallNode[]>} nodes
 * @property {CallNode} zoomed As much of the state's zoom as this tree has.
 * @property {Search | null} search
 * @property {Record<Direction, CallNode[]>} matches The first of each stack, largest first.
 * @property {number} least The threshold, in bytes.
 */

/**
 * Keeps the last result, for as long as the arguments stay the same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...all: Arguments) => Result} compute
 * @returns {(...all: Arguments) => Result}
 */
function remembering(compute) {
  /** @type {{all: Arguments, result: Result} | undefined} */
  let last;
  return (...all) => {
    if (!last || last.all.some((each, index) => each !== all[index])) {
      last = { all, result: compute(...all) };
    }
    return last.result;
  };
}

const nodesOf = remembering((/** @type {Tree} */ tree, /** @type {number} */ owner) => {
  const old = data.baseline?.trees[0];
  /** @param {Direction} direction */
  const nodes = (direction) => {
    if (!old) return unpack(tree, direction, owner);
    const pair = [old, tree === old ? allTrees[firstTree] : tree];
    return compare(
      pair.map((each) => unpack(each, direction, owner)[0]),
      pair.map((each) => each.mostHidden),
      tree === old ? 0 : 1,
      direction,
    );
  };
  return { callers: nodes("callers"), callees: nodes("callees") };
});

/** @type {(text: string, isExpression: boolean, count: Data) => Search | null} */
const searchOf = remembering(compileSearch);
const matchesOf = remembering(markMatches);

/**
 * @param {State} state It must have a tree.
 * @returns {View}
 */
function viewOf(state) {
  const tree = allTrees[state.tree];
  const nodes = nodesOf(tree, state.owner);
  const search = searchOf(state.search.trim(), state.isExpression, data);
  return {
    state,
    tree,
    nodes,
    search,
    zoomed: follow(nodes[state.direction][0], state.zoom),
    matches: matchesOf(nodes, search),
    least: (tree.bytes * state.threshold) / 100,
  };
}

/**
 * Says why a search has found nothing to show.
 * @param {View} view
 * @param {Search} search
 */
function describeMiss({ tree, state }, search) {
  /** @param {Tree} each */
  const hasMatch = (each) => matchedBytes(each, search, -1) > 0;
  if (search.fault) return search.fault;
  if (state.owner >= 0 && hasMatch(tree)) return "Nothing matches in this owner's stacks.";
  const other = data.run.trees.find(hasMatch) ?? allTrees.find(hasMatch);
  const name = search.absentName ?? allFrames[search.frames.indexOf(true)]?.name;
  const owner = tree.rows.map(([number]) => data.owners[number]).find(search.matches);
  if (!name && owner) return `No frame matches, but the owner ${owner.name} does.`;
  if (!name && data.hasEveryFunction) {
    const mayBeMeant = !state.isExpression && /[|^$\\]|\.[*+]/.test(state.search);
    return `Nothing matches.${mayBeMeant ? " For a regular expression, tick “Expression”." : ""}`;
  }
  const where = other && (isBaseline(other) ? "The baseline" : titleOf(pointOf(other)));
  const elsewhere = where ? ` ${where} has a match.` : "";
  if (!tree.floor) {
    const absent = name && !other ? ` ${name} is in a part that was left out of this page.` : "";
    return `Nothing matches in this ${NOUN}.${elsewhere}${absent}`;
  }
  const subject = name ? `${name} is in the profile, but here it` : "Any match here";
  return `${subject} was left out of this page, with the entries below ${tree.floor}%, or has nothing.${elsewhere} msprint top --focus can tell.`;
}

/**
 * @param {View} view
 * @param {number} before What the baseline has in matching stacks.
 */
function describeGone({ tree }, before) {
  const doubt = before <= tree.mostHidden ? ", but may hide that much among its small entries" : "";
  return `The baseline has ${amount(before)} in matching stacks. This ${NOUN} shows none${doubt}.`;
}

/** @param {View} view */
function describeMatches(view) {
  const { tree, search, matches, least, zoomed, state } = view;
  if (!search) return "";
  const bytes = matchedBytes(tree, search, state.owner);
  const old = isBaseline(tree) ? undefined : data.baseline?.trees[0];
  const before = old ? matchedBytes(old, search, state.owner) : 0;
  if (!bytes) return before ? describeGone(view, before) : describeMiss(view, search);
  const isSmall = [...matches.callers, ...matches.callees].some((node) => node.width < least);
  const lumped = view.nodes.callers
    .filter((node) => node.frame.kind === "lump" && !ancestry(node).some(({ isMatch }) => isMatch))
    .reduce((sum, node) => sum + node.bytes, 0);
  const path = ancestry(zoomed);
  const firsts = matches[state.direction];
  const outside = firsts.filter((node) => !path.includes(node) && !ancestry(node).includes(zoomed));
  return [
    `${tree.floor ? "At least " : ""}${amount(bytes)}, ${percentOf(bytes, tree.bytes)} of the ${treeWhole}, in matching stacks.`,
    old ? ` That is ${exactChange(bytes - before)} from the baseline's ${exactSize(before)}.` : "",
    outside.length
      ? ` ${outside.length < firsts.length ? "Some" : "All"} of them are outside the zoom.`
      : "",
    firsts.length ? "" : " In this direction, the flame graph has left them out.",
    lumped ? ` Lumps of small stacks hold ${size(lumped)} more, which may belong.` : "",
    isSmall ? " Matches below the threshold are shown too." : "",
  ].join("");
}

/**
 * Says why the zoom stops short, if it does.
 * @param {View} view
 */
function describeZoom({ zoomed, state, tree }) {
  if (zoomed.depth === state.zoom.length) return "";
  const wanted = state.zoom[state.zoom.length - 1];
  const stop = `so the zoom stops at ${zoomed.frame.name}.`;
  const isThinned = zoomed.children.some(({ frame }) => frame.kind === "absent");
  if (isThinned || (tree.floor && state.owner >= 0)) {
    return `Here ${wanted} was left out of this page, with the entries below ${tree.floor}%, or has nothing; ${stop}`;
  }
  const doubt = tree.unattributed ? " A lump of small stacks may hide it." : "";
  return `This ${NOUN} shows nothing in ${wanted} along that path, ${stop}${doubt}`;
}

/** @param {View} view */
function describeOwner({ state, tree }) {
  if (state.owner < 0) return "";
  const { name } = data.owners[state.owner];
  const [, bytes] = tree.rows.find(([owner]) => owner === state.owner) ?? [];
  if (bytes) {
    return `Only the stacks that ${name} owns: ${amount(bytes)}, ${percentOf(bytes, tree.bytes)} of the ${treeWhole}.`;
  }
  return tree.rows.length < tree.ownerCount
    ? `Here ${name} owns nothing, or so little that it was left out of this page.`
    : `This ${NOUN} shows nothing that ${name} owns.`;
}
