// Extended regular expressions, as --focus takes them, but whatever the case. JavaScript's own
// backtrack, so that (\w+:*)+x takes hours on one long name. These become Thompson's automaton,
// whose sets of states are kept as they are met; so a text is read once, a character at a time.
/* exported Expression */

const MOST_STATES = 5000;
/** States visited in building new sets, for all texts together: a fraction of a second. */
const MOST_STEPS = 3e6;

/**
 * @typedef {(before: string, after: string) => boolean} Anchor At a text's ends, those are empty.
 * @typedef {{id: number, next: Place[], reads?: RegExp, holds?: Anchor}} Place A state.
 * @typedef {(next: Place) => Place} Part Builds the states of a part of an expression.
 * @typedef {{places: Place[], before: string, moves: Map<string, Stage | boolean>}} Stage
 *   A set of states. A move that is a boolean is the verdict.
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

const WORD = /\w/;

/** @type {Record<string, Anchor | undefined>} */
const ANCHORS = {
  "^": (before) => !before,
  $: (_, after) => !after,
  "\\<": (before, after) => !WORD.test(before) && WORD.test(after),
  "\\>": (before, after) => WORD.test(before) && !WORD.test(after),
  "\\b": (before, after) => WORD.test(before) !== WORD.test(after),
  "\\B": (before, after) => WORD.test(before) === WORD.test(after),
};

/**
 * JavaScript's dialect differs in brackets. Throws if the token cannot stand for one character.
 * @param {string} token
 */
function characterOf(token) {
  if (/^(\\[1-9]?|\{.*)$/.test(token)) throw new SyntaxError(token);
  /** @type {(part: string, name?: string) => string} */
  const member = (part, name) => (name ? (POSIX_CLASSES[name] ?? part) : `\\${part}`);
  const [, not, members] = /^\[(\^?)(.+)\]$/.exec(token) ?? [];
  return new RegExp(
    members ? `[${not}${members.replace(/\[:(\w+):\]|[\]\\]/g, member)}]` : token,
    "i",
  );
}

/**
 * @param {string} token
 * @returns {number[] | undefined} The least and the most times, if it asks for a repeat.
 */
function boundsOf(token) {
  const [, least, comma, most] = /^\{(\d*)(,?)(\d*)\}$/.exec(token) ?? [];
  if (least === undefined) return { "*": [0, Infinity], "+": [1, Infinity], "?": [0, 1] }[token];
  return [+least, most ? +most : comma ? Infinity : +least];
}

class Expression {
  stateCount = 0;
  steps = 0;
  /** @type {Map<string, Stage>} */
  stages = new Map();

  /**
   * Throws a SyntaxError if it is no expression, and a RangeError if it is too large.
   * @param {string} source
   */
  constructor(source) {
    const token = /\\.|\[\^?\]?(?:\[:\w+:\]|\[(?!:\w+:\])|[^\][])*\]|\{[\d,]+\}|./g;
    /** @type {string[]} */
    this.tokens = [...(source.match(token) ?? [])].reverse();
    const whole = this.alternatives();
    if (this.tokens.length) throw new SyntaxError(source);
    this.goal = this.place([]);
    this.start = whole(this.goal);
  }

  /** It has given up, and its answers since then mean nothing. */
  get isSpent() {
    return this.steps > MOST_STEPS;
  }

  /**
   * @param {Place[]} next
   * @returns {Place}
   */
  place(next) {
    if (++this.stateCount > MOST_STATES) throw new RangeError();
    return { id: this.stateCount, next };
  }

  /** @returns {Part} */
  alternatives() {
    /** @type {Part[][]} */
    const sequences = [[]];
    for (let token; this.tokens.at(-1) !== ")" && (token = this.tokens.pop());) {
      const parts = sequences[sequences.length - 1];
      const bounds = boundsOf(token);
      const last = bounds && parts.pop();
      if (token === "|") sequences.push([]);
      else parts.push(last ? this.repeat(last, bounds) : this.atom(token));
    }
    return (next) =>
      this.place(sequences.map((parts) => parts.reduceRight((rest, part) => part(rest), next)));
  }

  /**
   * @param {string} token
   * @returns {Part}
   */
  atom(token) {
    if (token === "(") {
      const group = this.alternatives();
      if (!this.tokens.pop()) throw new SyntaxError(token);
      return group;
    }
    const test = ANCHORS[token] ? { holds: ANCHORS[token] } : { reads: characterOf(token) };
    return (next) => ({ ...this.place([next]), ...test });
  }

  /**
   * @param {Part} part
   * @param {number[]} bounds
   * @returns {Part}
   */
  repeat(part, [least, most]) {
    if (most < least) throw new SyntaxError();
    return (next) => {
      let rest = this.place([next]);
      if (most === Infinity) rest.next.push(part(rest));
      else for (let times = least; times < most; times++) rest = this.place([next, part(rest)]);
      for (let times = 0; times < least; times++) rest = part(rest);
      return rest;
    };
  }

  /**
   * @param {Place[]} places
   * @param {string} last The character that was read.
   */
  stage(places, last) {
    const before = last && (WORD.test(last) ? "a" : " ");
    const key = `${before}${places.map(({ id }) => id).sort()}`;
    const stage = this.stages.get(key) ?? { places, before, moves: new Map() };
    this.stages.set(key, stage);
    return stage;
  }

  /**
   * A match may start anywhere, so the first state is in every set.
   * @param {Stage} stage
   * @param {string} character
   */
  move({ places, before }, character) {
    const reached = new Set([this.start, ...places]);
    const after = [];
    for (const place of reached) {
      if (place === this.goal) return true;
      if (place.reads?.test(character)) after.push(place.next[0]);
      if (place.reads || place.holds?.(before, character) === false) continue;
      place.next.forEach((next) => reached.add(next));
    }
    this.steps += reached.size + 10;
    return !!character && !this.isSpent && this.stage(after, character);
  }

  /** @param {string} text */
  test(text) {
    /** @type {Stage | boolean} */
    let stage = !this.isSpent && this.stage([], "");
    for (let at = 0; typeof stage !== "boolean"; at++) {
      const character = text.charAt(at);
      /** @type {Stage | boolean | undefined} */
      let next = stage.moves.get(character);
      if (next === undefined) stage.moves.set(character, (next = this.move(stage, character)));
      stage = next;
    }
    return stage;
  }
}
