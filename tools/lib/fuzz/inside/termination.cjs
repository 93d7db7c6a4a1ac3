// Has workers fuzz one module after another, and terminates each in the midst of it.
'use strict';

const { once } = require('node:events');
const { Worker, isMainThread, workerData } = require('node:worker_threads');

const { restoreFiles } = require('./fixtures.cjs');
const { note } = require('./journal.cjs');
const { below, chance, pick, seed } = require('./random.cjs');
const { MODULES } = require('./targets.cjs');

const MOST_CALLS = 300;
/** What starting a worker costs, in calls. */
const START_COST = 100;
const LONGEST_SPIN = 300_000;

/** Resolves once the worker has begun that many calls. It begins none while it is starting up. */
async function progressOf(begun, calls) {
  for (let seen; (seen = Atomics.load(begun, 0)) < calls;) {
    await Atomics.waitAsync(begun, 0, seen).value;
  }
}

async function fuzzTermination(calls) {
  note('found', 'terminate');
  for (let spent = 0; spent < calls;) {
    restoreFiles();
    const subject = pick(MODULES);
    const wanted = chance(15) ? 0 : below(MOST_CALLS);
    const begun = new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(__filename, { workerData: { subject, begun, own: below(2 ** 30) } });
    // A fuzzed call may end the worker, even with an error, but never the process.
    const ended = new Promise((resolve) => worker.on('error', () => {}).on('exit', resolve));
    if (wanted > 0) await Promise.race([ended, progressOf(begun, wanted)]);
    else if (chance(50)) await Promise.race([ended, online(worker)]);
    for (let spin = below(LONGEST_SPIN); spin > 0; spin--) Atomics.load(begun, 0);
    note('call', 'terminate', `${subject}, after ${wanted} calls`);
    await worker.terminate();
    note('accepted', 'terminate');
    spent += START_COST + wanted;
  }
}

function online(worker) {
  return once(worker, 'online').catch(() => {});
}

if (!isMainThread) {
  const { subject, begun, own } = workerData;
  const { add, notify } = Atomics;
  seed(own);
  require('./calls.cjs').fuzzModule(subject, 2 * MOST_CALLS, () => {
    add(begun, 0, 1);
    notify(begun, 0);
  }).finally(process.exit.bind(process, 0));
}

module.exports = { fuzzTermination };
