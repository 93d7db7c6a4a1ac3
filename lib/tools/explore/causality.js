'use strict';

// The happens-before order of a run. An event follows the callback that asked for it, the one that
// sent what it receives, and its own task's earlier events. Callbacks share a heap, so nothing else
// is known: the journal cannot tell a result that is awaited with others from one that is dropped.

/** Background work, such as an interval, may never leave a quiet moment to end a stretch. */
const LONGEST_STRETCH = 128;

/** @param {Explore.Task} task Whether it is the test runner's own work. */
function isMachinery(task) {
  return task.own === 0;
}

/** What follows from one task, or from one actor. It must be shown the events in their order. */
class Offspring {
  /** @type {Set<Explore.Task | undefined>} */
  #tasks;
  /** @type {Set<number>} */
  #callbacks = new Set();
  #actor;

  /** @param {{ task?: Explore.Task, actor?: number }} root */
  constructor({ task, actor }) {
    this.#tasks = new Set([task]);
    this.#actor = actor;
  }

  /** @param {Explore.Task} task */
  hasTask(task) {
    return this.#tasks.has(task) || this.#callbacks.has(task.parent) ||
      (this.#actor !== undefined && task.actor === this.#actor);
  }

  /** @param {Explore.Event} event Returns whether it is one of them. */
  takes(event) {
    if (!this.hasTask(event.task) && !this.#callbacks.has(event.sender)) return false;
    this.#tasks.add(event.task);
    if (event.key !== undefined) this.#callbacks.add(event.key);
    return true;
  }
}

/**
 * Divides a run where all earlier work has finished before later work starts, as between tests.
 * Deviations in different stretches seldom meet, so one run can try one in each.
 */
class Stretches {
  /** @type {number[]} By event. */
  #numbers = [];
  /** @type {Set<number>} */
  #gates = new Set();
  #events;

  /** @param {Explore.Journal} run */
  constructor({ events }) {
    this.#events = events;
    /** @type {Map<number | Explore.Task, number>} The latest event of each key and task. */
    const indexes = new Map();
    const latestCauses = events.map(({ key, task, sender }, index) => {
      const causes = [task.parent, sender, task].map((cause) => indexes.get(cause) ?? -1);
      // The runner only passes on what caused its own work.
      const stands = isMachinery(task) ? Math.max(...causes) : index;
      indexes.set(task, stands);
      if (key !== undefined) indexes.set(key, stands);
      return isMachinery(task) ? Infinity : Math.max(...causes);
    });
    for (let index = events.length - 1, earliest = Infinity; index >= 0; index--) {
      if (earliest >= index && events[index].key !== undefined) this.#gates.add(index);
      earliest = Math.min(earliest, latestCauses[index]);
    }
    let number = 0;
    let length = 0;
    for (const [index, { task }] of events.entries()) {
      this.#numbers.push(number);
      if (isMachinery(task)) continue;
      if (++length < LONGEST_STRETCH && !this.#gates.has(index)) continue;
      number++;
      length = 0;
    }
    this.#numbers.push(number);
  }

  /** @param {number} index Of an event. Whether all the later ones follow from it. */
  isGate(index) {
    return this.#gates.has(index);
  }

  /** @param {number} index Of an event, or just past the last. */
  at(index) {
    return this.#numbers[index];
  }

  /** @param {number} time The stretch of the last event by then. */
  atTime(time) {
    return this.#numbers[Math.max(0, indexAfter(this.#events, time) - 1)];
  }
}

/**
 * @param {{ time: number }[]} entries In order of time.
 * @param {number} time
 */
function indexAfter(entries, time) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].time > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * What happened while a point held its subject back.
 * @param {Explore.Journal} run
 * @param {Explore.Point} point
 * @param {number} [delay]
 */
function eventsDuring({ events }, point, delay = point.delay) {
  return events.slice(point.next, indexAfter(events, point.time + delay - 1))
    .filter(({ task }) => !isMachinery(task));
}

module.exports = { Offspring, Stretches, eventsDuring, indexAfter, isMachinery };
