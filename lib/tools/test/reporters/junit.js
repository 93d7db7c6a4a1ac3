'use strict';

const { inspect } = require('../../../core/inspect/inspect.js');
const { element, escape } = require('../../xml.js');

/** @typedef {import('../report.js').TestEvent} TestEvent */
/**
 * @typedef {{ name: string, lines: string[], tests: number, failures: number, skipped: number }}
 *   Group
 */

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
