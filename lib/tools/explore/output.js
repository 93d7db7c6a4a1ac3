'use strict';

// The files that a search leaves: the failing schedule, and the report.

const fs = require('../../io/fs/index.js');
const { optionList } = require('../../base/options.js');
const { basename, join } = require('../../base/path/posix.js');
const { describeDeviation, describeSymptom, explain } = require('./explain.js');
const { Refusal, flagsOfProgram } = require('./flags.js');
const { formatSchedule } = require('./schedule-file.js');

/** How many times its usual limit a traced run may take. */
const TRACING_ALLOWANCE = 5;

/** @typedef {import('./search.js').Search} Search */

/** @param {string} path @param {string} text */
function write(path, text) {
  try {
    fs.writeFileSync(path, text);
  } catch (error) {
    throw new Refusal(`cannot write ${path}: ${error.message}`);
  }
}

/** @param {string} word */
function quote(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Search} search @param {string} schedule */
function replayArguments({ testFile }, schedule) {
  const program = testFile === undefined ? process.argv.slice(1) : [testFile];
  const separator = program[0]?.startsWith('-') ? ['--'] : [];
  const reset = optionList('--explore-before-each').map((text) => `--explore-before-each=${text}`);
  // Otherwise the second replay would start from what the first one wrote.
  const [, haveWritten] = binding('explore').sideEffects();
  const own = [`--replay=${schedule}`, ...reset, ...haveWritten ? ['--explore-protect'] : []];
  return [...own, ...flagsOfProgram(), ...separator, ...program];
}

/** @param {Search} search @param {string} text An earlier file is kept, unless it is the same. */
function defaultPath({ testFile }, text) {
  const stem = basename(testFile ?? process.argv[1] ?? 'eval').replace(/\.[cm]?[jt]s$/, '');
  const withoutEpoch = (/** @type {string} */ schedule) => schedule.replace(/"epochMs": \d+/, '');
  for (let number = 1; ; number++) {
    const path = `${stem}${number === 1 ? '' : `.${number}`}.schedule.json`;
    if (!fs.existsSync(path)) return path;
    const isSame = fs.statSync(path).isFile() &&
      withoutEpoch(fs.readFileSync(path, 'utf8')) === withoutEpoch(text);
    if (isSame) return path;
  }
}

/**
 * @param {Search} search One that has a failure.
 * @param {string} [path]
 */
function saveSchedule(search, path) {
  const { failure: { run, neighbour }, baseline } = search;
  const text = formatSchedule(run, describeSymptom(run, neighbour && baseline)[0].trim());
  path ??= defaultPath(search, text);
  try {
    write(path, text);
  } catch (error) {
    error.message += `\nHere is the schedule:\n${text}`;
    throw error;
  }
  return { path, command: [process.argv0, ...replayArguments(search, path)].map(quote).join(' ') };
}

/**
 * @param {string} path
 * @param {Search[]} searches
 * @param {string} [schedule]
 */
function writeJsonReport(path, searches, schedule) {
  const failed = searches.find(({ failure }) => failure);
  const report = {
    format: 'gyre-explore-report',
    version: 1,
    schedules: searches.reduce((total, { schedules }) => total + schedules, 0),
    completeUpTo: Math.min(...searches.map(({ completeUpTo }) => completeUpTo)),
    outcomes: searches.flatMap(({ outcomes, testFile }) => (
      [...outcomes.values()].map((outcome) => ({ ...outcome, testFile })))),
    uncontrolled: searches.flatMap(({ notes }) => (
      [...notes.values()].map(([what, site]) => ({ what, site })))),
    failure: failed ? { explanation: explain(failed.failure), schedule } : null,
  };
  write(path, `${JSON.stringify(report, null, 2)}\n`);
}

/** @param {Explore.Run} run */
function delaysOf(run) {
  return run.deviations.map((point) => ({
    time: Math.min(point.time + point.delay, run.events[point.next]?.time ?? Infinity),
    text: describeDeviation(run, point),
  }));
}

/**
 * Replays the runs once more, traced, and puts the traces on one page.
 * @param {string} path
 * @param {Search} search
 * @param {string} explanation
 */
function writeHtmlReport(path, search, explanation) {
  const { spawnSync } = require('../../io/child/index.js');
  const { failure, baseline } = search;
  /** @type {[string, Explore.Run][]} */
  const runs = failure?.neighbour
    ? [['Passing run', failure.neighbour], ['Failing run', failure.run]]
    : [[failure ? 'Failing run' : 'Passing run', baseline]];
  const folder = fs.mkdtempSync(join(require('../../io/os/index.js').tmpdir(), 'gyre-report-'));
  try {
    const pages = runs.map(([, run], index) => {
      const [schedule, page] = ['json', 'html'].map((ending) => join(folder, `${index}.${ending}`));
      write(schedule, formatSchedule(run));
      const flags = [`--trace-loop=${page}`, ...run.plan.hasRunner ? ['--trace-own-code'] : []];
      spawnSync(process.execPath, [...flags, ...replayArguments(search, schedule)],
        { stdio: 'ignore', timeout: TRACING_ALLOWANCE * Math.ceil(run.plan.realTimeLimit / 1000) });
      return page;
    });
    const commentary = {
      explanation, runs: runs.map(([label, run]) => ({ label, delays: delaysOf(run) })),
    };
    const problem = binding('explore').writeComparison(path, pages, JSON.stringify(commentary));
    if (problem) throw new Refusal(problem);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

module.exports = { saveSchedule, writeHtmlReport, writeJsonReport };
