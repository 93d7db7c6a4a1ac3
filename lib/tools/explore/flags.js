'use strict';

// Reads the flags for replaying and exploring, and refuses what cannot be done.

const { exitNow } = require('../../prelude/exit.js');
const { execArgvWithout, option } = require('../../base/options.js');

const COULD_NOT_EXPLORE = 2;

/** 2026-01-01. A seed picks a second after it, within about twelve days. */
const FIRST_EPOCH_MS = 1_767_225_600_000;

const OWN_FLAG = /^--(virtual.time|seed|replay|shard|schedule.out|explore([-_][\w-]+)?)(=|$)/;
const DEBUGGER_FLAG = /^--(inspect|break-at-race)/;
const VALUED = 'report|max.delay|time|timeout|jobs|before.each|strategy';
const NEEDS_VALUE = new RegExp(`^--(seed|replay|shard|schedule.out|explore.(${VALUED}))$`);

/** Something that the user must change. Its message is all that is shown. */
class Refusal extends Error {}

/** @param {unknown} error Thrown on unless it is a refusal. */
function refuse(error) {
  if (!(error instanceof Refusal)) throw error;
  binding('engine').printError(`gyre: ${error.message}\n`);
  exitNow(COULD_NOT_EXPLORE);
}

/**
 * @param {string} name
 * @param {number} least
 * @returns {number | undefined} Nothing if the flag, or its value, was not given.
 */
function wholeNumber(name, least) {
  const text = option(name);
  if (typeof text !== 'string') return undefined;
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (!Number.isSafeInteger(value) || value < least) {
    throw new Refusal(`${name} needs a whole number from ${least} to 2^53 - 1, not '${text}'`);
  }
  return value;
}

/** @param {number} epochMs Where in its second a run starts would make searches differ. */
function onTheSecond(epochMs) {
  return Math.ceil(epochMs / 1000) * 1000;
}

/** With no seed, the clock starts at the present. */
function seedFromFlags() {
  const seed = wholeNumber('--seed', 0);
  if (seed === undefined) return { seed: 0, epochMs: Date.now() };
  return { seed, epochMs: FIRST_EPOCH_MS + (seed % 1e6) * 1000 };
}

/** The flags as typed, less those for replaying and exploring. */
function flagsOfProgram() {
  return (option('--replay') ? execArgvWithout(DEBUGGER_FLAG) : process.execArgv).filter(
    (flag, index, all) => !OWN_FLAG.test(flag) && !NEEDS_VALUE.test(all[index - 1] ?? ''));
}

module.exports = {
  COULD_NOT_EXPLORE, Refusal, flagsOfProgram, onTheSecond, refuse, seedFromFlags, wholeNumber,
};
