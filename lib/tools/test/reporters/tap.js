'use strict';

const { inspect } = require('../../../core/inspect/inspect.js');
const { isFailure } = require('../failure.js');
const { interruptions } = require('./text.js');

/** @typedef {import('../report.js').TestEvent} TestEvent */

/** @type {Record<string, string>} */
const ESCAPES = { '\b': 'b', '\f': 'f', '\t': 't', '\n': 'n', '\r': 'r', '\v': 'v' };

/** @param {string} text */
function escape(text) {
  const oneLine = String(text).replace(/[\b\f\t\n\r\v]/g, (char) => `\\${ESCAPES[char]}`);
  return oneLine.replace(/[\\#]/g, '\\$&');
}

/**
 * @param {string} key
 * @param {any} value
 * @param {unknown[]} [outer]
 * @returns {string[]} Lines of YAML.
 */
function yaml(key, value, outer = []) {
  const nested = (/** @type {string[]} */ lines) => lines.map((line) => `  ${line}`);
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (outer.includes(value)) return [`${key}: <Circular>`];
  if (typeof value === 'string' && (value.includes('\n') || key === 'stack')) {
    return [`${key}: |-`, ...nested(value.split('\n'))];
  }
  if (typeof value !== 'object' || value instanceof Date || inspect.custom in value) {
    return [`${key}: ${inspect(value, { breakLength: Infinity })}`];
  }
  const members = Object.entries(value);
  return [`${key}:`, ...nested(members.flatMap(([name, v]) => yaml(name, v, [...outer, value])))];
}

/** @param {any} error */
function errorFields(error) {
  const { failureType, exitCode, signal } = error;
  const source = isFailure(error) && error.cause instanceof Error ? error.cause : error;
  const frames = String(source.stack).split('\n').filter((line) => /^\s+at /.test(line));
  return {
    failureType,
    exitCode,
    signal,
    error: source.message,
    code: source.code ?? error.code,
    name: source.name === 'Error' ? undefined : source.name,
    expected: source.expected,
    actual: source.actual,
    operator: source.operator,
    stack: frames.map((line) => line.replace(/^\s+at /, '')).join('\n') || undefined,
  };
}

/** @param {TestEvent} event */
function resultLines({ type, data }) {
  const { skip, todo, expectFailure, file, details: { error, ...details } } = data;
  const mark = skip || todo || expectFailure;
  const label = (skip && 'SKIP') || (todo && 'TODO') || 'EXPECTED FAILURE';
  const directive = mark ? ` # ${label}${typeof mark === 'string' ? ` ${escape(mark)}` : ''}` : '';
  const fields = !error ? details : {
    ...details, location: file && `${file}:${data.line}:${data.column}`, ...errorFields(error),
  };
  const block = ['---', ...Object.entries(fields).flatMap(([key, v]) => yaml(key, v)), '...'];
  const verdict = type === 'test:pass' ? 'ok' : 'not ok';
  return [
    `${verdict} ${data.testNumber} - ${escape(data.name)}${directive}`,
    ...block.map((line) => `  ${line}`),
  ];
}

/**
 * @param {TestEvent} event
 * @returns {string[]}
 */
function linesOf(event) {
  const { type, data } = event;
  switch (type) {
    case 'test:start':
      return [`# Subtest: ${escape(data.name)}`];
    case 'test:pass':
    case 'test:fail':
      return resultLines(event);
    case 'test:plan':
      return [`1..${data.count}`];
    case 'test:diagnostic':
    case 'test:log':
      return [`# ${escape(data.message)}`];
    case 'test:interrupted':
      return interruptions(data).map((line) => `# ${escape(line)}`);
    case 'test:coverage':
      return require('./coverage-table.js').coverageTable(data.summary, false)
        .map((line) => `# ${line.replace(/[\r\n]/g, ' ')}`);
    case 'test:stdout':
    case 'test:stderr':
      return String(data.message).split(/\r?\n/).filter(Boolean).map((line) => `# ${escape(line)}`);
    default:
      return [];
  }
}

/** @returns {import('./text.js').Formatter} */
function createFormatter() {
  const header = ['TAP version 13\n'];
  return {
    format(event) {
      const indent = '    '.repeat(event.data.nesting ?? 0);
      return [...header.splice(0), ...linesOf(event).map((line) => `${indent}${line}\n`)].join('');
    },
    end: () => header.pop(),
  };
}

module.exports = { createFormatter };
