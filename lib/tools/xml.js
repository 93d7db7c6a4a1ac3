'use strict';

// Writes XML, as lines.

/** @param {unknown} text */
function escape(text) {
  // XML has no way to write the other control characters.
  return String(text).replace(/[^\t\n\r -\ufffd]/g, '')
    .replace(/[<>&"\n]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/**
 * @param {string} tag
 * @param {Record<string, unknown>} attributes
 * @param {string[]} [inner]
 */
function element(tag, attributes, inner = []) {
  const start = Object.entries(attributes).filter(([, value]) => value !== undefined)
    .reduce((text, [name, value]) => `${text} ${name}="${escape(value)}"`, `<${tag}`);
  if (inner.length === 0) return [`${start}/>`];
  return [`${start}>`, ...inner.map((line) => `\t${line}`), `</${tag}>`];
}

module.exports = { element, escape };
