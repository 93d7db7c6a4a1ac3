'use strict';

// `gyre --explore-merge REPORT.json...`: tells what several searches found, as if one had.

const { exitNow } = require('../../prelude/exit.js');
const { readText } = require('../../io/fs/loader-files.js');
const { Display } = require('./display.js');
const { Refusal } = require('./flags.js');
const { annotate } = require('./github.js');
const { writeReport } = require('./output.js');
const { FORMAT, KINDS, VERSION, statusOf, sumOf } = require('./report.js');
const { readReportPaths } = require('./settings.js');
const { describeFinding } = require('./summary.js');
const { describeTotals } = require('./totals.js');

const MOST_SHARDS_NAMED = 20;

const isText = (/** @type {unknown} */ value) => typeof value === 'string';
const isAmount = (/** @type {any} */ value) => Number.isFinite(value) && value >= 0;
/** @type {(value: any, fits: (item: any) => boolean) => boolean} */
const isListOf = (value, fits) => Array.isArray(value) && value.every((item) => fits(item ?? NaN));

/** @param {any} finding */
function isFinding({ kind, explanation, test, file, site, schedule, replay }) {
  return Object.hasOwn(KINDS, kind) && isListOf(explanation, isText) &&
    [test, file, site, schedule, replay].every((text) => isText(text ?? ''));
}

/** @param {any} program */
function isProgram({ name, shards, schedules, completeUpTo, tried, left, seconds, ...rest }) {
  return isText(name) && isListOf(shards, (shard) => /^\d{1,9}\/\d{1,9}$/.test(shard)) &&
    [schedules, completeUpTo, tried, left, seconds].every(isAmount) &&
    isText(rest.problem ?? '') && isListOf(rest.findings, isFinding);
}

/**
 * The first reports had no `programs`.
 * @param {any} file
 * @param {string} name
 * @returns {Explore.Searched}
 */
function wholeAsProgram({ schedules, completeUpTo, failure }, name) {
  const isRace = /^It happens when/m.test([failure?.explanation].flat().join('\n'));
  return {
    name, shards: [], schedules, completeUpTo, tried: 0, left: 0, seconds: 0, ended: 'finished',
    findings: failure ? [{ ...failure, kind: isRace ? 'race' : 'plain' }] : [],
  };
}

/**
 * @param {string} path
 * @returns {Explore.Report}
 */
function readReport(path) {
  let file;
  try {
    file = JSON.parse(readText(path).replace(/^\ufeff/, ''));
  } catch (error) {
    throw new Refusal(`cannot read the report ${path}: ${error.message}`);
  }
  if (file?.format !== FORMAT) throw new Refusal(`${path} is not a report of --explore`);
  if (typeof file.version !== 'number') throw new Refusal(`${path} has a damaged "version"`);
  if (file.version !== VERSION) {
    throw new Refusal(
      `${path} is a report of version ${file.version}, and this gyre reads up to ${VERSION}`);
  }
  file.programs ??= [wholeAsProgram(file, path)];
  const rules = {
    programs: isProgram,
    outcomes: (/** @type {any} */ { stdout, runs }) => isText(stdout) && isAmount(runs),
    uncontrolled: (/** @type {any} */ { what }) => isText(what),
  };
  for (const [field, fits] of Object.entries(rules)) {
    if (!isListOf(file[field], fits)) throw new Refusal(`${path} has a damaged "${field}"`);
  }
  return file;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown[]} identify
 */
function groupsOf(items, identify) {
  return [...Map.groupBy(items, (item) => JSON.stringify(identify(item))).values()];
}

/** @param {string[]} shards Each as "2/8". */
function describeMissing(shards) {
  const present = new Set(shards);
  const missing = [];
  for (const count of new Set(shards.map((shard) => Number(shard.split('/')[1])))) {
    for (let index = 1; index <= count && missing.length <= MOST_SHARDS_NAMED; index++) {
      if (!present.has(`${index}/${count}`)) missing.push(`${index}/${count}`);
    }
  }
  if (missing.length === 0) return undefined;
  const rest = missing.length > MOST_SHARDS_NAMED ? ' and more' : '';
  return `no report came from shard ${missing.slice(0, MOST_SHARDS_NAMED).join(', ')}${rest}`;
}

/**
 * @param {Explore.Searched[]} parts Of one program.
 * @returns {Explore.Searched}
 */
function join(parts) {
  // A shard that was run twice has covered no more for it.
  const best = groupsOf(parts, ({ shards }) => shards)
    .map((repeats) => repeats.reduce((a, b) => b.tried > a.tried ? b : a));
  const shards = [...new Set(parts.flatMap((part) => part.shards))];
  const missing = describeMissing(shards);
  const all = parts.flatMap((part) => part.findings);
  // A test that one shard never saw pass is flaky if another did.
  const findings = groupsOf(all, ({ test, file, site }) => [file, test ?? site])
    .map((same) => same.find(({ kind }) => kind !== 'plain') ?? same[0]);
  const endings = parts.map(({ ended }) => ended);
  return {
    name: parts[0].name,
    shards,
    schedules: sumOf(parts, 'schedules'),
    completeUpTo: missing ? 0 : Math.min(...best.map(({ completeUpTo }) => completeUpTo)),
    tried: sumOf(best, 'tried'),
    left: sumOf(best, 'left'),
    seconds: Number(sumOf(parts, 'seconds').toFixed(3)),
    ended: endings.includes('interrupted')
      ? 'interrupted' : endings.find((ended) => ended !== 'finished') ?? 'finished',
    problem: parts.find(({ problem }) => problem)?.problem ?? missing,
    findings,
  };
}

function merge() {
  const paths = readReportPaths();
  const given = process.argv.slice(1);
  if (given.length === 0) throw new Refusal('--explore-merge needs the JSON reports to merge');
  if (paths.some((path) => /\.html$/i.test(path))) {
    throw new Refusal('--explore-merge writes .json and .xml. Only a search can write .html');
  }
  const reports = given.map(readReport);
  const programs =
    groupsOf(reports.flatMap((each) => each.programs), ({ name }) => [name]).map(join);
  const outcomes = groupsOf(reports.flatMap((each) => each.outcomes),
    ({ testFile, exitCode, stdout }) => [testFile, exitCode, stdout])
    .map((same) => ({ ...same[0], runs: same.reduce((total, { runs }) => total + runs, 0) }));
  const uncontrolled = groupsOf(reports.flatMap((each) => each.uncontrolled),
    ({ what, site }) => [what, site]).map(([first]) => first);
  const display = new Display();
  for (const { name, findings } of programs) {
    display.subject = name;
    display.say(findings.flatMap(describeFinding));
  }
  display.subject = undefined;
  display.say(describeTotals(programs));
  for (const path of paths) writeReport(path, { programs, outcomes, uncontrolled });
  annotate(programs);
  exitNow(statusOf(programs));
}

module.exports = { merge };
