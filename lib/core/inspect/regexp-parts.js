'use strict';

// Splits a printed regular expression into parts, each with the nesting level that picks its
// colour. Brackets take the level around them and their contents the next one.

/** @typedef {{ part: string, level: number }} Part */

const BRACED_ESCAPE = /(\\[pPu]\{)([^}]*)(\}?)|(\\k<)([^>]*)(>?)/y;
const ESCAPE = /\\(?:x[\da-fA-F]{2}|\d+|[^])?/y;
const GROUP_OPENER = /\((?:(\?(?:[:=!]|<[=!]))|(\?<)([^>]*)(>?))?/y;
const REPEAT = /\{(\d*)(,?)(\d*)(\}?)/y;

/**
 * @param {string} text `/source/flags`
 * @returns {Part[]}
 */
function splitRegExp(text) {
  /** @type {Part[]} */
  const parts = [];
  const end = text.lastIndexOf('/');
  const source = text.slice(0, end);
  let index = text.indexOf('/') + 1;
  let level = 1;
  let classStart = -1;

  /** @type {(part: string | undefined, deeper?: number) => void} */
  const add = (part, deeper = 0) => {
    if (!part) return;
    parts.push({ part, level: level + deeper });
    index += part.length;
  };
  /** @param {RegExp} pattern */
  const match = (pattern) => {
    pattern.lastIndex = index;
    return pattern.exec(source);
  };

  function addEscape() {
    const braced = match(BRACED_ESCAPE);
    if (braced === null) return add(match(ESCAPE)?.[0], classStart === -1 ? 1 : 0);
    const [open, name, close] = braced.slice(braced[1] ? 1 : 4);
    const outer = braced[1] ? 0 : -1;
    add(open, outer);
    add(name, outer + 1);
    add(close, outer);
  }

  /** @param {string} char */
  function addInClass(char) {
    if (char === ']') {
      level--;
      classStart = -1;
    }
    const isRange = char === '-' && index > classStart + 1 && source[index + 1] !== ']';
    add(char, isRange ? 1 : 0);
  }

  function addGroupOpener() {
    const [, kind, open, name, close] = /** @type {string[]} */ (match(GROUP_OPENER));
    add('(');
    add(kind ?? open);
    add(name, 1);
    add(close);
    level++;
  }

  function addRepeat() {
    const [, min, comma, max, close] = /** @type {string[]} */ (match(REPEAT));
    if (min === '' && comma === '') return add('{', 1);
    add('{');
    add(min, 2);
    add(comma, 1);
    add(max, 2);
    add(close);
  }

  parts.push({ part: text.slice(0, index), level: 0 });
  while (index < end) {
    const char = source[index];
    if (char === '\\') {
      addEscape();
    } else if (classStart !== -1) {
      addInClass(char);
    } else if (char === '[') {
      classStart = index;
      add(char);
      level++;
    } else if (char === '(') {
      addGroupOpener();
    } else if (char === ')') {
      level--;
      add(char);
    } else if (char === '{') {
      addRepeat();
    } else if (char === '?' && source[index - 1] === '(') {
      add(char);
    } else {
      add(char, '^$|*+?'.includes(char) ? 3 : char === '.' ? 2 : 1);
    }
  }
  level = 0;
  add('/');
  add(text.slice(end + 1), 1);
  return parts;
}

module.exports = { splitRegExp };
