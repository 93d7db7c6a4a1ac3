'use strict';

// The files that a search leaves: the failing schedules, and the reports.

const fs = require('../../io/fs/index.js');
const { option, optionList } = require('../../base/options.js');
const { basename, join } = require('../../base/path/posix.js');
const { describeDeviation, explain, raceOf, shortSite } = require('./explain.js');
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

function nameOfProgram() {
  if (option('--eval')) return '[eval]';
  const [script, ...words] = process.argv.slice(1);
  return [shortSite(script), ...words].map(quote).join(' ');
}

/** @param {string} stem @param {string} text An earlier file is kept, unless it is the same. */
function defaultPath(stem, text) {
  const withoutEpoch = (/** @type {string} */ schedule) => schedule.replace(/"epochMs": \d+/, '');
  for (let number = 1; ; number++) {
    const path = `${stem}${number === 1 ? '' : `.${number}`}.schedule.json`;
    if (!fs.existsSync(path)) return path;
    const isSame = fs.statSync(path).isFile() &&
      withoutEpoch(fs.readFileSync(path, 'utf8')) === withoutEpoch(text);
    if (isSame) return path;
  }
}

/** The files of one search's failures. */
class Schedules {
  #askedPath;
  #count = 0;

  /** @param {string | undefined} askedPath For the first. The others are numbered after it. */
  constructor(askedPath) {
    this.#askedPath = askedPath;
  }

  /**
   * @param {Search} search
   * @param {Explore.Failure} failure
   * @returns {{ schedule?: string, replay?: string, debug?: string }}
   */
  save(search, { run, neighbour, symptom, pair }) {
    // Any run shows a failure of the default schedule, so that is saved only on request.
    if (!neighbour && (this.#askedPath === undefined || this.#count > 0)) return {};
    const race = raceOf(pair);
    const title = [symptom.test, symptom.lines[0]].filter(Boolean).join(': ');
    const text = formatSchedule(run, title, race);
    const suffix = ++this.#count === 1 ? '' : `.${this.#count}`;
    const program = search.testFile ?? symptom.file ?? process.argv[1] ?? 'eval';
    const schedule = this.#askedPath?.replace(/(\.schedule)?(\.json)?$/, `${suffix}$&`) ??
      defaultPath(basename(program).replace(/\.[cm]?[jt]sx?$/, ''), text);
    try {
      write(schedule, text);
    } catch (error) {
      const explanation = explain({ run, symptom }).join('\n');
      error.message += `\nHere are the failure and its schedule:\n${explanation}\n${text}`;
      throw error;
    }
    const words = [process.argv0, ...replayArguments(search, schedule)].map(quote);
    const debugFlag = race.length > 0 ? '--break-at-race' : '--inspect-brk';
    return { schedule, replay: words.join(' '), debug: words.toSpliced(2, 0, debugFlag).join(' ') };
  }
}

/**
 * @param {string} path Of a JSON or a JUnit file.
 * @param {Explore.Report} report
 */
function writeReport(path, report) {
  write(path, /\.xml$/i.test(path)
    ? require('./junit.js').formatJUnit(report.programs)
    : require('./report.js').formatReport(report));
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

module.exports = { Schedules, nameOfProgram, writeHtmlReport, writeReport };
