'use strict';

// The saved form of a schedule. docs/simulation.md describes it. Every later release must go on
// reading each version that was ever written.

const { readText } = require('../../io/fs/loader-files.js');
const { Refusal, onTheSecond } = require('./flags.js');

const FORMAT = 'gyre-schedule';
const VERSION = 2;
const MOST_EVENTS_LISTED = 2000;
const KEY = /^[\da-f]{12}$/;
const LONGEST_DELAY_MS = 2 ** 31;

/** @param {number} key */
const toHex = (key) => key.toString(16).padStart(12, '0');
/** @param {number[]} row It begins with a party's key. */
const formatPartyRow = ([party, ...rest]) => [toHex(party), ...rest];
/** @param {any[]} row */
const parsePartyRow = (row) => row.with(0, parseInt(row[0], 16));

/** @param {Explore.Run} run Each kind of callback once, and their order as indexes. */
function listEvents(run) {
  const { shortSite } = require('./explain.js');
  const callbacks = run.events.filter(({ key, own }) => key !== undefined && own > 0);
  /** @type {Map<string, number>} */
  const kinds = new Map();
  const order = callbacks.slice(0, MOST_EVENTS_LISTED).map(({ label, task }) => {
    const kind = JSON.stringify([label, shortSite(task.site)]);
    if (!kinds.has(kind)) kinds.set(kind, kinds.size);
    return kinds.get(kind);
  });
  const rows = Array.from(kinds.keys(), (kind) => JSON.parse(kind));
  return { count: callbacks.length, kinds: rows, order };
}

/**
 * @param {Explore.Run} run
 * @param {string} [failure] For the file's readers.
 * @param {Explore.RaceEvent[]} [race]
 */
