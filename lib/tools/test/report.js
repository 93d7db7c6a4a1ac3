'use strict';

const { now } = require('../../prelude/clock.js');
const { CANCELLATIONS } = require('./failure.js');

/**
 * The fields of `data` depend on `type`, as the events of a TestsStream are documented.
 * @typedef {{ type: string, data: Record<string, any> }} TestEvent
 * @typedef {{ write(event: TestEvent): void, end(): void | Promise<void> }} Sink
 */

/**
 * A duration as events give it: in milliseconds, to the nanosecond.
 * @param {number} ms
 */
function roundDuration(ms) {
  return Math.round(ms * 1e6) / 1e6;
}

/** Counts the results of a run on their way to a sink, and closes with the totals. */
class Report {
  counts = {
    tests: 0, failed: 0, passed: 0, cancelled: 0, skipped: 0, todo: 0, topLevel: 0, suites: 0,
  };
  success = true;
  /** Remarks on the run as a whole. @type {string[]} */
  diagnostics = [];
  #start = now();
  #sink;
  #coverage;

  /**
   * @param {Sink} sink
   * @param {{ coverage?: InstanceType<typeof import('./coverage/index.js').Coverage>,
   *   rerunPath?: string }} extras
   */
  constructor(sink, { coverage, rerunPath }) {
    this.#sink = sink;
    this.rerun = rerunPath ? new (require('./rerun.js').Rerun)(rerunPath) : undefined;
    this.#coverage = coverage;
    coverage?.start();
  }

  /**
   * @param {string} type
   * @param {TestEvent['data']} data
   */
  emit(type, data) {
    if (type === 'test:pass' || type === 'test:fail') this.#count(data);
    if (type === 'test:pass') this.rerun?.record(data);
    this.#sink.write({ type, data });
  }

  /** @param {TestEvent['data']} result */
  #count(result) {
    const { counts } = this;
    const { type, error } = result.details;
    if (result.nesting === 0) result.testNumber = ++counts.topLevel;
    if (error && !result.todo && !result.skip) this.success = false;
    if (type === 'suite') {
      counts.suites++;
      return;
    }
    counts.tests++;
    if (result.skip) counts.skipped++;
    else if (result.todo) counts.todo++;
    else if (!error) counts.passed++;
    else if (CANCELLATIONS.has(error.failureType)) counts.cancelled++;
    else counts.failed++;
  }

  /** @param {string} [file] The one file that the run covered, if so. */
  end(file) {
    const { summary, errors = [] } = this.#coverage?.finish() ?? {};
    if (errors.length > 0) this.success = false;
    // A test file's process leaves that to the runner's.
    if (!file) this.rerun?.save();
    const { counts, success } = this;
    const duration = roundDuration(now() - this.#start);
    this.emit('test:plan', { nesting: 0, count: counts.topLevel });
    for (const message of this.diagnostics) {
      this.emit('test:diagnostic', { nesting: 0, message, level: 'info' });
    }
    for (const message of errors) {
      this.emit('test:diagnostic', { nesting: 0, message, level: 'error' });
    }
    // A file's own totals would only repeat part of its parent's.
    const totals = file ? {} : {
      tests: counts.tests,
      suites: counts.suites,
      pass: counts.passed,
      fail: counts.failed,
      cancelled: counts.cancelled,
      skipped: counts.skipped,
      todo: counts.todo,
      duration_ms: duration,
    };
    for (const [name, total] of Object.entries(totals)) {
      this.emit('test:diagnostic', { nesting: 0, message: `${name} ${total}`, level: 'info' });
    }
    if (summary) this.emit('test:coverage', { nesting: 0, summary });
    this.emit('test:summary', { success, counts, duration_ms: duration, file });
    return this.#sink.end();
  }
}

module.exports = { Report, roundDuration };
