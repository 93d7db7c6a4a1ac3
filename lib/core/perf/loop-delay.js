'use strict';

// monitorEventLoopDelay. Neither way of sampling keeps the loop alive.

const { clearImmediate, setImmediate } = require('../../prelude/immediates.js');
const { MAX_DELAY, clearInterval, setInterval } = require('../../prelude/timers.js');
const { invalidThis } = require('../../base/errors.js');
const { validateBoolean, validateInteger, validateObject } = require('../../base/validate.js');
const { Histogram, Samples } = require('./histogram.js');

const { idleAndActive } = binding('loopState');
const { elapsedNs } = binding('scheduler');

/** @typedef {() => () => void} Sampler Starts sampling, and returns what stops it. */

/**
 * Records the time between the ticks of a timer.
 * @param {Samples} samples
 * @param {number} resolution
 */
function sampleByTimer(samples, resolution) {
  /** @type {number | undefined} */
  let last;
  const timer = setInterval(() => {
    const now = elapsedNs();
    if (last !== undefined) samples.record(now - last);
    last = now;
  }, Math.min(resolution, MAX_DELAY)).unref();
  return () => clearInterval(timer);
}

/**
 * Records how long the loop was awake in each iteration. An unref'd immediate runs in every check
 * phase, and does not keep poll from sleeping (S23).
 * @param {Samples} samples
 */
function sampleEachIteration(samples) {
  let [, last] = idleAndActive();
  let immediate = setImmediate(sample).unref();
  function sample() {
    const [, active] = idleAndActive();
    samples.record(Math.max(1, active - last));
    last = active;
    immediate = setImmediate(sample).unref();
  }
  return () => clearImmediate(immediate);
}

class ELDHistogram extends Histogram {
  #start;
  /** @type {(() => void) | undefined} */
  #stop;

  /**
   * @param {Samples} [samples]
   * @param {Sampler} [start]
   */
  constructor(samples = undefined, start = undefined) {
    super(samples);
    this.#start = start;
  }

  /** @param {unknown} value */
  static #check(value) {
    if (!(#start in Object(value))) throw invalidThis('ELDHistogram');
  }

  /** Returns whether it was disabled. */
  enable() {
    ELDHistogram.#check(this);
    if (this.#stop) return false;
    this.#stop = this.#start();
    return true;
  }

  /** Returns whether it was enabled. */
  disable() {
    ELDHistogram.#check(this);
    if (!this.#stop) return false;
    this.#stop();
    this.#stop = undefined;
    return true;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/** @param {{ resolution?: number, samplePerIteration?: boolean }} [options] */
function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { resolution = 10, samplePerIteration = false } = options;
  validateBoolean(samplePerIteration, 'options.samplePerIteration');
  validateInteger(resolution, 'options.resolution', 1);
  const samples = new Samples();
  return new ELDHistogram(samples, () => (
    samplePerIteration ? sampleEachIteration(samples) : sampleByTimer(samples, resolution)));
}

module.exports = { monitorEventLoopDelay };
