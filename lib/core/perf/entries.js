'use strict';

// The kinds of entry on the performance timeline.

const { now } = require('../../prelude/clock.js');
const {
  codedError, illegalConstructor, invalidArgValue, invalidThis, missingArgs,
} = require('../../base/errors.js');
const { validateNumber, validateObject } = require('../../base/validate.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');
const { structuredClone } = require('../web/structured-clone.js');

/** What gyre's own code passes first to the constructors that scripts may not call. */
const CONSTRUCTING = Symbol('constructing');
const kFields = Symbol('fields');

/** The properties of `performance.nodeTiming` that count as marks. */
const MILESTONES = [
  'nodeStart', 'v8Start', 'bootstrapComplete', 'environment', 'loopStart', 'loopExit',
];

/**
 * @typedef {{ name: string, entryType: string, startTime: number, duration: number }
 *   & Record<string, unknown>} Fields
 */

/**
 * @param {any} entry
 * @returns {Fields}
 */
function fieldsOf(entry) {
  if (entry?.[kFields] === undefined) throw invalidThis('PerformanceEntry');
  return entry[kFields];
}

/**
 * @param {Function} Class
 * @param {string[]} names
 */
function exposeFields(Class, names) {
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      configurable: true,
      get() {
        return fieldsOf(this)[name];
      },
    });
  }
  exposeInterface(Class);
}

/** @param {number} time */
function checkTimestamp(time) {
  if (time >= 0 || Number.isNaN(time)) return time;
  const message = `${time} is not a valid timestamp`;
  throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', message);
}

/** @param {string} name */
function toMarkName(name) {
  const text = `${name}`;
  if (MILESTONES.includes(text)) throw invalidArgValue('name', text);
  return text;
}

class PerformanceEntry {
  /**
   * @param {symbol} [key]
   * @param {Fields} [fields]
   */
  constructor(key = undefined, fields = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    Object.defineProperty(this, kFields, { value: fields });
  }

  get name() { return fieldsOf(this).name; }
  get entryType() { return fieldsOf(this).entryType; }
  get startTime() { return fieldsOf(this).startTime; }
  get duration() { return fieldsOf(this).duration; }

  /** @returns {Record<string, unknown>} */
  toJSON() {
    return { ...fieldsOf(this) };
  }
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} name
   * @param {{ startTime?: number, detail?: unknown } | null} [options]
   */
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    const text = toMarkName(name);
    validateObject(options ?? {}, 'options');
    const startTime = options?.startTime ?? now();
    validateNumber(startTime, 'startTime');
    super(CONSTRUCTING, {
      name: text,
      entryType: 'mark',
      startTime: checkTimestamp(startTime),
      duration: 0,
      detail: structuredClone(options?.detail ?? null),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/** What Node adds to the web's kinds: functions, collections and network operations. */
class PerformanceNodeEntry extends PerformanceEntry {}

exposeInterface(PerformanceEntry);
for (const Class of [PerformanceMark, PerformanceMeasure, PerformanceNodeEntry]) {
  exposeFields(Class, ['detail']);
}
printAs(PerformanceEntry, (entry) => entry.toJSON());

module.exports = {
  CONSTRUCTING, MILESTONES, PerformanceEntry, PerformanceMark, PerformanceMeasure,
  PerformanceNodeEntry, checkTimestamp, exposeFields, toMarkName,
};
