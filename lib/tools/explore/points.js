'use strict';

// The kinds of choice point, which src/explore/director.h lists too, and what a point acts on.

const { Offspring } = require('./causality.js');

/**
 * @typedef {object} Kind
 * @property {'hold' | 'pause' | 'stall' | 'tick' | 'switch'} acts A hold keeps one event back, a
 *   pause one actor while the others go on, and a stall the main thread while its work lands. A
 *   tick waits for the next millisecond. A switch takes no time.
 * @property {number} rank Lower ranks are tried first.
 * @property {(subject: string, time: string) => string} words They follow "It happens when".
 */

/**
 * What happens off the main thread varies on any machine, and so ranks first. The main thread
 * pauses only on a busy one.
 * @type {Record<string, Kind>}
 */
const KINDS = {
  'completion': { acts: 'hold', rank: 1, words: (it, time) => `${it} reports back ${time} late` },
  'arrival': {
    acts: 'hold',
    rank: 1,
    words: (it, time) => (it.startsWith('reply')
      ? `the service's ${it} comes ${time} late`
      : `the process behind ${it} is ${time} late`),
  },
  'effect': { acts: 'hold', rank: 2, words: (it, time) => `${it} starts ${time} late` },
  'half-done': {
    acts: 'hold', rank: 3, words: (it, time) => `${it} pauses for ${time} once the file is open`,
  },
  'transit': {
    acts: 'hold', rank: 2, words: (it, time) => `data for ${it} takes ${time} to arrive`,
  },
  'start': {
    acts: 'pause',
    rank: 2,
    words: (it, time) => `${it.replace(/^start/, 'a process or thread')} starts ${time} late`,
  },
  'preempt': {
    acts: 'pause',
    rank: 2,
    words: (it, time) => `the system pauses its thread for ${time} at ${it}`,
  },
  'reap': {
    acts: 'stall',
    rank: 1,
    words: (it, time) => `the main thread pauses for ${time} as ${it} exits`,
  },
  'busy': {
    acts: 'stall', rank: 3, words: (it, time) => `the main thread pauses for ${time} after ${it}`,
  },
  'call': {
    acts: 'stall',
    rank: 3,
    words: (it, time) => `the main thread pauses for ${time} at the call of ${it}`,
  },
  'wake': {
    acts: 'stall',
    rank: 3,
    words: (it, time) => `the main thread oversleeps by ${time} after ${it}`,
  },
  'order': {
    acts: 'switch',
    rank: 2,
    words: (it) => `${it} is reported after the others that are ready with it`,
  },
  'cut': { acts: 'switch', rank: 2, words: (it) => `data for ${it} arrives in two pieces` },
  'tick': {
    acts: 'tick',
    rank: 2,
    words: (it, time) => `the clock ticks before it is read (${it}), after a pause of ${time}`,
  },
  'early': { acts: 'switch', rank: 2, words: (it) => `${it} fires 1 ms early by the clock` },
  'stamp': {
    acts: 'switch',
    rank: 3,
    words: (it) => `${it} stamps the file with a time from before, as the file clock is coarse`,
  },
  'collect': { acts: 'switch', rank: 2, words: (it) => `garbage is collected at ${it}` },
  'port-reused': {
    acts: 'switch', rank: 2, words: (it) => `a port that was let go is given out again at ${it}`,
  },
  'port-taken': {
    acts: 'switch',
    rank: 3,
    words: (it) => `another process is given the port that was found free, before ${it} binds it`,
  },
};

/** How far after its point a held event is looked for. */
const FURTHEST_HELD = 256;

/** @param {Explore.Point} point The time that it adds to the run. */
function heldFor({ kind, delay }) {
  return KINDS[kind].acts === 'switch' ? 0 : delay;
}

/** @param {Explore.Point} point Whether other events go on during its delay. */
function letsOthersPass({ kind }) {
  return KINDS[kind].acts === 'hold' || KINDS[kind].acts === 'pause';
}

/** @param {Explore.Point} point Whether it puts off a change to a file, or a look at one. */
function holdsEffect({ kind }) {
  return kind === 'effect' || kind === 'half-done';
}

/**
 * @param {Explore.Journal} run
 * @param {Explore.Point} point One that lets others pass.
 * @returns {Explore.Event | undefined} The first that it keeps back.
 */
function heldEvent({ events, tasks }, point) {
  const task = tasks.get(point.subject);
  const isHeld = KINDS[point.kind].acts === 'pause'
    ? (/** @type {Explore.Event} */ event) => event.task.actor === point.actor
    : (/** @type {Explore.Event} */ event) =>
        event.task === task && holdsEffect(point) === Boolean(event.paths);
  const end = Math.min(events.length, point.next + FURTHEST_HELD);
  for (let index = point.next; index < end; index++) {
    if (isHeld(events[index])) return events[index];
  }
  return undefined;
}

/**
 * @param {Explore.Journal} run
 * @param {Explore.Point} point One that lets others pass.
 */
function offspringOf({ tasks }, { kind, subject, actor }) {
  return new Offspring(KINDS[kind].acts === 'pause' ? { actor } : { task: tasks.get(subject) });
}

/**
 * Returns a function that gives equal texts for the points that one line of code makes.
 * @param {Explore.Journal} run
 */
function classifier({ tasks, events }) {
  const callbacks = new Map(events.map((event) => [event.key, event]));
  return (/** @type {Explore.Point} */ { kind, subject, site }) => {
    const source = tasks.get(subject) ?? callbacks.get(subject);
    return `${kind} ${source?.label} ${site ?? source?.site}`;
  };
}

module.exports = {
  KINDS, classifier, heldEvent, heldFor, holdsEffect, letsOthersPass, offspringOf,
};
