'use strict';

// setTimeout, setInterval and the timers pass (S11 to S19). Packages read the underscored fields
// of a Timeout, so those keep the names that they have in Node.

const { agenda, REF_TIMERS, TIMER_WAKE } = require('./agenda.js');
const { checkpointIfNeeded, closingCheckpoint } = require('./checkpoint.js');
const { getContext, setContext } = require('./context.js');
const { observer, Queue } = require('./observer.js');
const { reporters } = require('./reporters.js');
const { append, discardIfEmpty, earliestList, requeue, unlink } = require('./timer-lists.js');
const { validateFunction } = require('../base/validate.js');

const { loopTime } = binding('scheduler');
const { apply } = Reflect;

const MAX_DELAY = 2 ** 31 - 1;
const CLEARED = -1;
const REFED = Symbol('refed');
const CONTEXT = Symbol('context');
const ID = Symbol('id');

/** @type {Record<number | string, Timeout>} The waiting timers whose ids a script has asked for. */
const byId = /** @type {any} */ ({ __proto__: null });
let lastId = 0;

const pass = { running: false, start: 0, lastClockReading: 0 };

function readClock() {
  return pass.lastClockReading = loopTime();
}

/** @param {any} delay */
function toDuration(delay) {
  if (delay === undefined) return 1;
  const milliseconds = delay * 1;
  if (milliseconds >= 1 && milliseconds <= MAX_DELAY) return milliseconds | 0;
  if (!(milliseconds >= 0 && milliseconds < 1)) {
    reporters.delays().warnOfDelay(milliseconds);
  }
  return 1;
}

class Timeout {
  /**
   * @param {Function} callback
   * @param {number} duration
   * @param {unknown[] | undefined} args
   * @param {boolean} repeats
   */
  constructor(callback, duration, args, repeats) {
    this._idleTimeout = duration;
    /** @type {object | null} */
    this._idlePrev = null;
    /** @type {object | null} */
    this._idleNext = null;
    this._idleStart = 0;
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? duration : null;
    this._destroyed = false;
    this[REFED] = true;
    this[CONTEXT] = getContext();
  }

  /** @this {Timeout & { [ID]?: number }} */
  refresh() {
    // One that was cleared after it fired waits again, with nothing to call (S17).
    if (this._idleTimeout === CLEARED) return this;
    if (this._destroyed) {
      this._destroyed = false;
      this[CONTEXT] = getContext();
      if (this[REFED]) agenda.cells[REF_TIMERS]++;
      // The new id clears nothing (S18).
      if (this[ID] !== undefined) this[ID] = ++lastId;
    }
    arm(this, readClock());
    if (observer.on) announce(this, 'timeout.refresh');
    return this;
  }

  unref() {
    if (this[REFED] && !this._destroyed) agenda.cells[REF_TIMERS]--;
    this[REFED] = false;
    if (observer.on) observer.referenced(this, false);
    return this;
  }

  ref() {
    if (!this[REFED] && !this._destroyed) agenda.cells[REF_TIMERS]++;
    this[REFED] = true;
    if (observer.on) observer.referenced(this, true);
    return this;
  }

  hasRef() {
    return this[REFED];
  }

  close() {
    clearTimeout(this);
    return this;
  }

  /** @this {Timeout & { [ID]?: number }} */
  [Symbol.toPrimitive]() {
    if (this[ID] === undefined) byId[this[ID] = ++lastId] = this;
    return this[ID];
  }

  [Symbol.dispose]() {
    clearTimeout(this);
  }

