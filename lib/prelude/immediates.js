'use strict';

// setImmediate and the check phase (S21 to S24).

const { agenda, HAS_IMMEDIATES, REF_IMMEDIATES } = require('./agenda.js');
const {
  checkpointIfNeeded, closingCheckpoint, makeUpSkippedCheckpoint,
} = require('./checkpoint.js');
const { getContext, setContext } = require('./context.js');
const { observer, Queue } = require('./observer.js');
const { validateFunction } = require('../base/validate.js');

const { apply } = Reflect;
/** @type {(callback: Function, receiver: unknown, argument?: unknown) => void} */
const call = Function.prototype.call.bind(Function.prototype.call);

const REFED = Symbol('refed');
const CONTEXT = Symbol('context');

// A cleared immediate keeps its place and is passed over.
const queue = {
  /** @type {Immediate[] | null} */
  waiting: null,
  /** @type {Immediate[] | null} The running batch. */
  batch: null,
  /** Where what is left of the batch starts. */
  position: 0,
  running: false,
};

class Immediate {
  /**
   * @param {Function} callback
   * @param {unknown[] | undefined} args
   */
  constructor(callback, args) {
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this[REFED] = true;
    this[CONTEXT] = getContext();
  }

  ref() {
    if (this[REFED] || this._destroyed) return this;
    this[REFED] = true;
    agenda.cells[REF_IMMEDIATES]++;
    if (observer.on) observer.referenced(this, true);
    return this;
  }

  unref() {
    release(this);
    if (observer.on) observer.referenced(this, false);
    return this;
  }

  hasRef() {
    return this[REFED];
  }

  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

/** @param {Immediate} immediate */
function release(immediate) {
  if (!immediate[REFED]) return;
  immediate[REFED] = false;
  agenda.cells[REF_IMMEDIATES]--;
}

/** @param {Immediate} immediate */
function retire(immediate) {
  release(immediate);
  immediate._destroyed = true;
  immediate._onImmediate = null;
  immediate._argv = immediate[CONTEXT] = undefined;
}

/**
 * @param {Function} callback
 * @param {...unknown} args
 */
function setImmediate(callback, ...args) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  const immediate = new Immediate(callback, args.length === 0 ? undefined : args);
  const { cells } = agenda;
  const { waiting } = queue;
  if (waiting === null) {
    queue.waiting = [immediate];
    cells[HAS_IMMEDIATES] = 1;
  } else {
    waiting[waiting.length] = immediate;
  }
  cells[REF_IMMEDIATES]++;
  if (observer.on) observer.scheduled(immediate, Queue.IMMEDIATE, 'setImmediate', callback, 0);
  return immediate;
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  retire(immediate);
  if (observer.on) observer.dropped(immediate);
}

function takeBatch() {
  queue.batch = queue.waiting;
  queue.position = 0;
  queue.waiting = null;
  agenda.cells[HAS_IMMEDIATES] = 0;
}

/** Whether the batch still has an immediate to run, now at its front. */
function advance() {
  const { batch } = queue;
  if (batch === null) return false;
  for (; queue.position < batch.length; queue.position++) {
    if (!batch[queue.position]._destroyed) return true;
  }
  queue.batch = null;
  return false;
}

/** @param {Immediate} immediate */
function run(immediate) {
  const callback = immediate._onImmediate;
  const args = immediate._argv;
  setContext(immediate[CONTEXT]);
  retire(immediate);
  if (observer.on) observer.entered(immediate);
  try {
    if (args === undefined) call(callback, immediate);
    else if (args.length === 1) call(callback, immediate, args[0]);
    else apply(callback, immediate, args);
  } finally {
    if (observer.on) {
      observer.left();
      observer.dropped(immediate);
    }
  }
}

function continueBatch() {
  while (advance()) {
    run(queue.batch[queue.position++]);
    if (!advance()) break;
    checkpointIfNeeded();
  }
  queue.running = false;
}

function runImmediates() {
  queue.running = true;
  makeUpSkippedCheckpoint();
  takeBatch();
  continueBatch();
  return closingCheckpoint();
}

/** If the thrower was the last of its batch, the next batch starts at once (S27). */
function resumeImmediates() {
  if (!queue.running) return false;
  if (!advance()) takeBatch();
  continueBatch();
  return closingCheckpoint();
}

/** Every waiting immediate, in order. */
function* allImmediates() {
  for (const immediate of [...queue.batch ?? [], ...queue.waiting ?? []]) {
    if (!immediate._destroyed) yield immediate;
  }
}

module.exports = {
  Immediate, setImmediate, clearImmediate, runImmediates, resumeImmediates, allImmediates,
};
