// Finds frames as --focus does, by an extended expression, but whatever their case.
/* global data, allFrames */
/* exported compileSearch, markMatches */

/**
 * @typedef {object} Search
 * @property {(named: Named & {wholeName?: string}) => boolean} matches
 * @property {Set<string>} frameIds Of the frames that match.
 * @property {Set<string>} functionIds Of the functions that have such a frame.
 * @property {string | undefined} absentName A match that no tree on the page has kept.
 * @property {boolean} isPlain It was taken as plain text.
 */

/** @type {Record<string, string | undefined>} */
const POSIX_CLASSES = {
  alnum: "a-z0-9",
  alpha: "a-z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "a-z",
  xdigit: "0-9a-f",
};

/**
 * JavaScript's dialect differs in brackets, and in the marks for a word's ends.
 * @param {string} source
 * @returns {RegExp | null} Null if it is no expression.
 */
function fromPosix(source) {
  const escapeOrBracket = /\\.|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]/g;
  /** @type {(part: string, name?: string) => string} */
  const member = (part, name) => (name ? (POSIX_CLASSES[name] ?? part) : `\\${part}`);
  const translated = source.replace(escapeOrBracket, (part, not, members) => {
    if (members === undefined) return { "\\<": "\\b(?=\\w)", "\\>": "\\b(?<=\\w)" }[part] ?? part;
    return `[${not}${members.replace(/\[:(\w+):\]|[\]\\]/g, member)}]`;
  });
  try {
    return new RegExp(translated, "i");
  } catch {
    return null;
  }
}

/**
 * @param {(text: string) => boolean} test
 * @param {boolean} inWholeNames
 * @param {boolean} isPlain
 * @returns {Search}
 */
function searchWith(test, inWholeNames, isPlain) {
  /** @type {Search["matches"]} */
  const matches = ({ name, place, line, address, wholeName }) =>
    [name, place, line && `${place}:${line}`, inWholeNames && wholeName].some(
      (text) => text && test(text),
    ) ||
    (!!address && name.startsWith("???") && test(address));
  const frames = allFrames.filter((frame) => frame.kind !== "lump" && matches(frame));
  return {
    matches,
    frameIds: new Set(frames.map(({ id }) => id)),
    functionIds: new Set(frames.map(({ functionId }) => functionId)),
    absentName: data.absentFunctions.find(([name, place]) =>
      matches({ name, place, line: 0 }),
    )?.[0],
    isPlain,
  };
}

/**
 * A pasted name such as `operator[]` finds nothing as an expression, so it is tried as text too.
 * @param {string} text
 * @param {boolean} inWholeNames
 * @returns {Search | null}
 */
function compileSearch(text, inWholeNames) {
  if (!text) return null;
  /** @param {Search} search */
  const finds = (search) => search.frameIds.size > 0 || search.absentName !== undefined;
  const expression = fromPosix(text);
  const search = expression && searchWith((each) => expression.test(each), inWholeNames, false);
  if (search && finds(search)) return search;
  const lower = text.toLowerCase();
  const plain = searchWith((each) => each.toLowerCase().includes(lower), inWholeNames, true);
  return search && !finds(plain) ? search : plain;
}

/**
 * @param {CallNode[]} nodes
 * @param {(frame: Frame) => boolean} isMatch
 * @returns {CallNode[]} The first match of each stack that has one, largest first.
 */
function markMatches(nodes, isMatch) {
  const firsts = [];
  let matchDepth = Infinity;
  for (const node of nodes) {
    node.isMatch = node.leadsToMatch = node.frame.kind !== "absent" && isMatch(node.frame);
    if (node.depth > matchDepth) continue;
    matchDepth = node.isMatch ? node.depth : Infinity;
    if (node.isMatch) firsts.push(node);
  }
  for (const node of nodes.slice().reverse()) {
    if (node.leadsToMatch && node.parent) node.parent.leadsToMatch = true;
  }
  return firsts.sort((a, b) => b.bytes - a.bytes);
}
