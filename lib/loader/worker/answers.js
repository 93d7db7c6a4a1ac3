'use strict';

// A worker's replies to inquirer.js.

const { listen } = require('../../core/messaging/inbox.js');
const { packValue, unpackValue } = require('../../core/web/structured-clone.js');

/** @type {Map<number, { stop(): unknown }>} */
const profiles = new Map();
let lastProfile = 0;

/** @param {{ stop(): unknown }} profile */
function keepProfile(profile) {
  profiles.set(++lastProfile, profile);
  return lastProfile;
}

const v8 = () => require('../../io/v8/profiles.js');

/** @type {Record<string, (detail: any) => unknown>} */
const ANSWERS = {
  cpuUsage() {
    const [user, system] = binding('process').resourceUsage(true);
    return { user, system };
  },
  heapStatistics: () => Object.fromEntries(binding('heap').statistics()),
  /** @param {[boolean, boolean]} modes */
  heapSnapshot: (modes) => binding('heapSnapshot').take(...modes),
  /** @param {object} options */
  startCpuProfile: (options) => keepProfile(v8().startCpuProfile(options)),
  /** @param {object} options */
  startHeapProfile: (options) => keepProfile(v8().startHeapProfile(options)),
  /** @param {number} number */
  stopProfile(number) {
    const profile = profiles.get(number);
    profiles.delete(number);
    return profile?.stop();
  },
};

/**
 * An interrupt can itself be interrupted, so a parent that keeps asking would fill the stack.
 * @param {() => unknown} work
 */
function withoutNesting(work) {
  let isWorking = false;
  let isWanted = false;
  return () => {
    isWanted = true;
    if (isWorking) return;
    isWorking = true;
    try {
      while (isWanted) {
        isWanted = false;
        work();
      }
    } finally {
      isWorking = false;
    }
  };
}

/** @param {Parcel} endpoint */
function answerQuestions(endpoint) {
  let isAnswering = false;
  const inbox = listen(endpoint, (/** @type {[string, any]} */ [question, detail]) => {
    isAnswering = true;
    try {
      inbox.post([true, packValue(ANSWERS[question](unpackValue(detail)))]);
    } catch (error) {
      inbox.post([false, require('./thrown.js').packThrown(error)]);
    }
    isAnswering = false;
  });
  // An answer under way comes first, and its caller goes on to the next question.
  binding('workers').onInterrupt(withoutNesting(() => isAnswering || inbox.drain()));
  inbox.drain();
}

module.exports = { answerQuestions };
