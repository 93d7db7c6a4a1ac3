// Calls a module's functions, one argument changed at a time, with mischief on the way.
'use strict';

const { isPromise } = require('node:util').types;

const { liveObjects, restoreFiles, startServers } = require('./fixtures.cjs');
const { note } = require('./journal.cjs');
const { lessonOf } = require('./lessons.cjs');
const { below, chance, pick } = require('./random.cjs');
const { isCallable, restrain } = require('./restraints.cjs');
const { addModule, attempt, keep, keepResult, keptObject, targets } = require('./targets.cjs');
const { chooseMaker, make, makeBytes } = require('./values.cjs');

const { gc, setImmediate } = globalThis;
const { apply, construct } = Reflect;

const DEEPEST_REENTRY = 2;
const CALLS_PER_TURN = 20;
const CALLS_PER_RENEWAL = 400;
const CLOSERS = ['close', 'destroy', 'end', 'abort', 'cancel', 'disconnect', 'stop', 'reset'];

let callsLeft = 0;
let reentry = 0;

/** One call, as its hostile arguments see it, during the call and after. */
class Scene {
  memories = [];
  nesting = 0;

  constructor(target) {
    this.target = target;
    this.optionNames = lessonOf(target).optionNames;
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

function chooseReceiver({ name, owner }, scene) {
  if (chance(8)) return make(chooseMaker(), scene);
  if (owner === Buffer.prototype) return makeBytes(scene);
  return name.includes('#') ? keptObject(owner) : owner;
}

function call(target, givenReceiver) {
  if (callsLeft <= 0) return;
  const scene = new Scene(target);
  const lesson = lessonOf(target);
  const plan = lesson.plan();
  const { makers } = plan;
  const args = attempt(() => {
    scene.receiver = givenReceiver ?? chooseReceiver(target, scene);
    return restrain(target.fn, makers.map((maker) => make(maker, scene)));
  });
  if (args === undefined) return;
  const constructs = chance(/\.[A-Z]\w*$/.test(target.name) ? 90 : 2);
  callsLeft--;
  note('call', target.name, makers.map(({ label }) => label).join(', '));
  try {
    const result = constructs ? construct(target.fn, args) : apply(target.fn, scene.receiver, args);
    keepResult(target, result);
    if (isPromise(result) && !Object.hasOwn(result, 'then')) {
      result.then(() => lesson.accepted(plan), (error) => lesson.refused(plan, error));
    } else {
      lesson.accepted(plan);
    }
  } catch (error) {
    lesson.refused(plan, error);
  }
  // Work that the call left with the thread pool or the kernel may still be using its arguments.
  if (chance(20)) attempt(() => scene.mischief());
}

function renew(subject) {
  attempt(restoreFiles);
  for (const makeObject of liveObjects(subject)) attempt(() => keep(makeObject(keep)));
}

/** The target that is most behind with its calls. One that has yet to accept any gets more. */
function neglected() {
  return targets.reduce((a, b) => (lessonOf(b).effort < lessonOf(a).effort ? b : a));
}

async function fuzzModule(subject, calls, beforeCall = () => {}) {
  process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
  restoreFiles();
  await startServers(subject, keep);
  addModule(subject);
  let renewAt = callsLeft = calls;
  while (callsLeft > 0 && targets.length > 0) {
    if (callsLeft <= renewAt) {
      renewAt -= CALLS_PER_RENEWAL;
      renew(subject);
    }
    for (let made = 0; made < CALLS_PER_TURN; made++) {
      beforeCall();
      call(neglected());
    }
    await new Promise((resolve) => setImmediate(resolve));
  }
}

module.exports = { fuzzModule };
