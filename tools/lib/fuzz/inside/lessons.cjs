// Learns what each function takes from its own complaints, which leads past its checks to the code
// behind them. A plan is `{makers, changed}`: the arguments, and the place of the newest.
'use strict';

const { note } = require('./journal.cjs');
const { below, chance, pick } = require('./random.cjs');
const { attempt } = require('./targets.cjs');
const { chooseMaker } = require('./values.cjs');

const MOST_ARGUMENTS = 7;
const PLANS_KEPT = 8;
/** What a call adds to the effort spent on its function. */
const EFFORT = { searching: 1, accepted: 4, unsupported: 100 };

class Lesson {
  effort = 0;
  optionNames = new Set();
  #name;
  #pace = EFFORT.searching;
  #accepted = [];
  /** Each complaint, to the latest plan that drew it. */
  #refused = new Map();

  constructor(name) {
    this.#name = name;
  }

  plan() {
    this.effort += this.#pace;
    if (this.#accepted.length > 0 && chance(85)) {
      const { makers } = pick(this.#accepted);
      return change(makers, below(makers.length + 1));
    }
    if (this.#refused.size === 0) return { makers: [], changed: -1 };
    const complaints = [...this.#refused.keys()];
    const complaint = chance(70) ? complaints.at(-1) : pick(complaints);
    const { makers, changed } = this.#refused.get(complaint);
    // Most functions check from left to right.
    const place = chance(50) ? changed + 1 : below(makers.length + 1);
    return change(makers, place, complaint);
  }

  accepted(plan) {
    if (this.#accepted.length === 0) note('accepted', this.#name);
    this.#pace = EFFORT.accepted;
    this.#accepted[Math.min(this.#accepted.length, below(PLANS_KEPT))] = plan;
  }

  refused(plan, error) {
    attempt(() => {
      if (error.code === 'ERR_GYRE_UNSUPPORTED') this.#pace = EFFORT.unsupported;
      // The system's refusal comes after all the checks.
      if (error.syscall !== undefined) return this.accepted(plan);
      if (this.#refused.size > 0 && /mischief|patience|revoked|detached/.test(error.message))
        return;
      const complaint = error.message.split(/Received|: /)[0].replace(/\d+/g, '').slice(0, 120);
      if (!this.#refused.has(complaint) || chance(10)) this.#refused.set(complaint, plan);
    });
  }
}

function change(makers, place, complaint) {
  const changed = Math.min(place, makers.length, MOST_ARGUMENTS - 1);
  // Putting one in ahead of a callback fills an optional place.
  const replaced = complaint === undefined && chance(20) ? 0 : 1;
  const all = makers.toSpliced(changed, replaced, chooseMaker(complaint));
  return { makers: all.slice(0, MOST_ARGUMENTS), changed };
}

const lessons = new Map();

function lessonOf(target) {
  if (!lessons.has(target)) lessons.set(target, new Lesson(target.name));
  return lessons.get(target);
}

module.exports = { lessonOf };