  /**
   * Printing the neighbours in full would print every timer of the list.
   * @param {number} depth
   * @param {object} options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return inspect(this, { ...options, depth: 0, customInspect: false });
  }
}

/**
 * @param {Timeout} timer
 * @param {string} operation
 */
function announce(timer, operation) {
  const callback = timer._onTimeout || function cleared() {};
  observer.scheduled(timer, Queue.TIMER, operation, callback, timer._idleTimeout);
  if (!timer[REFED]) observer.referenced(timer, false);
}

/**
 * @param {Timeout} timer
 * @param {number} start
 */
function arm(timer, start) {
  const duration = timer._idleTimeout;
  unlink(timer);
  timer._idleStart = start;
  append(timer, duration, start);
  const { cells } = agenda;
  if (start + duration < cells[TIMER_WAKE]) cells[TIMER_WAKE] = start + duration;
}

/** @param {Timeout & { [ID]?: number }} timer One that will not fire again unless refreshed. */
function retire(timer) {
  timer._destroyed = true;
  timer[CONTEXT] = undefined;
  if (timer[REFED]) agenda.cells[REF_TIMERS]--;
  if (lastId > 0 && ID in timer) delete byId[timer[ID]];
  if (observer.on) observer.dropped(timer);
}

/**
 * @param {Function} callback
 * @param {unknown} delay
 * @param {unknown[] | undefined} args
 * @param {boolean} repeats
 */
function startTimer(callback, delay, args, repeats) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  const timer = new Timeout(callback, toDuration(delay), args, repeats);
  arm(timer, readClock());
  agenda.cells[REF_TIMERS]++;
  if (observer.on) announce(timer, repeats ? 'setInterval' : 'setTimeout');
  return timer;
}

/**
 * @param {Function} callback
 * @param {number} [delay]
 * @param {...unknown} args
 */
function setTimeout(callback, delay, ...args) {
  return startTimer(callback, delay, args.length === 0 ? undefined : args, false);
}

/**
 * @param {Function} callback
 * @param {number} [delay]
 * @param {...unknown} args
 */
function setInterval(callback, delay, ...args) {
  return startTimer(callback, delay, args.length === 0 ? undefined : args, true);
}

/** @param {unknown} timer A timer or its id. Anything else is ignored. */
function clearTimeout(timer) {
  const isId = typeof timer === 'number' || typeof timer === 'string';
  if (isId) timer = byId[/** @type {number | string} */ (timer)];
  if (!(timer instanceof Timeout) || !(isId || timer._onTimeout)) return;
  timer._onTimeout = null;
  if (timer._destroyed) return;
  const hadNeighbours = timer._idlePrev !== timer._idleNext;
  unlink(timer);
  if (!hadNeighbours && timer[REFED]) discardIfEmpty(timer._idleTimeout);
  timer._idleTimeout = CLEARED;
  retire(timer);
}

/** @param {unknown} timer */
function clearInterval(timer) {
  clearTimeout(timer);
}

/** @param {Timeout} timer */
function fire(timer) {
  unlink(timer);
  const start = timer._repeat === null ? 0 : readClock();
  setContext(timer[CONTEXT]);
  if (observer.on) observer.entered(timer);
  try {
    if (timer._timerArgs === undefined) timer._onTimeout?.();
    else if (timer._onTimeout) apply(timer._onTimeout, timer, timer._timerArgs);
  } finally {
    if (observer.on) observer.left();
    if (timer._repeat !== null && timer._onTimeout && timer._idleTimeout !== CLEARED) {
      arm(timer, start);
    } else if (timer._idleNext === null && !timer._destroyed) {
      retire(timer);
    }
  }
}

/**
 * Runs all of a list's due timers (S15). Each one's checkpoint is put off until another is about
 * to run, which is why an exception skips it (S27).
 * @param {NonNullable<ReturnType<typeof earliestList>>} list
 */
function runList(list) {
  for (let first = true; list._idleNext !== list; first = false) {
    const timer = list._idleNext;
    const deadline = timer._idleStart + list.duration;
    if (deadline > pass.start) {
      requeue(list, deadline);
      return;
    }
    if (!first) checkpointIfNeeded();
    // Found due, it runs even if that checkpoint refreshed it. Only clearing stops it (S18).
    if (!timer._destroyed) fire(timer);
  }
  if (list.position !== -1) discardIfEmpty(list.duration);
}

function continuePass() {
  let list = earliestList();
  for (let first = true; list !== null && list.deadline <= pass.start; first = false) {
    if (!first) checkpointIfNeeded();
    runList(list);
    list = earliestList();
  }
  pass.running = false;
  const soonest = pass.lastClockReading + 1;
  agenda.cells[TIMER_WAKE] =
    list === null ? Infinity : list.deadline > soonest ? list.deadline : soonest;
  return closingCheckpoint();
}

/** @param {number} now */
function runTimers(now) {
  pass.running = true;
  pass.start = pass.lastClockReading = now;
  return continuePass();
}

function resumeTimers() {
  return pass.running && continuePass();
}

module.exports = {
  MAX_DELAY, Timeout, setTimeout, setInterval, clearTimeout, clearInterval, runTimers, resumeTimers,
};
