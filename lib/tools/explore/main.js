'use strict';

// `gyre --explore`: searches each program in turn, tells the user, and ends the process.

const { now } = require('../../prelude/clock.js');
const { exitNow } = require('../../prelude/exit.js');
const { isTerminal } = require('../../base/stdio-write.js');
const { COULD_NOT_EXPLORE } = require('./flags.js');
const { Interruption, Runner } = require('./runner.js');
const { Search } = require('./search.js');
const { readSettings } = require('./settings.js');

const { writeText } = binding('stdio');

const FOUND_FAILURE = 1;
const INTERRUPTED = 130;
const CLEAR_LINE = '\r\x1b[K';

/** @typedef {import('./settings.js').Settings} Settings */

/** One line that is rewritten on a terminal, and a line now and then in a log. */
class Display {
  #isLive = isTerminal(2);
  #period = this.#isLive ? 100 : 5000;
  #shownAt = now();
  #budget;

  /** @param {number} budget */
  constructor(budget) {
    this.#budget = budget;
  }

  /** @param {Search} search */
  ran({ schedules, completeUpTo }) {
    if (now() - this.#shownAt < this.#period) return;
    this.#shownAt = now();
    const text = `Exploring: ${schedules} of ${this.#budget} schedules, depth ${completeUpTo + 1}`;
    writeText(2, this.#isLive ? `${CLEAR_LINE}${text}` : `${text}\n`);
  }

  /** @param {Search} _search @param {number} schedule */
  failed(_search, schedule) {
    this.say([`Found a failure in schedule ${schedule}.`]);
  }

  retracted() {
    this.say(['It did not happen again when replayed.']);
  }

  /** @param {string[]} lines */
  say(lines) {
    if (this.#isLive) writeText(2, CLEAR_LINE);
    writeText(1, lines.map((line) => `${line}\n`).join(''));
  }
}

/**
 * @param {Settings} settings
 * @param {Display} display
 */
function searchAll(settings, display) {
  const runner = new Runner();
  /** @type {Search[]} */
  const searches = [];
  for (const testFile of settings.programs) {
    if (testFile !== undefined) display.say([`# ${testFile}`]);
    const search = new Search(runner, settings, testFile, display);
    let interrupted = false;
    try {
      search.run();
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      interrupted = true;
      display.say(['Interrupted.']);
    }
    if (search.baseline) {
      const { caveats, verdict } = require('./summary.js');
      searches.push(search);
      display.say([...verdict(search, settings.shard), ...caveats(search, runner.sharing)]);
    }
    if (search.failure || interrupted) return { searches, interrupted };
  }
  return { searches, interrupted: false };
}

/**
 * @param {Settings} settings
 * @param {Search[]} searches
 * @param {Display} display
 */
function writeFiles({ scheduleOut, report, shard }, searches, display) {
  const last = searches.at(-1);
  let schedule;
  // Any run shows a failure of the default schedule, so that is saved only on request.
  if (last.failure && (last.failure.neighbour || scheduleOut !== undefined)) {
    const { path, command } = require('./output.js').saveSchedule(last, scheduleOut);
    display.say(['To make it happen again:', `  ${command}`]);
    schedule = path;
  }
  if (report === undefined) return;
  const { writeHtmlReport, writeJsonReport } = require('./output.js');
  if (/\.json$/i.test(report)) writeJsonReport(report, searches, schedule);
  else writeHtmlReport(report, last, require('./summary.js').verdict(last, shard).join('\n'));
}

function explore() {
  const settings = readSettings();
  const display = new Display(settings.runs);
  const { searches, interrupted } = searchAll(settings, display);
  if (searches.length > 0) writeFiles(settings, searches, display);
  if (searches.at(-1)?.failure) exitNow(FOUND_FAILURE);
  if (interrupted) exitNow(INTERRUPTED);
  const { doubts } = require('./summary.js');
  const isDoubtful = searches.some((search) => doubts(search).length + search.misjudged.length > 0);
  exitNow(isDoubtful ? COULD_NOT_EXPLORE : 0);
}

module.exports = { explore };
