'use strict';

// The `performance` object. Most scripts want only the clock, so the timeline loads when used.

const clock = require('../../prelude/clock.js');
const { illegalConstructor, invalidThis } = require('../errors.js');
const { EventTarget } = require('../web/event-target.js');
const { exposeInterface } = require('../web/interfaces.js');

const CONSTRUCTING = Symbol('constructing');
const kBrand = Symbol('performance');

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
}

exposeInterface(Performance);

module.exports = { Performance, performance: new Performance(CONSTRUCTING) };
