'use strict';

// Ties the tests of this process to the process: stray errors, a drained loop, the exit code.

const { relative, resolve } = require('../../base/path/posix.js');
const { reportUncaught } = require('../../prelude/exceptions.js');
const { queueMicrotask } = require('../../prelude/microtasks.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { option, optionList } = require('../../base/options.js');
const { isFailure, testFailure } = require('./failure.js');
const { Filter, toRegExps } = require('./filter.js');
const { describeSeed, seedFromFlags } = require('./random-order.js');
const { Report } = require('./report.js');
const { Test, owner } = require('./test.js');
const { isTestChild, parentSink } = require('./wire.js');

/** @type {Session | undefined} */
let session;

class Root extends Test {
  onIdle() {
    // `after` hooks often close what keeps the loop alive, so they cannot wait for it to drain.
    if (this.session.loading) return;
    this.runAfterHooks().then(() => {
      if (this.idle && this.session.forceExit) this.session.end().then(() => process.exit());
    });
  }
}

/** One run of the tests that this process declares. */
class Session {
  nextId = 0;
  /** True while more test files are to be loaded. */
  loading = false;
  /** @type {string | undefined} */
  entryFile = process.argv[1] && resolve(process.argv[1]);
  /** @type {Promise<void> | undefined} */
  #ended;
  #listeners = Object.entries({
    uncaughtException: (/** @type {any} */ error) => this.#onStray(error, 'uncaughtException'),
    unhandledRejection: (/** @type {any} */ error) => this.#onStray(error, 'unhandledRejection'),
    beforeExit: () => this.#onDrained(),
    exit: () => this.#onExit(),
  });

  /**
   * @param {Report} report
   * @param {Filter} filter
   * @param {{ timeout?: number, forceExit?: boolean, setsExitCode: boolean,
   *   seed?: number }} options
   */
  constructor(report, filter, { timeout, forceExit, setsExitCode, seed }) {
    this.seed = seed;
    this.report = report;
    this.filter = filter;
    this.forceExit = forceExit;
    this.setsExitCode = setsExitCode;
    this.root = new Root(null, { name: '<root>', options: { timeout }, fn() {} }, this);
    for (const [event, listener] of this.#listeners) process.on(event, listener);
    session = this;
  }

  start() {
    this.loading = false;
    this.root.open = true;
    this.root.startChildren();
  }

  /**
   * @param {any} error
   * @param {'uncaughtException' | 'unhandledRejection'} event
   */
  #onStray(error, event) {
    /** @type {Test | undefined} */
    const test = owner.getStore();
    if (test?.state === 'running' || test?.state === 'queued') {
      test.stop(isFailure(error) ? error : testFailure(error, event));
      return;
    }
    if (!test && !this.root.open && !this.loading) {
      // The file itself threw: that is an ordinary crash.
      this.#detach();
      reportUncaught(error, event);
      return;
    }
    const at = test?.location;
    const where = at ? ` at ${relative(process.cwd(), at.file)}:${at.line}:${at.column}` : '';
    const text = error instanceof Error ? String(error) : inspect(error);
    this.report.diagnostics.push(
      `Error: ${test ? `Test "${test.name}"${where}` : 'A resource'} generated asynchronous ` +
      `activity after the test ended. This activity created the error "${text}" ` +
      `${test ? 'and would have caused the test to fail, but instead' : 'which'} triggered an ` +
      `${event} event${test ? '' : ', caught by the test runner'}.`);
    this.report.success = false;
  }

  async #onDrained() {
    const { root } = this;
    // Whatever is still running can never finish. The tests behind it get their turn.
    if (!root.idle) {
      const message = 'Promise resolution is still pending but the event loop has already resolved';
      const stuck = root.children.filter((test) => test.state === 'running');
      if (stuck.length === 0) root.cancelChildren(testFailure(message, 'cancelledByParent'));
      for (const test of stuck) test.stop(testFailure(message, 'cancelledByParent'));
      require('../../prelude/immediates.js').setImmediate(() => {});
      return;
    }
    await root.runAfterHooks();
    await this.end();
  }

  #onExit() {
    // process.exit() in the middle of the run must not pass for success.
    const { root, report } = this;
    if (!root.idle) {
      report.diagnostics.push('Error: The process exited before all of its tests had finished.');
      report.success = false;
    }
    this.end();
  }

  #detach() {
    for (const [event, listener] of this.#listeners) process.off(event, listener);
  }

  /** @returns {Promise<void>} */
  end() {
    if (this.#ended) return this.#ended;
    this.#detach();
    const { root, report } = this;
    if (root.failure && !root.children.some((test) => test.failure === root.failure)) {
      const name = this.entryFile ?? root.name;
      const details = { duration_ms: 0, type: 'test', error: root.failure };
      report.emit('test:start', { name, nesting: 0 });
      report.emit('test:fail', { name, nesting: 0, details });
    }
    report.diagnostics.unshift(...root.diagnostics);
    this.#ended = Promise.resolve(report.end(isTestChild() ? this.entryFile : undefined));
    if (!report.success && this.setsExitCode) process.exitCode ||= 1;
    return this.#ended;
  }
}

function flaggedCoverage() {
  const { Coverage, coverageFromFlags } = require('./coverage/index.js');
  return new Coverage(coverageFromFlags());
}

/** Starts the run that a file begins by declaring its first test. */
function startImplicitSession() {
  const child = isTestChild();
  const sink = child ? parentSink() : require('./output.js').sinkFromFlags();
  const unflagged = child ? 'ignored' : 'honoured';
  const filter = new Filter(
    toRegExps(optionList('--test-name-pattern'), '--test-name-pattern'),
    toRegExps(optionList('--test-skip-pattern'), '--test-skip-pattern'),
    option('--test-only') ? 'required' : unflagged,
    optionList('--experimental-test-tag-filter'));
  const report = new Report(sink, {
    coverage: option('--experimental-test-coverage') && !child ? flaggedCoverage() : undefined,
    rerunPath: option('--test-rerun-failures'),
  });
  const created = new Session(report, filter, {
    timeout: Number(option('--test-timeout')) || undefined,
    forceExit: Boolean(option('--test-force-exit')),
    setsExitCode: true,
    seed: seedFromFlags(),
  });
  if (created.seed !== undefined && !child) {
    created.report.diagnostics.push(describeSeed(created.seed));
  }
  queueMicrotask(() => created.start());
  return created;
}

/** The test or suite to which a declaration made now belongs. @returns {Test} */
function currentParent() {
  return owner.getStore() ?? (session ?? startImplicitSession()).root;
}

module.exports = { Session, currentParent };
