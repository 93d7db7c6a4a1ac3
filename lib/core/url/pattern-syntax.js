'use strict';

// The little language of URLPattern, for one part of a URL: its tokens, what they mean, and the
// regular expression and the canonical text that come of them.

/**
 * @typedef {object} Token
 * @property {string} type `char`, `escaped`, `invalid`, `name`, `regexp`, `modifier`, `*`, `{`, `}`
 *   or `end`.
 * @property {number} index
 * @property {string} value
 */

/**
 * Fixed text, which has no name, or a group with the text around it.
 * @typedef {object} Piece
 * @property {string} name
 * @property {string} value The fixed text, or the group's regular expression.
 * @property {string} modifier
 * @property {string} prefix
 * @property {string} suffix
 */

/** @typedef {{delimiter: string, prefix: string}} Dialect */

const NAME = /[$_\p{ID_Start}][$\u200c\u200d\p{ID_Continue}]*/uy;
const STARTS_WITH_NAME_PART = /^(?:[$\p{ID_Continue}]|\u200c|\u200d)/u;
const ANYTHING = '.*';

/** @param {string} text */
const escapeRegExp = (text) => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
/** @param {string} text */
const escapePattern = (text) => text.replace(/[+*?:{}()\\]/g, '\\$&');
/** @param {Dialect} dialect */
const oneSegment = ({ delimiter }) =>
  delimiter ? `[^${escapeRegExp(delimiter)}]+?` : '[\\s\\S]+?';

/**
 * Where the group that opens at `start` ends, or -1 if it is not allowed.
 * @param {string} text
 * @param {number} start
 */
function endOfRegExp(text, start) {
  if (text[start + 1] === '?' || text[start + 1] === ')') return -1;
  for (let i = start + 1, depth = 1; i < text.length; i++) {
    if (text[i] === '\\') i++;
    else if (text[i] === ')' && --depth === 0) return i + 1;
    // Only groups that capture nothing may nest.
    else if (text[i] === '(' && (depth++, text[i + 1] !== '?')) return -1;
    if (text.charCodeAt(i) > 0x7f) return -1;
  }
  return -1;
}

/**
 * @param {string} text
 * @param {number} index
 * @returns {[type: string, value: string, length: number]}
 */
function readToken(text, index) {
  /** @param {number} at */
  const characterAt = (at) => String.fromCodePoint(Number(text.codePointAt(at)));
  const character = characterAt(index);
  if ('*{}'.includes(character)) return [character, character, 1];
  if ('+?'.includes(character)) return ['modifier', character, 1];
  if (character === '\\' && index + 1 < text.length) {
    return ['escaped', characterAt(index + 1), 1 + characterAt(index + 1).length];
  }
  NAME.lastIndex = index + 1;
  const name = character === ':' && NAME.exec(text)?.[0];
  if (name) return ['name', name, 1 + name.length];
  const end = character === '(' ? endOfRegExp(text, index) : -1;
  if (end !== -1) return ['regexp', text.slice(index + 1, end - 1), end - index];
  return ['\\:('.includes(character) ? 'invalid' : 'char', character, character.length];
}

/**
 * @param {string} text
 * @returns {Token[]}
 */
function tokenize(text) {
  const tokens = [];
  for (let index = 0; index < text.length;) {
    const [type, value, length] = readToken(text, index);
    tokens.push({ type, index, value });
    index += length;
  }
  return [...tokens, { type: 'end', index: text.length, value: '' }];
}

class PieceReader {
  /** @type {Piece[]} */
  #pieces = [];
  #names = new Set();
  #tokens;
  #at = 0;
  #pending = '';
  #nextNumber = 0;
  #dialect;
  #encode;

  /**
   * @param {string} text
   * @param {Dialect} dialect
   * @param {(text: string) => string} encode Makes fixed text as a URL would have it.
   */
  constructor(text, dialect, encode) {
    this.#tokens = tokenize(text);
    this.#dialect = dialect;
    this.#encode = (/** @type {string} */ fixed) => fixed && encode(fixed);
  }

