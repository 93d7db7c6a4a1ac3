'use strict';

const { inspect } = require('../../../core/inspect/inspect.js');

/** @typedef {import('../report.js').TestEvent} TestEvent */
/**
 * @typedef {{ name: string, lines: string[], tests: number, failures: number, skipped: number }}
 *   Group
 */

/** @param {unknown} text */
function escape(text) {
  // XML has no way to write the other control characters.
  return String(text).replace(/[^\t\n\r -\uffff]/g, '')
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

/**
 * @param {TestEvent['data']} result
 * @param {Group} members
 * @param {string} classname
 */
function resultElement({ name, file, skip, todo, details }, members, classname) {
  const { lines, ...counts } = members;
  const time = (details.duration_ms / 1000).toFixed(6);
  if (counts.tests > 0) return element('testsuite', { ...counts, time, errors: 0 }, lines);
  const { error } = details;
  const inner = [];
  if (skip || todo) {
    inner.push(...element('skipped', { type: skip ? 'skipped' : 'todo', message: skip || todo }));
  }
  if (error) {
    const attributes = { type: error.failureType, message: error.message };
    inner.push(...element('failure', attributes, [escape(inspect(error))]));
  }
  return element('testcase', { name, time, classname, file }, inner);
}

/** @returns {import('./text.js').Formatter} */
function createFormatter() {
  /** @type {(name: string) => Group} */
  const group = (name) => ({ name, lines: [], tests: 0, failures: 0, skipped: 0 });
  const open = [group('test')];
  return {
    format({ type, data }) {
      if (type === 'test:start') open.push(group(data.name));
      if (type !== 'test:pass' && type !== 'test:fail') return undefined;
      const members = /** @type {Group} */ (open.pop());
      const parent = open[open.length - 1];
      parent.lines.push(...resultElement(data, members, parent.name));
      parent.tests++;
      if (type === 'test:fail') parent.failures++;
      if (data.skip || data.todo) parent.skipped++;
      return undefined;
    },
    end() {
      const root = element('testsuites', {}, open.flatMap(({ lines }) => lines));
      return `<?xml version="1.0" encoding="utf-8"?>\n${root.join('\n')}\n`;
    },
  };
}

module.exports = { createFormatter };
