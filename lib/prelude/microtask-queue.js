'use strict';

// V8's microtask queue, and batches of callbacks that take one place in it. Nothing else is ever
// queued between two members of a batch, so they run just as if each had a place of its own.

const { getContext, setContext } = require('./context.js');
const { observer } = require('./observer.js');

const { runMicrotasks: drain, shareMicrotaskCounters } = binding('scheduler');

// Indexes of the low halves of MicrotaskCounters' fields.
const WAITING = 0;
const FINISHED = 8;

// A longer array would be copied out of the young generation as it grew.
const MAX_BATCH_SLOTS = 4096;

// A reaction to a settled promise joins the queue without a call into C++.
const enqueue = Promise.prototype.then.bind(Promise.resolve());

// Among a batch's callbacks, this comes before the async context of those that follow.
const NEW_CONTEXT = 0;

/** @typedef {{ tasks: any[] | null, lastContext: unknown }} Batch */

const queue = {
  counters: new Int32Array(0),
  /** @type {Batch | null} The newest batch, while more may join it. */
  open: null,
  /** What mark() gave just after that batch was queued. */
  openedAt: 0,
};

/** A snapshot cannot hold a view of C++ memory, so each process makes its own. */
function attachMicrotaskQueue() {
  queue.counters = new Int32Array(shareMicrotaskCounters());
}

function hasMicrotasks() {
  return queue.counters[WAITING] !== 0;
}

/** Grows by one for each microtask queued. A running one is in neither count. */
function mark() {
  return (queue.counters[FINISHED] + queue.counters[WAITING]) | 0;
}

/** For when marks stop being comparable: a drain starts, or a termination has emptied the queue. */
function closeBatch() {
  queue.open = null;
}

function runMicrotasks() {
  closeBatch();
  drain();
}

/**
 * @param {Batch} batch
 * @param {unknown} context Of its first callback.
 * @param {(error: unknown) => void} onError
 */
function runBatch(batch, context, onError) {
  for (let tasks; (tasks = batch.tasks) !== null;) {
    batch.tasks = null;
    for (let i = 0; i < tasks.length; i++) {
      if (typeof tasks[i] === 'number') {
        context = tasks[++i];
        continue;
      }
      const callback = observer.on ? observer.redeem(tasks[i]) : tasks[i];
      setContext(context);
      try {
        callback();
      } catch (error) {
        onError(error);
      }
      if (observer.on) observer.left();
    }
  }
  if (queue.open === batch) closeBatch();
}

/**
 * @param {() => void} callback
 * @param {(error: unknown) => void} onError The same for every call.
 */
function addMicrotask(callback, onError) {
  const { open } = queue;
  const context = getContext();
  if (open === null || mark() !== queue.openedAt) {
    openBatch(callback, context, onError);
  } else if (open.tasks === null && context === open.lastContext) {
    // An empty array would grow room for 17, and a chain needs one.
    open.tasks = [callback];
  } else {
    const tasks = open.tasks ??= [];
    if (context !== open.lastContext) {
      tasks[tasks.length] = NEW_CONTEXT;
      tasks[tasks.length] = open.lastContext = context;
    }
    tasks[tasks.length] = callback;
    if (tasks.length >= MAX_BATCH_SLOTS) closeBatch();
  }
}

/**
 * @param {() => void} callback
 * @param {unknown} context
 * @param {(error: unknown) => void} onError
 */
function openBatch(callback, context, onError) {
  const batch = { tasks: [callback], lastContext: context };
  enqueue(() => runBatch(batch, context, onError));
  queue.open = batch;
  queue.openedAt = mark();
}

module.exports = { addMicrotask, attachMicrotaskQueue, closeBatch, hasMicrotasks, runMicrotasks };
