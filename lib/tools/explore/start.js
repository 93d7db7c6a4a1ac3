'use strict';

// Acts on the flags for replaying and exploring. A search ends the process here. In any other mode
// this prepares the simulated world and returns, and the program then starts as usual.

const { option } = require('../../base/options.js');
const { seedEachContext, watchForSearch, watchProcessId, wrapBuiltIns } = require('./built-ins.js');
const { Refusal, flagsOfProgram, refuse, seedFromFlags } = require('./flags.js');

const native = binding('explore');

// Under --seed, some seeds disturb most events and others only a few, anywhere in a long run.
const WANDER_RATES = [1 / 2, 1 / 4, 1 / 3, 1 / 16, 1 / 64];

/** @param {Explore.Script} script What every actor of the run does with it. */
function follow(script) {
  const { plan, events, project, folder, protection, confines = {}, printsNotes } = script;
  native.setEpoch(plan.epochMs);
  if (plan.seed !== undefined) {
    watchProcessId();
    native.setSeed(plan.seed);
  }
  for (const { point, delay } of plan.deviations) native.deviate(point, delay);
  for (const arrival of plan.arrivals) native.expectArrival(...arrival);
  for (const [party, ...times] of plan.inputTimes ?? []) native.expectInputs(party, times);
  if (plan.isReplay) native.trustArrivals();
  if (plan.wander) native.wander(plan.wander.seed, plan.wander.rate);
  if (plan.limits) native.limit(...plan.limits);
  if (plan.remotePeers) native.makePeersRemote();
  if (plan.keepsToOneProcess) native.keepToOneProcess();
  if (events) native.expectEvents(events.labels, events.sites, events.count);
  if (folder !== undefined) native.raiseFence(project, folder, protection);
  if (confines.writes) native.confineWrites();
  if (confines.network) native.confineNetwork();
  if (printsNotes) native.printNotes();
  native.beginActor(project, plan.portOffset ?? 0);
  if (script.debugging) require('./debugging.js').awaitDebugging(script.debugging);
}

/**
 * In the run's first process.
 * @param {Explore.Plan} plan
 * @param {Partial<Explore.Script>} [more]
 */
function lead(plan, more) {
  const script = { plan, project: process.cwd(), protection: native.protection(), ...more };
  native.sharePlan(JSON.stringify(script));
  if (plan.hasRunner || option('--exec')) native.focus();
  follow(script);
  if (plan.testFile !== undefined) process.argv.splice(1, Infinity, plan.testFile);
}

/** In a child or a worker of a simulated process. */
function joinTree() {
  /** @type {Explore.Script} */
  const script = JSON.parse(native.sharedPlan());
  wrapBuiltIns();
  follow(script);
  if (script.plan.seed !== undefined) seedEachContext();
  if (script.confines) watchForSearch();
}

function joinSearch() {
  require('./lane.js').forkRuns();
  /** @type {Explore.Plan} */
  const plan = JSON.parse(native.awaitPlan());
  native.killAfter(plan.realTimeLimit);
  lead(plan, {
    folder: process.env.TMPDIR,
    confines: {
      writes: !option('--explore-allow-writes'),
      network: !option('--explore-allow-network'),
    },
  });
  if (plan.isPlain) require('./plain-run.js').runPlainly();
  watchForSearch();
}

/** @param {boolean} forTests */
function replay(forTests) {
  if (option('--seed')) throw new Refusal('--replay takes its seed from the file: drop --seed');
  const { plan, events, race } = require('./schedule-file.js').readSchedule(option('--replay'));
  if (!forTests) {
    plan.testFile = undefined;
  } else if (plan.testFile === undefined && process.argv.length !== 2) {
    throw new Refusal('this schedule does not name a test file, so give one after --test');
  }
  if (process.argv.length < 2 && plan.testFile === undefined && !option('--eval')) {
    throw new Refusal('--replay needs the script that the schedule was found in');
  }
  if (option('--explore-before-each')) require('./services.js').resetServices();
  const debugging = require('./debugging.js').debuggingFromFlags(race);
  lead(plan, { events, debugging, folder: process.env.TMPDIR });
}

/** @param {boolean} isSeeded */
function runOnce(isSeeded) {
  /** @type {Pick<Explore.Plan, 'deviations' | 'arrivals'>} */
  const plan = { deviations: [], arrivals: [] };
  if (!isSeeded) {
    lead({ ...plan, epochMs: native.realTimeMs() });
    return;
  }
  const { seed, epochMs } = seedFromFlags();
  const wander = { seed, rate: WANDER_RATES[seed % WANDER_RATES.length] };
  const remotePeers = Boolean(option('--explore-remote-peers'));
  lead({ ...plan, seed, epochMs, wander, remotePeers }, { printsNotes: true });
}

/** @param {boolean} forTests */
function prepare(forTests) {
  if (option('--explore')) {
    if (native.isSimulated()) joinSearch();
    else require('./main.js').explore();
    return;
  }
  if (option('--explore-merge')) require('./merge.js').merge();
  const stray = ['--explore-report', '--explore-time', '--schedule-out', '--shard'].find(option);
  if (stray) throw new Refusal(`${stray} needs --explore`);
  if (option('--replay')) replay(forTests);
  else if (native.isSimulated()) runOnce(Boolean(option('--seed')));
  else seedFromFlags();
}

function start() {
  const forTests = process.execArgv.includes('--test');
  if (native.isSimulated()) {
    // A child that inherited these would run a simulation of its own.
    process.execArgv = flagsOfProgram().filter((flag) => option('--test') || flag !== '--test');
    wrapBuiltIns();
  }
  try {
    prepare(forTests);
  } catch (error) {
    refuse(error);
  }
}

module.exports = { joinTree, start };
