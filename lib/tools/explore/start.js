'use strict';

// Acts on the flags for replaying and exploring. A search ends the process here. In any other mode
// this prepares the simulated world and returns, and the program then starts as usual.

const { option } = require('../../base/options.js');
const { Refusal, flagsOfProgram, refuse, seedFromFlags } = require('./flags.js');

const native = binding('explore');

// Under --seed, some seeds disturb most events and others only a few, anywhere in a long run.
const WANDER_RATES = [1 / 2, 1 / 4, 1 / 3, 1 / 16, 1 / 64];

/** Covers the parts of the language that reach past the world. */
function wrapBuiltIns() {
  const { wait } = Atomics;
  const { deref } = WeakRef.prototype;
  const { register } = FinalizationRegistry.prototype;
  Object.assign(Atomics, {
    /**
     * With no other thread to wake it, a wait can only time out.
     * @param {Int32Array} cells @param {number} index @param {number} value @param {number} timeout
     */
    wait(cells, index, value, timeout) {
      const ms = Math.max(Number(timeout), 0);
      const outcome = wait(cells, index, value, Number.isFinite(ms) ? 0 : ms);
      if (outcome === 'timed-out') native.spend(Math.ceil(Math.min(ms, 2 ** 40) * 1000));
      return outcome;
    },
  });
  Object.assign(WeakRef.prototype, {
    deref() {
      native.noteUse('the collection of a WeakRef');
      return deref.call(this);
    },
  });
  Object.assign(FinalizationRegistry.prototype, {
    /** @param {object} target @param {unknown} held @param {...object} token */
    register(target, held, ...token) {
      native.noteUse('when finalizers run');
      return register.call(this, target, held, ...token);
    },
  });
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

/** @param {Explore.Plan} plan */
function follow(plan) {
  watchProcessId();
  native.setSeed(plan.seed);
  native.setEpoch(plan.epochMs);
  for (const { point, delay } of plan.deviations) native.deviate(point, delay);
  for (const arrival of plan.arrivals) native.expectArrival(...arrival);
  for (const [party, ...times] of plan.inputTimes ?? []) native.expectInputs(party, times);
  if (plan.isReplay) native.trustArrivals();
  if (plan.wander) native.wander(plan.wander.seed, plan.wander.rate);
  if (plan.limits) native.limit(...plan.limits);
  if (plan.remotePeers) native.makePeersRemote();
  if (plan.realTimeLimit) native.killAfter(plan.realTimeLimit);
  if (plan.testFile !== undefined) process.argv.splice(1, Infinity, plan.testFile);
}

function joinSearch() {
  require('./lane.js').forkRuns();
  follow(JSON.parse(native.awaitPlan()));
  if (!option('--explore-allow-writes')) native.confineWrites();
  if (!option('--explore-allow-network')) native.confineNetwork();
}

/** @param {boolean} forTests */
function replay(forTests) {
  if (option('--seed')) throw new Refusal('--replay takes its seed from the file: drop --seed');
  const { plan, events } = require('./schedule-file.js').readSchedule(option('--replay'));
  if (!forTests) {
    plan.testFile = undefined;
  } else if (plan.testFile === undefined && process.argv.length !== 2) {
    throw new Refusal('this schedule does not name a test file, so give one after --test');
  }
  if (process.argv.length < 2 && plan.testFile === undefined && !option('--eval')) {
    throw new Refusal('--replay needs the script that the schedule was found in');
  }
  follow(plan);
  native.expectEvents(events.labels, events.sites, events.count);
}

function runSeed() {
  const { seed, epochMs } = seedFromFlags();
  follow({
    seed,
    epochMs,
    deviations: [],
    arrivals: [],
    wander: { seed, rate: WANDER_RATES[seed % WANDER_RATES.length] },
    remotePeers: Boolean(option('--explore-remote-peers')),
  });
  native.printNotes();
}

/** @param {boolean} forTests */
function prepare(forTests) {
  if (option('--explore')) {
    if (native.isSimulated()) joinSearch();
    else require('./main.js').explore();
    return;
  }
  const stray = ['--explore-report', '--schedule-out', '--shard'].find(option);
  if (stray) throw new Refusal(`${stray} needs --explore`);
  if (option('--replay')) replay(forTests);
  else if (!native.isSimulated()) seedFromFlags();
  else if (option('--seed')) runSeed();
  else native.setEpoch();
}

function start() {
  const forTests = process.execArgv.includes('--test');
  if (native.isSimulated()) {
    // The program's own children, which inherit these, live in real time.
    process.execArgv = flagsOfProgram().filter((flag) => option('--test') || flag !== '--test');
    wrapBuiltIns();
  }
  try {
    prepare(forTests);
  } catch (error) {
    refuse(error);
  }
}

module.exports = { start };
