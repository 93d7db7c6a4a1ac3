'use strict';

// Runs plans on the lanes. The search has nothing else to do meanwhile, so it simply blocks.

const { now } = require('../../prelude/clock.js');
const { Refusal } = require('./flags.js');
const { hideFolder, readJournal } = require('./journal.js');

const native = binding('explore');

const SIGKILL = 9;
const SIGNAL_STATUS_BASE = 128;
/** How far the lanes may get ahead of a slow run, in runs per lane. */
const LOOKAHEAD = 8;

/** @typedef {{ plan: Explore.Plan, start: number, end?: number, raw?: Explore.RawRun }} Ticket */

/** The user has stopped the search. */
class Interruption extends Error {}

class Runner {
  /** @type {(Ticket | undefined)[]} By lane. */
  #running = Array.from({ length: native.laneCount() });
  /** @type {string | undefined} Why runs must take turns, if they must. */
  sharing;

  /** @param {Explore.Plan} plan */
  run(plan) {
    return this.#finish(this.#start(plan));
  }

  /**
   * Yields the runs in the order of their plans, so that a search does not depend on the cores.
   * @param {Iterator<Explore.Plan>} plans
   */
  * runAll(plans) {
    /** @type {Ticket[]} */
    const started = [];
    for (let next = plans.next(); !next.done || started.length > 0;) {
      const hasRoom = started.length < LOOKAHEAD * this.#running.length;
      if (!next.done && hasRoom && this.#freeLane() !== -1) {
        started.push(this.#start(next.value));
        next = plans.next();
      } else if (started[0]?.raw) {
        yield this.#finish(started.shift());
      } else {
        this.#collect();
      }
    }
  }

  #freeLane() {
    if (this.sharing !== undefined && this.#running.some(Boolean)) return -1;
    return this.#running.indexOf(undefined);
  }

  /** @param {Explore.Plan} plan */
  #start(plan) {
    while (this.#freeLane() === -1) this.#collect();
    const lane = this.#freeLane();
    native.startRun(lane, JSON.stringify(plan));
    return this.#running[lane] = { plan, start: now() };
  }

  #collect() {
    const raw = native.awaitRun();
    if (raw === undefined) throw new Interruption();
    const [lane, exitCode, , , stderr] = raw;
    const ticket = this.#running[lane];
    if (exitCode < 0 || ticket === undefined) throw new Refusal(`cannot start a run: ${stderr}`);
    Object.assign(ticket, { raw, end: now() });
    this.#running[lane] = undefined;
  }

  /**
   * @param {Ticket} ticket
   * @returns {Explore.Run}
   */
  #finish(ticket) {
    while (ticket.raw === undefined) this.#collect();
    const { plan, start, end, raw: [, exitCode, signal, stdout, stderr, text] } = ticket;
    const journal = readJournal(text);
    if (journal.refusal) throw new Refusal(`cannot explore: ${journal.refusal}`);
    if (!journal.folder) throw new Refusal(`cannot start a run: ${stderr}`);
    this.sharing ??= journal.shares;
    const limitMs = plan.realTimeLimit / 1000;
    const outOfTime = signal === SIGKILL && end - start >= limitMs;
    if (outOfTime) journal.hang = `it was still running after ${limitMs / 1000} s of real time`;
    return {
      ...journal,
      plan,
      exitCode: signal === 0 ? exitCode : SIGNAL_STATUS_BASE + signal,
      stdout: hideFolder(journal, stdout),
      stderr: hideFolder(journal, stderr),
      deviations: journal.points.filter((point) => point.delay > 0),
      realTimeMs: end - start,
      outOfTime,
    };
  }
}

module.exports = { Interruption, Runner };
