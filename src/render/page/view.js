// What follows from the state: the nodes to draw, and the words that say what they are.
/* global data, treeWhole, allFrames, allTrees, firstTree, pointOf, unpack, follow, compare,
   markLumped, compileSearch, markMatches, ancestry, amount, size, percentOf */
/* exported viewOf, describeMatches, describeOwner */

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
    const [before, after] = pair.map((each) => unpack(each, direction, owner));
    compare(
      [before, after],
      pair.map((each) => each.mostHidden),
    );
    if (direction === "callees") markLumped([before, after]);
    return tree === old ? before : after;
  };
  return { callers: nodes("callers"), callees: nodes("callees") };
});

const searchOf = remembering(compileSearch);

const matchesOf = remembering(
  (/** @type {View["nodes"]} */ nodes, /** @type {Search | null} */ search) => ({
    callers: markMatches(nodes.callers, ({ id }) => !!search?.frameIds.has(id)),
    // A merged frame has lost its line, so it does not match a search for one.
    callees: markMatches(
      nodes.callees,
      (frame) => !!search?.functionIds.has(frame.functionId) && search.matches(frame),
    ),
  }),
);

/**
 * @param {State} state It must have a tree.
 * @returns {View}
 */
function viewOf(state) {
  const tree = allTrees[state.tree];
  const nodes = nodesOf(tree, state.owner);
  const search = searchOf(state.search.trim(), state.wholeNames);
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
  const hasMatch = (each) =>
    each.callers.some(([, , chain]) => chain.some((at) => search.frameIds.has(allFrames[at].id)));
  if (state.owner >= 0 && hasMatch(tree)) return "Nothing matches in this owner's stacks.";
  const other = allTrees.find(hasMatch);
  const name = search.absentName ?? allFrames.find(({ id }) => search.frameIds.has(id))?.name;
  const owner = tree.rows.map(([number]) => data.owners[number]).find(search.matches);
  if (!name && owner) return `No frame matches, but the owner ${owner.name} does.`;
  if (!name && data.hasEveryFunction) {
    return search.isPlain
      ? "That is not an expression, and as plain text it matches nothing."
      : "Nothing matches.";
  }
  const elsewhere = other ? ` Snapshot ${pointOf(other).number} has a match.` : "";
  if (!tree.floor) {
    const absent = name && !other ? ` ${name} is in a part that was left out of this page.` : "";
    return `Nothing matches in this snapshot.${elsewhere}${absent}`;
  }
  const subject = name ? `${name} is in the profile, but here it` : "Any match here";
  return `${subject} was left out of this page, with the entries below ${tree.floor}%, or has nothing.${elsewhere} msprint top --focus can tell.`;
}

/** @param {View} view */
function describeMatches(view) {
  const { tree, search, matches, least } = view;
  if (!search) return "";
  /** @param {CallNode[]} nodes */
  const sum = (nodes) => nodes.reduce((bytes, node) => bytes + node.bytes, 0);
  // Thinning hides different stacks in each direction, so each gives a lower bound.
  // A merged frame's whole name fits only one of its instances, so do not match on it.
  const merged = matches.callees.filter(({ frame }) => search.matches({ ...frame, wholeName: "" }));
  const bytes = Math.max(sum(matches.callers), sum(merged));
  if (!bytes) return describeMiss(view, search);
  const isSmall = [...matches.callers, ...matches.callees].some((node) => node.bytes < least);
  const lumps = view.nodes.callers.filter(
    (node) => node.frame.kind === "lump" && !ancestry(node).some(({ isMatch }) => isMatch),
  );
  return [
    `${tree.floor ? "At least " : ""}${amount(bytes)}, ${percentOf(bytes, tree.bytes)} of the ${treeWhole}, in matching stacks.`,
    sum(lumps) ? ` Lumps of small stacks hold ${size(sum(lumps))} more, which may belong.` : "",
    isSmall ? " Matches below the threshold are shown too." : "",
    search.isPlain ? " The search was taken as plain text." : "",
  ].join("");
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
    : `This snapshot shows nothing that ${name} owns.`;
}
