'use strict';

// How a test file's process reports to `--test`: marked lines of JSON in its standard output,
// which keeps them in order with what the tests print.

const { inspect } = require('../../core/inspect/inspect.js');

/** @typedef {import('./report.js').TestEvent} TestEvent */

const MARK = '\x1egyre-test-event ';

/** Holds the runner's process id, so that what a test spawns in turn reports as usual. */
const PARENT_VARIABLE = 'GYRE_TEST_PARENT';

function isTestChild() {
  return process.env[PARENT_VARIABLE] === String(process.ppid);
}

/**
 * Turns any value into JSON. What JSON cannot hold travels as its printed form.
 * @param {any} value
 * @param {unknown[]} [outer]
 * @returns {unknown}
 */
function pack(value, outer = []) {
  if (value === null || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value)) {
    return value;
  }
  if (value === undefined) return {};
  if (typeof value === 'object' && !outer.includes(value)) {
    const inner = (/** @type {unknown} */ member) => pack(member, [...outer, value]);
    const fields = () => Object.entries(value).map(([key, member]) => [key, inner(member)]);
    if (Array.isArray(value)) return value.map(inner);
    if (value instanceof Error) {
      const { name, message, stack } = value;
      const hidden = { name, message, stack, ...('cause' in value && { cause: value.cause }) };
      return { error: inner(hidden), fields: fields() };
    }
    if (Object.getPrototypeOf(value) === Object.prototype) return { fields: fields() };
  }
  return { printed: inspect(value) };
}

/**
 * @param {any} packed
 * @returns {any}
 */
function unpack(packed) {
  if (typeof packed !== 'object' || packed === null) return packed;
  if (Array.isArray(packed)) return packed.map(unpack);
  if (packed.printed) return { [inspect.custom]: () => packed.printed };
  if (!packed.fields) return undefined;
  const value = Object.fromEntries(
    packed.fields.map((/** @type {[string, unknown]} */ [key, field]) => [key, unpack(field)]));
  if (!packed.error) return value;
  const error = Object.assign(new Error(), value);
  for (const [key, field] of Object.entries(unpack(packed.error))) {
    Object.defineProperty(error, key, { value: field, writable: true, configurable: true });
  }
  return error;
}

/** @returns {import('./report.js').Sink} */
function parentSink() {
  // Bound now, as a test may replace it.
  const write = process.stdout.write.bind(process.stdout);
  return { write: (event) => void write(`${MARK}${JSON.stringify(pack(event))}\n`), end() {} };
}

/**
 * @param {string} line One line of a test process's output, with its line end.
 * @returns {{ text: string, event?: TestEvent }}
 */
function parseLine(line) {
  const at = line.indexOf(MARK);
  if (at === -1) return { text: line };
  try {
    return { text: line.slice(0, at), event: unpack(JSON.parse(line.slice(at + MARK.length))) };
  } catch {
    // The process died in mid-line, or one of its own children wrote into it.
    return { text: line };
  }
}

module.exports = { PARENT_VARIABLE, isTestChild, parentSink, parseLine };
