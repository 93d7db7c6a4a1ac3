'use strict';

// Covers the parts of the language that reach past the simulated world.

const { reporters } = require('../../prelude/reporters.js');

const native = binding('explore');

/** Later ones are no choice points, since each costs a reading of the stack. */
const MOST_PREEMPTED_ACCESSES = 500;
/** So many accesses may be a loop that waits for another thread. */
const ACCESSES_PER_TURN = 64;

/** @typedef {Int32Array<SharedArrayBuffer>} Cells */

/** @param {Cells} cells @param {number} index */
function offsetOf(cells, index) {
  return (Math.trunc(index) || 0) * cells.BYTES_PER_ELEMENT;
}

/** V8's own functions still check the arguments. */
function wrapWaits() {
  const { wait, waitAsync, notify } = Atomics;
  Object.assign(Atomics, {
    /** @param {Cells} cells @param {number} index @param {number} value @param {number} timeout */
    wait(cells, index, value, timeout) {
      if (wait(cells, index, value, 0) === 'not-equal') return 'not-equal';
      const ms = Number.isNaN(Number(timeout)) ? Infinity : Number(timeout);
      return ms > 0 && native.waitOn(cells, offsetOf(cells, index), ms) ? 'ok' : 'timed-out';
    },
    /** @param {Cells} cells @param {number} index @param {number} value @param {number} timeout */
    waitAsync(cells, index, value, timeout) {
      const result = waitAsync(cells, index, value, timeout);
      if (result.async) native.wakeForEngineTasks();
      return result;
    },
    /** @param {Cells} cells @param {number} index @param {number | undefined} count */
    notify(cells, index, count) {
      const woken = notify(cells, index, count);
      const left = count === undefined ? Infinity : Math.trunc(count) - woken;
      return woken + native.notify(cells, offsetOf(cells, index), left);
    },
  });
}

/** Only one thread runs at a time, so the others must be let in between accesses. */
function wrapAccesses() {
  let accesses = 0;
  for (const name of /** @type {const} */ (['load', 'store', 'exchange', 'compareExchange'])) {
    const access = Atomics[name];
    const { [name]: wrapped } = {
      /** @param {...unknown} values */
      [name](...values) {
        if (++accesses <= MOST_PREEMPTED_ACCESSES) native.preempt(`Atomics.${name}`);
        if (accesses % ACCESSES_PER_TURN === 0) native.yieldTurn();
        return Reflect.apply(access, Atomics, values);
      },
    };
    Reflect.set(Atomics, name, Object.defineProperty(wrapped, 'length', { value: access.length }));
  }
}

function wrapWeakness() {
  const { deref } = WeakRef.prototype;
  const { register } = FinalizationRegistry.prototype;
  Object.assign(WeakRef.prototype, {
    deref() {
      native.noteUse('the collection of a WeakRef');
      native.beforeDeref();
      return deref.call(this);
    },
  });
  Object.assign(FinalizationRegistry.prototype, {
    /** @param {object} target @param {unknown} held @param {...object} token */
    register(target, held, ...token) {
      native.noteUse('when finalizers run');
      native.noteFinalizer();
      return register.call(this, target, held, ...token);
    },
  });
}

function wrapBuiltIns() {
  wrapWaits();
  wrapAccesses();
  wrapWeakness();
}

/** It stays real, since others use it to send signals and to keep their files apart. */
function watchProcessId() {
  let pid = binding('process').pid();
  Object.defineProperty(process, 'pid', {
    get() {
      native.noteUse('process.pid');
      return pid;
    },
    set(value) {
      pid = value;
    },
  });
}

/** Tells the search whether other random numbers could matter, and of unhandled rejections. */
function watchForSearch() {
  let hasDrawn = false;
  /** @param {object} owner @param {string} name */
  function watch(owner, name) {
    const draw = Reflect.get(owner, name);
    Object.assign(owner, {
      /** @param {...unknown} values */
      [name](...values) {
        if (!hasDrawn) native.record('draw');
        hasDrawn = true;
        return draw(...values);
      },
    });
  }
  watch(Math, 'random');
  watch(binding('crypto'), 'fillRandom');
  // A new context has a Math.random of its own.
  watch(binding('contexts'), 'create');
  const load = reporters.rejections;
  reporters.rejections = () => ({
    ...load(),
    reportUnhandled(rejection) {
      // An assertion in an async function is only carried by its rejection.
      const isCheck = Object(rejection.reason).name === 'AssertionError';
      if (!isCheck) native.record('unhandled');
      load().reportUnhandled(rejection);
    },
  });
}

/** Otherwise two threads, or two of Jest's test files, would draw the same numbers. */
function seedEachContext() {
  Math.random();
  native.seedNextContext();
  const contexts = binding('contexts');
  const { create } = contexts;
  contexts.create = (...settings) => {
    native.seedNextContext();
    return create(...settings);
  };
}

module.exports = { seedEachContext, watchForSearch, watchProcessId, wrapBuiltIns };
