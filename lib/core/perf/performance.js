'use strict';

// The `performance` object. Most scripts want only the clock, so the timeline loads when used.

const clock = require('../../prelude/clock.js');
const { illegalConstructor, invalidThis, missingArgs } = require('../../base/errors.js');
const { defineLazy } = require('../../base/lazy.js');
const { Event, EventTarget, defineEventHandler } = require('../web/event-target.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');

const CONSTRUCTING = Symbol('constructing');
const kBrand = Symbol('performance');

const buffers = () => require('./buffers.js');
const userTiming = () => require('./user-timing.js');

/** @param {unknown} value */
function optionalText(value) {
  return value === undefined ? undefined : `${value}`;
}

/** @param {any} value */
function checkThis(value) {
  if (value?.[kBrand] !== true) throw invalidThis('Performance');
}

class Performance extends EventTarget {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    super();
    this[kBrand] = true;
  }

  now() {
    checkThis(this);
    return clock.now();
  }

  get timeOrigin() {
    checkThis(this);
    return clock.timeOrigin();
  }

  /**
   * @param {string} name
   * @param {object} [options]
   */
  mark(name, options = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw missingArgs('name');
    return userTiming().mark(name, options);
  }

  /**
   * @param {string} name
   * @param {string | object} [startOrOptions]
   * @param {string} [endMark]
   */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw missingArgs('name');
    return userTiming().measure(name, startOrOptions, endMark);
  }

  /** @param {string} [name] */
  clearMarks(name = undefined) {
    checkThis(this);
    userTiming().clearMarks(name);
  }

  /** @param {string} [name] */
  clearMeasures(name = undefined) {
    checkThis(this);
    buffers().clearEntries('measure', optionalText(name));
  }

  /** @param {string} [name] */
  clearResourceTimings(name = undefined) {
    checkThis(this);
    buffers().clearEntries('resource', optionalText(name));
  }

  /** @param {number} maxSize */
  setResourceTimingBufferSize(maxSize) {
    checkThis(this);
    if (arguments.length === 0) throw missingArgs('maxSize');
    buffers().setResourceLimit(maxSize >>> 0);
  }

  getEntries() {
    checkThis(this);
    return buffers().findEntries();
  }

  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw missingArgs('name');
    return buffers().findEntries(`${name}`, optionalText(type));
  }

  /** @param {string} type */
  getEntriesByType(type) {
    checkThis(this);
    if (arguments.length === 0) throw missingArgs('type');
    return buffers().findEntries(undefined, `${type}`);
  }

  /** @this {any} */
  toJSON() {
    checkThis(this);
    const { nodeTiming, timeOrigin } = this;
    return { nodeTiming, timeOrigin, eventLoopUtilization: this.eventLoopUtilization() };
  }
}

const performance = new Performance(CONSTRUCTING);

/**
 * Works without a receiver, because undici calls it so.
 * @param {Record<string, any>} timing
 * @param {string} url
 * @param {...unknown} rest
 */
function markResourceTiming(timing, url, ...rest) {
  const [initiatorType, , cacheMode, body, status, deliveryType = ''] = rest;
  const entry = require('./resource-timing.js')
    .resourceEntry(url, timing, { initiatorType, cacheMode, body, status, deliveryType });
  require('./observer.js').publish(entry);
  buffers().keepResource(entry,
    () => performance.dispatchEvent(new Event('resourcetimingbufferfull')));
  return entry;
}

const { prototype } = Performance;
exposeInterface(Performance);
defineEventHandler(prototype, 'resourcetimingbufferfull');
defineLazy(prototype, 'eventLoopUtilization',
  () => require('./loop-utilization.js').eventLoopUtilization, false);
defineLazy(prototype, 'markResourceTiming', () => markResourceTiming, false);
defineLazy(prototype, 'nodeTiming', () => require('./node-timing.js').nodeTiming, false);
defineLazy(prototype, 'timerify', () => require('./timerify.js').timerify, false);
printAs(Performance, ({ nodeTiming, timeOrigin }) => ({ nodeTiming, timeOrigin }));

module.exports = { Performance, performance };