function formatSchedule(run, failure, race) {
  const { describeDeviation } = require('./explain.js');
  const { seed, epochMs, testFile, remotePeers, limits, hasRunner, isFresh } = run.plan;
  const { pins = { seed: true, date: true } } = run.plan;
  const { count, kinds, order } = listEvents(run);
  const fields = {
    format: FORMAT,
    version: VERSION,
    failure,
    testFile,
    hasRunner: hasRunner || undefined,
    fresh: isFresh,
    seed: pins.seed && !isFresh ? seed : undefined,
    epochMs: pins.date && !isFresh ? epochMs : undefined,
    remotePeers,
    limits: limits.map(Math.ceil),
    deviations: run.deviations.map((point) => ({
      point: toHex(point.key), delayMs: point.delay / 1000, means: describeDeviation(run, point),
    })),
    race: race?.map(({ event, actor, means }) => (
      { event: toHex(event), actor: toHex(actor), means })),
    arrivals: run.arrivals.map(formatPartyRow),
    inputTimes: run.inputTimes.map(formatPartyRow),
    eventCount: count,
    eventKinds: kinds,
    eventOrder: order,
  };
  // One row to a line reads well, and so does its diff.
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const lines = given.map(([name, value]) => {
    const hasRows = Array.isArray(value) && typeof value[0] === 'object';
    const text = hasRows
      ? `[\n${value.map((row) => `    ${JSON.stringify(row)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  "${name}": ${text}`;
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}

/** @typedef {[isValid: (value: any) => boolean, wanted: string]} Rule */

const isCount = (/** @type {any} */ value) => Number.isSafeInteger(value) && value >= 0;
const isKey = (/** @type {any} */ value) => typeof value === 'string' && KEY.test(value);
const isText = (/** @type {any} */ value) => typeof value === 'string';
const isPartyRow = (/** @type {any} */ value) =>
  Array.isArray(value) && isKey(value[0]) && value.slice(1).every(isCount);

/** @type {Rule} */
const COUNT = [isCount, 'a whole number'];
/** @type {Rule} */
const TRUTH = [(value) => typeof value === 'boolean', 'true or false'];

/**
 * @param {any} file
 * @param {string} path
 */
function checkFields(file, path) {
  /** @param {string} name @param {any} value @param {Rule} rule */
  function check(name, value, [isValid, wanted]) {
    if (isValid(value)) return;
    const found = value === undefined ? 'missing' : JSON.stringify(value).slice(0, 60);
    throw new Refusal(`${path} is damaged: ${name} should be ${wanted}, but is ${found}`);
  }
  /** @param {string} name @param {(row: any, name: string) => void} checkRow */
  function checkRows(name, checkRow) {
    check(name, file[name], [Array.isArray, 'a list']);
    for (const [index, row] of file[name].entries()) checkRow(row, `${name}[${index}]`);
  }
  /** @param {number} length @param {(value: any, index: number) => boolean} isValid */
  const listOf = (length, isValid) => (/** @type {any} */ value) =>
    Array.isArray(value) && value.length === length && value.every(isValid);

  check('version', file.version, [(value) => isCount(value) && value > 0, 'a whole number from 1']);
  if (file.version > VERSION) {
    throw new Refusal(
      `${path} is a schedule of version ${file.version}, and this gyre reads up to ${VERSION}`);
  }
  for (const name of ['seed', 'epochMs']) {
    if (file.version === 1 || name in file) check(name, file[name], COUNT);
  }
  check('eventCount', file.eventCount, COUNT);
  check('testFile', file.testFile ?? '', [isText, 'text']);
  check('remotePeers', file.remotePeers, TRUTH);
  for (const name of ['hasRunner', 'fresh']) check(name, file[name] ?? false, TRUTH);
  check('limits', file.limits, [listOf(3, isCount), 'three whole numbers']);
  checkRows('deviations', (row, name) => {
    check(`${name}.point`, row?.point, [isKey, 'twelve hexadecimal digits']);
    check(`${name}.delayMs`, row.delayMs, [
      (value) => typeof value === 'number' && value >= 0 && value <= LONGEST_DELAY_MS,
      'a number of milliseconds',
    ]);
  });
  checkRows('race', (row, name) => check(name, row, [
    (value) => isKey(value?.event) && isKey(value.actor) && isText(value.means),
    'an event, an actor and what it means',
  ]));
  checkRows('arrivals', (row, name) => check(name, row, [
    (value) => isPartyRow(value) && value.length === 5, 'a key and four whole numbers',
  ]));
  checkRows('inputTimes', (row, name) => check(name, row, [
    isPartyRow, 'a key and then whole numbers',
  ]));
  checkRows('eventKinds', (row, name) => check(name, row, [listOf(2, isText), 'two texts']));
  checkRows('eventOrder', (row, name) => check(name, row, [
    (value) => isCount(value) && value < file.eventKinds.length, 'an index of eventKinds',
  ]));
}

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(readText(path).replace(/^\ufeff/, ''));
  } catch (error) {
    const problem = error instanceof SyntaxError ? `${path} is damaged` : `cannot read ${path}`;
    throw new Refusal(`${problem}: ${error.message}`);
  }
}

/** @param {string} path */
function readSchedule(path) {
  const file = readJson(path);
  if (file?.format !== FORMAT) {
    throw new Refusal(`${path} is not a schedule: its "format" should be "${FORMAT}"`);
  }
  file.inputTimes ??= [];
  file.race ??= [];
  checkFields(file, path);
  const { testFile, remotePeers, limits, hasRunner } = file;
  const fresh = require('./services.js').freshChance();
  /** @type {Explore.Plan} */
  const plan = {
    seed: file.seed ?? (file.fresh ? fresh.seed : 0),
    epochMs: file.epochMs ?? (file.fresh ? fresh.epochMs : onTheSecond(fresh.epochMs)),
    testFile: testFile ?? undefined,
    hasRunner,
    keepsToOneProcess: file.version === 1,
    isReplay: true,
    remotePeers,
    limits,
    deviations: file.deviations.map((/** @type {any} */ { point, delayMs }) => (
      { point: parseInt(point, 16), delay: Math.round(delayMs * 1000) })),
    arrivals: file.arrivals.map(parsePartyRow),
    inputTimes: file.inputTimes.map(parsePartyRow),
  };
  /** @type {string[][]} */
  const listed = file.eventOrder.map((/** @type {number} */ index) => file.eventKinds[index]);
  const labels = listed.map(([label]) => label);
  const sites = listed.map(([, site]) => site);
  /** @type {Explore.RaceEvent[]} */
  const race = file.race.map((/** @type {any} */ { event, actor, means }) => (
    { event: parseInt(event, 16), actor: parseInt(actor, 16), means }));
  return { plan, race, events: { labels, sites, count: file.eventCount } };
}

module.exports = { formatSchedule, readSchedule };
