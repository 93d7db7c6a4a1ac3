'use strict';

// The objects that test and suite functions receive.

const { MAX_DELAY, clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { invalidArgType } = require('../../base/errors.js');
const {
  validateFunction, validateNumber, validateObject, validateString, validateUint32,
} = require('../../base/validate.js');
const { parseDeclaration } = require('./declaration.js');
const { testFailure } = require('./failure.js');

/** @typedef {import('./test.js').Test} Test */
/** @typedef {import('./invoke.js').Limits} Limits */

const ASSERTIONS = [
  'deepEqual', 'deepStrictEqual', 'doesNotMatch', 'doesNotReject', 'doesNotThrow', 'equal', 'fail',
  'ifError', 'match', 'notDeepEqual', 'notDeepStrictEqual', 'notEqual', 'notStrictEqual', 'ok',
  'partialDeepStrictEqual', 'rejects', 'strictEqual', 'throws',
];

/** @type {Map<string, Function>} */
const customAssertions = new Map();

/**
 * @param {string} name
 * @param {Function} fn
 */
function registerAssertion(name, fn) {
  validateString(name, 'name');
  validateFunction(fn, 'fn');
  customAssertions.set(name, fn);
}

/** The number of assertions and subtests that a test promises to make. */
class Plan {
  #expected;
  #actual = 0;
  #wait;
  /** @type {(() => void) | undefined} */
  #onMet;

  /**
   * @param {number} count
   * @param {{ wait?: boolean | number }} [options]
   */
  constructor(count, options = {}) {
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, MAX_DELAY);
    else if (typeof wait !== 'boolean') {
      throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    }
    this.#expected = count;
    this.#wait = wait;
  }

  count() {
    if (++this.#actual === this.#expected) this.#onMet?.();
  }

  async check() {
    const wait = this.#wait;
    if (wait !== false && this.#actual < this.#expected) {
      const { promise, resolve, reject } = Promise.withResolvers();
      const timer = wait === true ? undefined : setTimeout(() => {
        const message = `plan timed out after ${wait}ms with ${this.#actual} assertions ` +
          `when expecting ${this.#expected}`;
        reject(testFailure(message, 'testTimeoutFailure'));
      }, wait);
      this.#onMet = () => resolve(clearTimeout(timer));
      await promise;
    }
    if (this.#actual !== this.#expected) {
      const message = `plan expected ${this.#expected} assertions but received ${this.#actual}`;
      throw testFailure(message, 'testCodeFailure');
    }
  }
}

class SuiteContext {
  #test;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get signal() { return this.#test.signal; }
  get name() { return this.#test.name; }
  get filePath() { return this.#test.session.entryFile; }
  get fullName() { return this.#test.lineage.map(({ name }) => name).join(' > ') || this.name; }
  get passed() { return !this.#test.failure; }
  get attempt() { return this.#test.attempt; }

  /** @param {string} message */
  diagnostic(message) {
    this.#test.diagnostics.push(message);
  }

  /**
   * Unlike a diagnostic, this is reported at once.
   * @param {string} message
   * @param {any} [data]
   */
  log(message, data) {
    validateString(message, 'message');
    const { name, nesting, id: testId, location, session } = this.#test;
    session.report.emit('test:log', { name, nesting, testId, message, data, ...location });
  }
}

class TestContext extends SuiteContext {
  #test;
  /** @type {Record<string, Function> | undefined} */
  #assert;
  /** @type {import('./mock.js').MockTracker | undefined} */
  #mock;

  /** @param {Test} test */
  constructor(test) {
    super(test);
    this.#test = test;
  }

  /** Undoes the mocks of a finished test. @param {TestContext} context */
  static release(context) {
    context.#mock?.reset();
  }

  get error() { return this.#test.failure; }
  get tags() { return Object.freeze([...this.#test.tags]); }
  get workerId() { return Number(process.env.NODE_TEST_WORKER_ID) || undefined; }

  get mock() {
    return this.#mock ??= new (require('./mock.js').MockTracker)();
  }

  get assert() {
    if (this.#assert) return this.#assert;
    /** @type {Record<string, any>} */
    const assert = require('../assert/index.js');
    const { snapshot, fileSnapshot } = require('./snapshot.js');
    const all = [
      ...ASSERTIONS.map((name) => [name, assert[name]]),
      ...Object.entries({ snapshot, fileSnapshot }),
      ...customAssertions,
    ];
    const { checkTruthy } = require('../assert/assertions.js');
    this.#assert = Object.fromEntries(all.map(([name, fn]) => {
      /** @type {(...args: any[]) => unknown} */
      const counted = (...args) => {
        this.#test.plan?.count();
        // Its message quotes the call, which must be the test's and not this one.
        return fn === assert.ok ? checkTruthy(undefined, counted, args) : fn.apply(this, args);
      };
      return [name, counted];
    }));
    return /** @type {Record<string, Function>} */ (this.#assert);
  }

  /**
   * @param {number} count
   * @param {{ wait?: boolean | number }} [options]
   */
  plan(count, options) {
    if (this.#test.plan) throw testFailure('cannot set plan more than once', 'testCodeFailure');
    this.#test.plan = new Plan(count, options);
  }

  /** @param {boolean} value */
  runOnly(value) { this.#test.runOnly = Boolean(value); }

  /** @param {string} [message] */
  skip(message) { this.#test.skip = message || true; }

  /** @param {string} [message] */
  todo(message) { this.#test.todo = message || true; }

  /** @param {any[]} args */
  test(...args) {
    this.#test.plan?.count();
    return this.#test.add('test', parseDeclaration(args, TestContext.prototype.test));
  }

  /** @param {Function} fn @param {Limits} [limits] */
  before(fn, limits) { this.#test.addHook('before', fn, limits); }

  /** @param {Function} fn @param {Limits} [limits] */
  after(fn, limits) { this.#test.addHook('after', fn, limits); }

  /** @param {Function} fn @param {Limits} [limits] */
  beforeEach(fn, limits) { this.#test.addHook('beforeEach', fn, limits); }

  /** @param {Function} fn @param {Limits} [limits] */
  afterEach(fn, limits) { this.#test.addHook('afterEach', fn, limits); }

  /**
   * Calls `condition` until it stops throwing.
   * @param {() => unknown} condition
   * @param {{ interval?: number, timeout?: number }} [options]
   */
  waitFor(condition, options = {}) {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0, MAX_DELAY);
    validateNumber(timeout, 'options.timeout', 0, MAX_DELAY);
    return new Promise((resolve, reject) => {
      /** @type {{ cause?: unknown }} */
      const last = {};
      let expired = false;
      const deadline = setTimeout(() => {
        expired = true;
        reject(new Error('waitFor() timed out', last));
      }, timeout);
      (async function poll() {
        if (expired) return;
        try {
          resolve(await condition());
          clearTimeout(deadline);
        } catch (error) {
          last.cause = error;
          setTimeout(poll, interval);
        }
      })();
    });
  }
}

module.exports = { Plan, SuiteContext, TestContext, registerAssertion };
