'use strict';

// Marks and measures.

const { now } = require('../../prelude/clock.js');
const { codedError } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');
const { structuredClone } = require('../web/structured-clone.js');
const { clearEntries, keep } = require('./buffers.js');
const {
  CONSTRUCTING, MILESTONES, PerformanceMark, PerformanceMeasure, checkTimestamp, toMarkName,
} = require('./entries.js');
const { publish } = require('./observer.js');

/** @type {Map<string, number>} The time of the latest mark of each name. */
const markTimes = new Map();

/** @param {any} entry */
function record(entry) {
  publish(entry);
  keep(entry);
  return entry;
}

/**
 * @param {string} name
 * @param {object} [options]
 */
function mark(name, options) {
  const entry = record(new PerformanceMark(name, options));
  markTimes.set(entry.name, entry.startTime);
  return entry;
}

/** @param {string} [name] */
function clearMarks(name) {
  const text = name === undefined ? undefined : toMarkName(name);
  if (text === undefined) markTimes.clear();
  else markTimes.delete(text);
  clearEntries('mark', text);
}

/**
 * @param {unknown} point A time or the name of a mark.
 * @returns {number | undefined}
 */
function timeOf(point) {
  if (point === undefined) return undefined;
  if (typeof point === 'number') return checkTimestamp(point);
  const name = `${point}`;
  if (MILESTONES.includes(name)) return Reflect.get(require('./node-timing.js').nodeTiming, name);
  if (markTimes.has(name)) return markTimes.get(name);
  const { DOMException } = require('../web/dom-exception.js');
  throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
}

/** @param {string} message */
function invalidOptions(message) {
  return codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);
}

/**
 * @param {any} startOrOptions
 * @param {unknown} endMark
 * @returns {[start: number, end: number]}
 */
function spanOf(startOrOptions, endMark) {
  const { start, end, duration } = typeof startOrOptions === 'object' ? startOrOptions ?? {} : {};
  if (start === undefined && end === undefined) {
    const to = timeOf(endMark) ?? now();
    return [(typeof startOrOptions === 'string' && timeOf(startOrOptions)) || 0, to];
  }
  if (endMark !== undefined) throw invalidOptions('endMark must not be specified');
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalidOptions(
      'Must not have options.start, options.end, and options.duration specified');
  }
  const [from, length] = [timeOf(start), timeOf(duration)];
  const to = timeOf(end) ?? (from === undefined || length === undefined ? now() : from + length);
  return [from ?? (length === undefined ? 0 : to - length), to];
}

/**
 * @param {string} name
 * @param {any} [startOrOptions]
 * @param {unknown} [endMark]
 */
function measure(name, startOrOptions, endMark) {
  validateString(name, 'name');
  const [startTime, end] = spanOf(startOrOptions, endMark);
  const detail = structuredClone(startOrOptions?.detail ?? null);
  return record(new PerformanceMeasure(CONSTRUCTING, {
    name, entryType: 'measure', startTime, duration: end - startTime, detail,
  }));
}

module.exports = { clearMarks, mark, measure };
