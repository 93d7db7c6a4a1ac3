'use strict';

// Runs plans on the lanes. The search has nothing else to do meanwhile, so it simply blocks.

const { now } = require('../../prelude/clock.js');
const { option } = require('../../base/options.js');
const { statusAfterSignal } = require('../../base/signals.js');
const { Refusal, wholeNumber } = require('./flags.js');
const { hideFolder, readJournal } = require('./journal.js');

const native = binding('explore');

const SIGKILL = 9;
/** How far the lanes may get ahead of a slow run, in runs per lane. */
const LOOKAHEAD = 8;
/** Between the first ports that two lanes give out. */
const PORTS_PER_LANE = 300;

/** @typedef {{ plan: Explore.Plan, start: number, end?: number, raw?: Explore.RawRun }} Ticket */

/** The user has stopped the search. */
class Interruption extends Error {}

class Runner {
  /** @type {(Ticket | undefined)[]} By lane. */
  #running = Array.from({ length: native.laneCount() });
  #jobs = wholeNumber('--explore-jobs', 1);
  /** @type {string | undefined} A port or a file that only one run can have. */
  #shared;
  /** @type {string | undefined} A server that the runs talk to, and that outlives them. */
  service;
  /** Whether the program is a test runner, whose own work is left alone. */
  #hasRunner = Boolean(option('--exec')) || /(^|\/)node_modules\//.test(process.argv[1] ?? '');

  /** Why runs must take turns, if they must. */
  get sharing() {
    return this.#shared ?? (this.#jobs === undefined ? this.service : undefined);
  }

  /**
   * @param {Explore.Plan} plan
   * @returns {Explore.Run}
   */
  run(plan) {
    const [service, hasRunner] = [this.service, this.#hasRunner];
    const run = this.#finish(this.#start(plan));
    // A program that only lives among packages is not a runner.
    if (!run.hasOwnCode && !plan.isPlain && !option('--exec')) this.#hasRunner = false;
    return this.service === service && this.#hasRunner === hasRunner ? run : this.run(plan);
  }

  /** @param {Explore.Plan} plan Its program is run in real time, with nothing simulated. */
  runPlain(plan) {
    return this.run({ ...plan, isPlain: true, keepsToOneProcess: true, arrivals: [] });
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
    const asked = this.#jobs ?? (option('--explore-before-each') ? 1 : Infinity);
    const most = this.sharing === undefined ? asked : 1;
    if (this.#running.filter(Boolean).length >= most) return -1;
    return this.#running.indexOf(undefined);
  }

  /** @param {Explore.Plan} given */
  #start(given) {
    while (this.#freeLane() === -1) this.#collect();
    const lane = this.#freeLane();
    const plan = { ...given, hasRunner: this.#hasRunner };
    if (option('--explore-before-each')) {
      require('./services.js').resetServices();
    } else if (this.service) {
      Object.assign(plan, require('./services.js').freshChance(), { isFresh: true });
    }
    const start = now();
    native.startRun(lane, JSON.stringify({ ...plan, portOffset: lane * PORTS_PER_LANE }));
    return this.#running[lane] = { plan, start };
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
    if (journal.overflow) throw new Refusal(`cannot explore a run so long: ${journal.overflow}`);
    this.#shared ??= journal.shares;
    this.service ??= journal.service;
    const limitMs = plan.realTimeLimit / 1000;
    const outOfTime = signal === SIGKILL && end - start >= limitMs;
    if (outOfTime) journal.hang = `it was still running after ${limitMs / 1000} s of real time`;
    const run = {
      ...journal,
      plan,
      exitCode: signal === 0 ? exitCode : statusAfterSignal(signal),
      stdout: hideFolder(journal, stdout),
      stderr: hideFolder(journal, stderr),
      deviations: journal.points.filter((point) => point.delay > 0),
      realTimeMs: end - start,
      outOfTime,
    };
    const isDefault = plan.deviations.length === 0 && !plan.wander && !plan.isPlain;
    const runsTests = option('--exec') || (plan.hasRunner && run.runtimes.length > 0);
    if (runsTests && isDefault && !run.hang) require('./control.js').requireControl(run);
    return run;
  }
}

module.exports = { Interruption, Runner };
