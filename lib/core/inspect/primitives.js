'use strict';

// The text of strings, numbers and the other primitives.

/** @typedef {import('./defaults.js').Settings} Settings */

/** Shorter strings are never split into lines. */
const SHORTEST_SPLIT = 17;

const MAY_NEED_ESCAPE = /[\0-\x1f\x7f-\x9f\\'\ud800-\udfff]/;
// With the `u` flag the surrogate range matches only halves that lack their partner.
const NEEDS_ESCAPE = /[\0-\x1f\x7f-\x9f\\'\ud800-\udfff]/gu;
/** @type {Record<string, string>} */
const SHORT_ESCAPES = { '\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '\\': '\\' };

/**
 * @param {string} text
 * @param {boolean} [escapeApostrophes]
 */
function escapeText(text, escapeApostrophes = true) {
  return text.replace(NEEDS_ESCAPE, (char) => {
    if (char === "'") return escapeApostrophes ? "\\'" : char;
    const hex = char.charCodeAt(0).toString(16);
    if (hex.length === 4) return `\\u${hex}`;
    return `\\${SHORT_ESCAPES[char] ?? `x${hex.toUpperCase().padStart(2, '0')}`}`;
  });
}

/**
 * Picks the first kind of quote that needs no escaping.
 * @param {string} text
 */
function quote(text) {
  if (!MAY_NEED_ESCAPE.test(text)) return `'${text}'`;
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes('`') && !text.includes('${')) mark = '`';
  }
  return mark + escapeText(text, mark === "'") + mark;
}

/**
 * "3 more items"
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count > 1 ? 's' : ''}`;
}

/**
 * @param {number | bigint} value
 * @param {boolean} [separated] Whether to group digits in threes.
 */
function numberText(value, separated) {
  let text = value === 0 && 1 / value < 0 ? '-0' : `${value}`;
  if (separated && !text.includes('e')) {
    const [whole, fraction] = text.split('.');
    text = whole.replace(/\d(?=(?:\d{3})+$)/g, '$&_');
    if (fraction !== undefined) text += `.${fraction.replace(/\d{3}(?!$)/g, '$&_')}`;
  }
  return typeof value === 'bigint' ? `${text}n` : text;
}

/**
 * @param {string} value
 * @param {Settings} settings
 * @param {number} indent
 * @param {Settings['stylize']} stylize
 */
function stringText(value, settings, indent, stylize) {
  let text = value;
  let rest = '';
  if (value.length > settings.maxStringLength) {
    text = value.slice(0, settings.maxStringLength);
    rest = `... ${counted(value.length - settings.maxStringLength, 'more character')}`;
  }
  const isLong = text.length >= SHORTEST_SPLIT && text.length > settings.breakLength - indent - 4;
  if (settings.compact === true || !isLong) return stylize(quote(text), 'string') + rest;
  const lines = text.split(/(?<=\n)/).map((line) => stylize(quote(line), 'string'));
  return lines.join(` +\n${' '.repeat(indent + 2)}`) + rest;
}

/**
 * @param {unknown} value
 * @param {Settings} settings
 * @param {number} indent
 * @param {Settings['stylize']} [stylize]
 */
function primitiveText(value, settings, indent, stylize = settings.stylize) {
  switch (typeof value) {
    case 'string':
      return stringText(value, settings, indent, stylize);
    case 'number':
    case 'bigint':
      return stylize(numberText(value, settings.numericSeparator), typeof value);
    default:
      return stylize(String(value), value === null ? 'null' : typeof value);
  }
}

module.exports = { counted, escapeText, numberText, primitiveText, quote };