  /** @param {string} type */
  #take(type) {
    return this.#tokens[this.#at].type === type ? this.#tokens[this.#at++].value : undefined;
  }

  /** @param {string} type */
  #expect(type) {
    const { index, value } = this.#tokens[this.#at];
    if (this.#take(type) === undefined) throw new TypeError(`Unexpected '${value}' at ${index}`);
  }

  #takeText() {
    let text = '';
    for (let next; (next = this.#take('char') ?? this.#take('escaped')) !== undefined;)
      text += next;
    return text;
  }

  /** A name, a regular expression or both. */
  #takeGroup() {
    const name = this.#take('name');
    const expression =
      this.#take('regexp') ?? (name === undefined && this.#take('*') ? ANYTHING : undefined);
    return (name ?? expression) === undefined ? undefined : { name, expression };
  }

  /** @param {string} text @param {string} modifier */
  #addFixed(text, modifier) {
    if (text)
      this.#pieces.push({ name: '', value: this.#encode(text), modifier, prefix: '', suffix: '' });
  }

  #flush() {
    this.#addFixed(this.#pending, '');
    this.#pending = '';
  }

  /**
   * @param {string} prefix
   * @param {{name?: string, expression?: string} | undefined} group
   * @param {string} suffix
   */
  #add(prefix, group, suffix) {
    const modifier = this.#take('modifier') ?? this.#take('*') ?? '';
    if (group === undefined && modifier === '') {
      this.#pending += prefix;
      return;
    }
    this.#flush();
    if (group === undefined) {
      this.#addFixed(prefix, modifier);
      return;
    }
    const { name = `${this.#nextNumber++}`, expression: value = oneSegment(this.#dialect) } = group;
    if (this.#names.has(name)) throw new TypeError(`Duplicate name '${name}'`);
    this.#names.add(name);
    this.#pieces.push({
      name,
      value,
      modifier,
      prefix: this.#encode(prefix),
      suffix: this.#encode(suffix),
    });
  }

  read() {
    for (;;) {
      const character = this.#take('char');
      const group = this.#takeGroup();
      const fixed = group ? undefined : character ?? this.#take('escaped');
      if (group) {
        const isPrefix = character === this.#dialect.prefix;
        if (!isPrefix) this.#pending += character ?? '';
        this.#flush();
        this.#add(isPrefix ? character : '', group, '');
      } else if (fixed !== undefined) {
        this.#pending += fixed;
      } else if (this.#take('{')) {
        const inside = /** @type {const} */ ([
          this.#takeText(),
          this.#takeGroup(),
          this.#takeText(),
        ]);
        this.#expect('}');
        this.#add(...inside);
      } else {
        this.#flush();
        this.#expect('end');
        return this.#pieces;
      }
    }
  }
}

/** @param {Piece} piece */
function toRegExpSource({ name, value, modifier, ...around }) {
  if (name === '') return modifier ? `(?:${escapeRegExp(value)})${modifier}` : escapeRegExp(value);
  const [prefix, suffix] = [around.prefix, around.suffix].map(escapeRegExp);
  const repeats = modifier === '+' || modifier === '*';
  if (!prefix && !suffix) return repeats ? `((?:${value})${modifier})` : `(${value})${modifier}`;
  if (!repeats) return `(?:${prefix}(${value})${suffix})${modifier}`;
  const all = `(?:${value})(?:${suffix}${prefix}(?:${value}))*`;
  return `(?:${prefix}(${all})${suffix})${modifier === '*' ? '?' : ''}`;
}

/** @param {Piece | undefined} piece */
const isNumbered = (piece) => /^\d/.test(piece?.name ?? '');

/**
 * @param {Piece} piece
 * @param {Piece | undefined} before
 * @param {Piece | undefined} after
 * @param {Dialect} dialect
 */
function toPatternText(piece, before, after, dialect) {
  const { name, value, modifier, prefix, suffix } = piece;
  if (name === '') return modifier ? `{${escapePattern(value)}}${modifier}` : escapePattern(value);
  const hasName = !isNumbered(piece);
  const isBareName = hasName && value === oneSegment(dialect);
  const runsOn = isBareName && !modifier && after && !after.prefix && !after.suffix &&
    (after.name === '' ? STARTS_WITH_NAME_PART.test(after.value) : isNumbered(after));
  const followsPrefix = !prefix && before?.name === '' && before.value.at(-1) === dialect.prefix;
  const needsBraces = suffix || (prefix && prefix !== dialect.prefix) || runsOn || followsPrefix;
  const canBeStar = !before?.name || before.modifier || needsBraces || prefix;
  let group = isBareName ? '' : `(${value})`;
  if (value === ANYTHING && !hasName && canBeStar) group = '*';
  if (isBareName && STARTS_WITH_NAME_PART.test(suffix)) group = '\\';
  const text = escapePattern(prefix) + (hasName ? `:${name}` : '') + group + escapePattern(suffix);
  return `${needsBraces ? `{${text}}` : text}${modifier}`;
}

/** The pattern for one part of a URL. */
class Component {
  /**
   * @param {string} text
   * @param {(text: string) => string} encode
   * @param {Dialect} [dialect]
   * @param {boolean} [ignoresCase]
   */
  constructor(text, encode, dialect = { delimiter: '', prefix: '' }, ignoresCase = false) {
    const pieces = new PieceReader(text, dialect, encode).read();
    const groups = pieces.filter(({ name }) => name !== '');
    this.expression = new RegExp(
      `^${pieces.map(toRegExpSource).join('')}$`,
      ignoresCase ? 'vi' : 'v',
    );
    this.names = groups.map(({ name }) => name);
    this.text = pieces
      .map((piece, i) => toPatternText(piece, pieces[i - 1], pieces[i + 1], dialect))
      .join('');
    this.hasRegExpGroups = groups.some(
      ({ value }) => value !== ANYTHING && value !== oneSegment(dialect),
    );
  }

  /** @param {string} input */
  match(input) {
    const found = this.expression.exec(input);
    return (
      found && {
        groups: Object.fromEntries(this.names.map((name, i) => [name, found[i + 1]])),
        input,
      }
    );
  }
}

module.exports = { Component, escapePattern, tokenize };
