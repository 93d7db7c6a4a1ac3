'use strict';

// What waits where, at any point in the trace.

/** @type {Record<string, string>} Each kind's queue, which also gives it its colour. */
const QUEUE_OF = {
  'script': 'script', 'runtime': 'script', 'tick': 'ticks', 'microtask': 'microtasks',
  'promise': 'microtasks', 'await': 'microtasks', 'timer': 'timers', 'I/O': 'poll',
  'pending': 'pending', 'immediate': 'check', 'close': 'close',
};

/** @param {{ kind: string }} callback */
const queueOf = (callback) => QUEUE_OF[callback.kind];

/**
 * A handler is in no queue until its promise settles.
 * @param {Wait} wait
 */
function waitsForPromise(wait) {
  return wait.kind === 'promise' && wait.runs[0]?.queued !== wait.scheduled;
}

class Queues {
  /** @type {Record<string, Stay[]>} Each in the order that it is served. */
  #stays = {
    ticks: [], microtasks: [], promises: [], timers: [], poll: [], check: [], close: [],
  };

  /** @type {Record<string, Float64Array>} Each stay's ends again, for a quick scan. */
  #ends = {};

  /** @param {Trace} trace */
  constructor(trace) {
    for (const wait of trace.waits) this.#add(wait);
    for (const stays of Object.values(this.#stays)) stays.sort((a, b) => a.from - b.from);
    this.#stays.timers.sort((a, b) => a.due - b.due);
    // Handles close newest first.
    this.#stays.close.reverse();
    for (const [queue, stays] of Object.entries(this.#stays)) {
      this.#ends[queue] = new Float64Array(stays.flatMap(({ from, to }) => [from, to]));
    }
  }

  /** @param {Wait} wait */
  #add(wait) {
    let { order: from, time: since } = wait.scheduled;
    /** @type {(queue: string, to: number, run?: Run) => void} */
    const stay = (queue, to, run) => {
      this.#stays[queue].push({ wait, from, to, due: since + wait.delay * 1000, run });
      from = to;
    };
    if (waitsForPromise(wait)) {
      stay('promises', wait.runs[0]?.queued.order ?? Infinity, wait.runs[0]);
      if (wait.runs.length === 0) return;
    }
    for (const run of wait.runs) {
      stay(queueOf(wait), run.order, run);
      from = run.endOrder;
      since = run.start;
    }
    if (wait.repeats || wait.runs.length === 0) stay(queueOf(wait), wait.gone?.order ?? Infinity);
  }

  /**
   * @param {string} queue
   * @param {number} order
   * @param {number} most How many to list.
   */
  at(queue, order, most) {
    const first = [];
    let count = 0;
    const ends = this.#ends[queue];
    for (let i = 0; i < ends.length; i += 2) {
      if (ends[i] > order || ends[i + 1] <= order) continue;
      if (count++ < most) first.push(this.#stays[queue][i / 2]);
    }
    return { first, count };
  }
}

module.exports = { Queues, queueOf, waitsForPromise };
