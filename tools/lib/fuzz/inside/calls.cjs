// Calls a module's functions. Argument lists that draw a new kind of answer from a function are
// varied again, which leads past its checks to the code behind them.
'use strict';

const { liveObjects, restoreFiles, startServers } = require('./fixtures.cjs');
const { note } = require('./journal.cjs');
const { below, chance, pick } = require('./random.cjs');
const { isCallable, restrain } = require('./restraints.cjs');
const { addModule, attempt, keep, keepResult, keptObject, targets } = require('./targets.cjs');
const { chooseMaker, make } = require('./values.cjs');

const { gc, setImmediate } = globalThis;
const { apply, construct } = Reflect;

const MOST_ARGUMENTS = 7;
const DEEPEST_REENTRY = 2;
const CALLS_PER_TURN = 10;
const CALLS_PER_RENEWAL = 400;
const CLOSERS = ['close', 'destroy', 'end', 'abort', 'cancel', 'disconnect', 'stop', 'reset'];
const ACCEPTED = 'accepted';

let callsLeft = 0;
let reentry = 0;

/** For each target: the option names that it reads, and a list of makers for each kind of answer. */
const lessons = new Map();

function lessonsOf(target) {
  if (!lessons.has(target)) lessons.set(target, { optionNames: new Set(), answers: new Map() });
  return lessons.get(target);
}

/** One call, as its hostile arguments see it, during the call and after. */
class Scene {
  memories = [];
  nesting = 0;

  constructor(target) {
    this.target = target;
    this.optionNames = lessonsOf(target).optionNames;
  }

  mischief() {
    const roll = below(100);
    if (roll < 10) throw pick([new Error('mischief'), null, 'text']);
    else if (roll < 35) this.#spoilMemory();
    else if (roll < 45) this.#closeReceiver();
    else if (roll < 60) this.#reenter();
    else if (roll < 61 && chance(5)) gc();
  }

  #spoilMemory() {
    for (const memory of this.memories.filter(({ detached }) => !detached)) {
      if (memory.resizable && chance(70)) memory.resize(pick([0, 1, memory.maxByteLength]));
      else attempt(() => memory.transfer(0));
    }
  }

  #closeReceiver() {
    const methods = CLOSERS.map((name) => attempt(() => this.receiver[name]));
    const closers = methods.filter((method) => typeof method === 'function' && isCallable(method));
    attempt(() => apply(pick(closers), this.receiver, []));
  }

  #reenter() {
    if (reentry >= DEEPEST_REENTRY) return;
    const relatives = targets.filter(({ owner }) => owner === this.target.owner);
    reentry++;
    try {
      call(pick(chance(70) ? relatives : targets), chance(70) ? this.receiver : undefined);
    } finally {
      reentry--;
    }
  }
}

function chooseMakers(target) {
  const { answers } = lessonsOf(target);
  if (answers.size === 0 || chance(10)) {
    return Array.from({ length: below(Math.max(target.fn.length, 2) + 2) }, () => chooseMaker());
  }
  const known = [...answers.keys()];
  const latest = answers.has(ACCEPTED) ? ACCEPTED : known.at(-1);
  const answer = chance(70) ? latest : pick(known);
  const makers = [...answers.get(answer)];
  makers[below(Math.min(makers.length + 1, MOST_ARGUMENTS))] = chooseMaker(answer);
  return chance(5) ? makers.slice(0, -1) : makers;
}

function chooseReceiver({ name, owner }, scene) {
  if (chance(8)) return make(chooseMaker(), scene);
  return name.includes('#') ? keptObject(owner) : owner;
}

/** An error's message, without the part that quotes the argument. */
function kindOf(error) {
  return attempt(() => error.message.split(/Received|: |, /)[0].replace(/\d+/g, '').slice(0, 120)) ?? '';
}

function call(target, givenReceiver) {
  if (callsLeft <= 0 || !isCallable(target.fn)) return;
  const scene = new Scene(target);
  const makers = chooseMakers(target);
  const args = attempt(() => {
    scene.receiver = givenReceiver ?? chooseReceiver(target, scene);
    return restrain(target.fn, makers.map((maker) => make(maker, scene)));
  });
  if (args === undefined) return;
  const constructs = chance(/\.[A-Z]\w*$/.test(target.name) ? 90 : 2);
  callsLeft--;
  note('call', target.name, makers.map(({ label }) => label).join(', '));
  let answer = ACCEPTED;
  try {
    keepResult(target, constructs ? construct(target.fn, args) : apply(target.fn, scene.receiver, args));
  } catch (error) {
    answer = kindOf(error);
  }
  lessonsOf(target).answers.set(answer, makers);
  // Work that the call left with the thread pool or the kernel may still be using its arguments.
  if (chance(20)) attempt(() => scene.mischief());
}

function renew(subject) {
  attempt(restoreFiles);
  for (const makeObject of liveObjects(subject)) attempt(() => keep(makeObject(keep)));
}

/** The target that has had the fewest turns, so that every one gets some. */
function neglected(turns) {
  const target = targets.reduce((a, b) => ((turns.get(b) ?? 0) < (turns.get(a) ?? 0) ? b : a));
  turns.set(target, (turns.get(target) ?? 0) + 1);
  return target;
}

async function fuzzModule(subject, calls) {
  process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
  restoreFiles();
  await startServers(subject, keep);
  addModule(subject);
  const turns = new Map();
  let renewAt = callsLeft = calls;
  while (callsLeft > 0 && targets.some(({ fn }) => isCallable(fn))) {
    if (callsLeft <= renewAt) {
      renewAt -= CALLS_PER_RENEWAL;
      renew(subject);
    }
    // A short batch gives each target a call or two; a long one has time to learn.
    const burst = Math.ceil(calls / targets.length / 4);
    for (let made = 0; made < CALLS_PER_TURN; made += burst) {
      const target = neglected(turns);
      for (let i = 0; i < burst; i++) call(target);
    }
    await new Promise((resolve) => setImmediate(resolve));
  }
}

module.exports = { fuzzModule };
