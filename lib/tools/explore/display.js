'use strict';

// Tells the user how a search is going.

const { now } = require('../../prelude/clock.js');
const { isTerminal } = require('../../base/stdio-write.js');
const { asPlainText } = require('./github.js');

const { writeText } = binding('stdio');

const CLEAR_LINE = '\r\x1b[K';

/** @typedef {import('./search.js').Search} Search */

/** Progress is one line that is rewritten on a terminal, and a line now and then in a log. */
class Display {
  /** @type {string | undefined} The test file that what follows is about. */
  subject;
  /** @type {string | undefined} */
  #heading;
  #isLive = isTerminal(2);
  #period = this.#isLive ? 100 : 5000;
  #shownAt = now();
  #budget;

  /** @param {number} [budget] In schedules. */
  constructor(budget = Infinity) {
    this.#budget = Number.isFinite(budget) ? ` of ${budget}` : '';
  }

  /** @param {Search} search */
  ran({ schedules, completeUpTo }) {
    if (now() - this.#shownAt < this.#period) return;
    this.#shownAt = now();
    const text = `Exploring: ${schedules}${this.#budget} schedules, depth ${completeUpTo + 1}`;
    writeText(2, this.#isLive ? `${CLEAR_LINE}${text}` : `${text}\n`);
  }

  /** @param {Search} search @param {number} schedule */
  failed(search, schedule) {
    this.say([`Found a failure in schedule ${schedule}.`]);
  }

  retracted() {
    this.say(['It did not happen again when replayed.']);
  }

  /** @param {string[]} lines */
  say(lines) {
    if (this.#isLive) writeText(2, CLEAR_LINE);
    if (lines.length === 0) return;
    const heading = this.subject && this.subject !== this.#heading ? [`# ${this.subject}`] : [];
    this.#heading = this.subject;
    writeText(1, asPlainText([...heading, ...lines].map((line) => `${line}\n`).join('')));
  }

  /** @param {string} reason Why a program cannot be explored. */
  complain(reason) {
    this.say([]);
    writeText(2, asPlainText(`gyre: ${this.subject ? `${this.subject}: ` : ''}${reason}\n`));
  }
}

module.exports = { Display };
