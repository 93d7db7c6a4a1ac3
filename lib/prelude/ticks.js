'use strict';

// process.nextTick. A tick is four slots of a chunk, so queueing one allocates nothing.

const { getContext, setContext } = require('./context.js');
const { observer, Queue } = require('./observer.js');
const { validateFunction } = require('../base/validate.js');

const { apply } = Reflect;

// Callback, context, argument count, and the one argument or an array of several.
const SLOTS_PER_TICK = 4;
const CHUNK_SLOTS = 1024 * SLOTS_PER_TICK;
// Copied by a captured method: a script may have replaced those of Array.
const blankSlots = Array.prototype.toSpliced.bind(Array.from({ length: CHUNK_SLOTS }));

class Chunk {
  /** @type {any[]} */
  slots = blankSlots();
  /** @type {Chunk | null} */
  next = null;
}

const first = new Chunk();
const queue = {
  size: 0,
  reading: first,
  readAt: 0,
  writing: first,
  writeAt: 0,
  /** @type {Chunk | null} */
  spare: null,
};

function addChunk() {
  const chunk = queue.spare ?? new Chunk();
  queue.spare = null;
  queue.writing = queue.writing.next = chunk;
  queue.writeAt = 0;
}

function dropChunk() {
  const spent = queue.spare = queue.reading;
  queue.reading = spent.next;
  queue.readAt = 0;
  spent.next = null;
}

/**
 * @param {Function} callback
 * @param {...unknown} args
 */
function nextTick(callback, ...args) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  if (observer.on) callback = observer.ticket(Queue.TICK, 'process.nextTick', callback);
  if (queue.writeAt === CHUNK_SLOTS) addChunk();
  const { slots } = queue.writing;
  const at = queue.writeAt;
  slots[at] = callback;
  slots[at + 1] = getContext();
  slots[at + 2] = args.length;
  if (args.length === 1) slots[at + 3] = args[0];
  else if (args.length > 1) slots[at + 3] = args;
  queue.writeAt = at + SLOTS_PER_TICK;
  queue.size++;
}

function pendingTicks() {
  return queue.size;
}

/** Empties the queue, additions included. After an exception, the rest stay queued (S28). */
function runTicks() {
  while (queue.size > 0) {
    if (queue.readAt === CHUNK_SLOTS) dropChunk();
    const { slots } = queue.reading;
    const at = queue.readAt;
    const callback = observer.on ? observer.redeem(slots[at]) : slots[at];
    const count = slots[at + 2];
    const argument = slots[at + 3];
    setContext(slots[at + 1]);
    slots[at] = slots[at + 1] = slots[at + 3] = undefined;
    queue.readAt = at + SLOTS_PER_TICK;
    queue.size--;
    if (count === 0) callback();
    else if (count === 1) callback(argument);
    else apply(callback, undefined, argument);
    if (observer.on) observer.left();
  }
}

/**
 * Makes some of the queued ticks do nothing.
 * @param {(callback: Function) => boolean} isUnwanted
 */
function cancelTicks(isUnwanted) {
  for (let chunk = queue.reading; chunk !== null; chunk = /** @type {Chunk} */ (chunk.next)) {
    for (let at = 0; at < CHUNK_SLOTS; at += SLOTS_PER_TICK) {
      const queued = chunk.slots[at];
      if (queued === undefined || !isUnwanted(observer.on ? queued.callback : queued)) continue;
      chunk.slots[at] = observer.on ? { ...queued, callback() {} } : () => {};
    }
  }
}

module.exports = { cancelTicks, nextTick, pendingTicks, runTicks };
