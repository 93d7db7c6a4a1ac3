'use strict';

// The tree of tests: which run, when, with which hooks, and in what order they are reported.

const { AsyncLocalStorage } = require('../../core/async/index.js');
const { now } = require('../../prelude/clock.js');
const { queueMicrotask } = require('../../prelude/microtasks.js');
const { invalidArgType } = require('../../base/errors.js');
const { validateFunction, validateUint32 } = require('../../base/validate.js');
const { Plan, SuiteContext, TestContext } = require('./context.js');
const { judgeExpected, toExpectation } = require('./expected-failure.js');
const { isFailure, testFailure } = require('./failure.js');
const { invoke, validateLimits, watchLimits } = require('./invoke.js');
const { RandomOrder } = require('./random-order.js');
const { roundDuration } = require('./report.js');
const { toTags } = require('./tags.js');

/** @typedef {import('./failure.js').Failure} Failure */
/** @typedef {import('./invoke.js').Limits} Limits */
/** @typedef {import('./declaration.js').Declaration} Declaration */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/** @typedef {Limits & { fn: Function, outcome?: Promise<void>, hasPassed?: boolean }} Hook */

/** The test on whose behalf code is running. @type {{ run: Function, getStore(): any }} */
const owner = new AsyncLocalStorage();

/**
 * @param {unknown} concurrency
 * @param {number} inherited
 */
function resolveConcurrency(concurrency, inherited) {
  if (concurrency === undefined || concurrency === null) return inherited;
  if (typeof concurrency === 'boolean') return concurrency ? Infinity : 1;
  if (typeof concurrency !== 'number') {
    throw invalidArgType('options.concurrency', ['boolean', 'number'], concurrency);
  }
  validateUint32(concurrency, 'options.concurrency', 1);
  return concurrency;
}

class Test {
  type = 'test';
  /** @type {Test[]} */
  children = [];
  /** @type {Record<HookKind, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {Failure | null} */
  failure = null;
  /** @type {'queued' | 'running' | 'finished' | 'filtered'} */
  state = 'queued';
  /** @type {Plan | null} */
  plan = null;
  /** Whether only the children marked `only` run. */
  runOnly = false;
  /** Whether children may start. */
  open = false;
  duration = 0;
  #number = 0;
  #nextToStart = 0;
  #nextToReport = 0;
  #started = 0;
  #running = 0;
  #announced = false;
  /** @type {PromiseWithResolvers<void>} */
  #finished = Promise.withResolvers();
  /** Settles when the test is cut short. @type {PromiseWithResolvers<void>} */
  #stopped = Promise.withResolvers();
  /** @type {import('../../core/web/abort.js').AbortController | undefined} */
  #controller;
  /** @type {TestContext | SuiteContext | undefined} */
  #context;
  /** @type {RandomOrder | undefined} */
  #order;

  /**
   * @param {Test | null} parent
   * @param {Declaration} declaration
   * @param {import('./root.js').Session} session
   */
  constructor(parent, { name, options, fn, location }, session) {
    validateLimits(options);
    this.parent = parent;
    this.session = session;
    if (session.seed !== undefined) this.#order = new RandomOrder(session.seed);
    this.id = session.nextId++;
    this.name = name;
    this.fn = fn;
    this.location = location;
    /** @type {number} */
    this.nesting = parent ? parent.nesting + 1 : -1;
    /** @type {number} */
    this.concurrency = resolveConcurrency(options.concurrency, parent?.concurrency ?? 1);
    /** @type {number | null | undefined} */
    this.timeout = options.timeout ?? parent?.timeout;
    this.outerSignal = options.signal;
    this.only = Boolean(options.only);
    /** @type {string | boolean | undefined} */
    this.skip = options.skip || undefined;
    /** @type {string | boolean | undefined} */
    this.todo = options.todo || options.todo === '' || (parent?.todo ? true : undefined);
    /** @type {import('./expected-failure.js').Expectation | undefined} */
    this.expectFailure = toExpectation(options.expectFailure) ?? parent?.expectFailure;
    /** @type {string[]} */
    this.tags = [...new Set([...(parent?.tags ?? []), ...toTags(options.tags)])];
    /** @type {import('./rerun.js').Identity | undefined} */
    this.identity = parent ? session.report.rerun?.identify(this) : undefined;
    if (options.plan !== undefined) this.plan = new Plan(options.plan);
  }

  /** @returns {TestContext | SuiteContext} */
  get context() {
    return this.#context ??= this.type === 'test' ? new TestContext(this) : new SuiteContext(this);
  }

  get attempt() {
    return this.session.report.rerun?.attempt ?? 0;
  }

  get signal() {
    this.#controller ??= new (require('../../core/web/abort.js').AbortController)();
    if (this.state === 'finished') this.#controller.abort();
    return this.#controller.signal;
  }

  /** This test and the ones around it, outermost first, without the root. @returns {Test[]} */
  get lineage() {
    return this.parent ? [...this.parent.lineage, this] : [];
  }

  /**
   * @param {'test' | 'suite'} type
   * @param {Declaration} declaration
   * @returns {Promise<void>} Settles when the child has finished.
   */
  add(type, declaration) {
    const late = this.state === 'finished';
    const parent = late ? this.session.root : this;
    const child = new (type === 'suite' ? Suite : Test)(parent, declaration, this.session);
    if (late) {
      const message = 'test could not be started because its parent finished';
      child.fail(testFailure(message, 'parentAlreadyFinished'));
    }
    parent.children.push(child);
    if (child instanceof Suite) child.build();
    if (this.session.filter.admitsName(child)) child.#emit('test:enqueue', { type });
    // There is a choice only among the siblings that have been declared.
    if (parent.#order) queueMicrotask(() => parent.startChildren());
    else parent.startChildren();
    // A suite's children wait for its function, which must therefore not wait for them.
    return parent instanceof Suite ? Promise.resolve() : child.#finished.promise;
  }

  /**
   * @param {HookKind} kind
   * @param {Function} fn
   * @param {Limits} [limits]
   */
  addHook(kind, fn, limits) {
    validateFunction(fn, 'fn');
    const hook = { fn, timeout: limits?.timeout, signal: limits?.signal };
    validateLimits(hook);
    this.hooks[kind].push(hook);
    // There is no later moment for the `before` hook of a test that is under way.
    if (kind === 'before' && !(this instanceof Suite)) {
      this.#runOnce(hook).catch((failure) => this.fail(failure));
    }
  }

  /** The first failure is the one reported. @param {Failure} failure */
  fail(failure) {
    this.failure ??= failure;
  }

  /** Fails the test without waiting for its function. @param {Failure} failure */
  stop(failure) {
    this.fail(failure);
    this.#stopped.resolve();
    this.#controller?.abort();
  }

  /** @param {Failure} failure */
  cancelChildren(failure) {
    for (const child of this.children) {
      if (child.state === 'running' || child.state === 'queued') child.stop(failure);
    }
  }

  get idle() {
    return this.#running === 0 && this.#nextToStart === this.children.length;
  }

  startChildren() {
    while (this.open && this.#running < this.concurrency &&
           this.#nextToStart < this.children.length) {
      this.#order?.choose(this.children, this.#nextToStart);
      const child = this.children[this.#nextToStart++];
      this.#running++;
      owner.run(child, () => child.#run()).then(() => {
        this.#running--;
        child.#finished.resolve();
        this.session.root.flush();
        this.startChildren();
        if (this.idle) this.onIdle();
      });
    }
  }

  /** Called whenever the last child so far has finished. */
  onIdle() {}

  /** @returns {Promise<void> | undefined} What must settle before the filter can be applied. */
  ready() {
    return undefined;
  }

  async #run() {
    const parent = /** @type {Test} */ (this.parent);
    const building = this.ready();
    if (building) await Promise.race([building, this.#stopped.promise]);
    if (!this.session.filter.admits(this)) {
      this.state = 'filtered';
      return;
    }
    this.#number = ++parent.#started;
    this.state = 'running';
    this.#emit('test:dequeue', { type: this.type });
    const wasCancelled = this.failure?.failureType === 'cancelledByParent';
    const start = now();
    if (!this.skip && !this.failure) {
      await (this.#earlierPass ? this.#recall() : this.#execute(parent));
    }
    if (!wasCancelled) this.duration = this.#earlierPass?.duration_ms ?? now() - start;
    await this.#finishChildren();
    this.#judge();
    this.state = 'finished';
    this.#controller?.abort();
    const details = { ...this.#details(), passed: !this.failure };
    this.#emit('test:complete', { testNumber: this.#number, details, ...this.#directive() });
  }

  /** A suite runs again, since it may hold new tests. */
  get #earlierPass() {
    return this.type === 'test' ? this.identity?.earlier : undefined;
  }

  /** Reports again the subtests of a test that passed in an earlier attempt. */
  #recall() {
    this.expectFailure = undefined;
    for (const { name, ...location } of this.#earlierPass?.children ?? []) {
      this.add('test', { name, options: {}, fn() {}, location });
    }
    return this.childrenFinished();
  }

  /** @param {Test} parent */
  async #execute(parent) {
    const around = this.type === 'test' ? [this.session.root, ...parent.lineage] : [];
    // A suite's time limit is a default for its tests, not a bound on their sum.
    const timeout = this.type === 'test' ? this.timeout : null;
    const unwatch = watchLimits({ timeout, signal: this.outerSignal }, (why) => this.stop(why));
    await this.#attempt(async () => {
      for (const hook of parent.hooks.before) await parent.#runOnce(hook);
      for (const hook of around.flatMap((test) => test.hooks.beforeEach)) {
        await this.#runHook('beforeEach', hook);
      }
      if (!this.failure) await this.body();
    });
    unwatch();
    await this.#finishChildren();
    for (const hook of around.reverse().flatMap((test) => test.hooks.afterEach)) {
      await this.#attempt(() => this.#runHook('afterEach', hook), true);
    }
    await this.runAfterHooks();
    if (this.#context instanceof TestContext) TestContext.release(this.#context);
  }

  async body() {
    this.open = true;
    await invoke(this.fn, this.context);
    // On Node, two more rounds of promise jobs still belong to the test.
    await undefined;
    await undefined;
    await this.childrenFinished();
    await this.plan?.check();
  }

  async runBeforeHooks() {
    for (const hook of this.hooks.before) await this.#runOnce(hook);
  }

  async runAfterHooks() {
    for (const hook of this.hooks.after.splice(0)) {
      await this.#attempt(() => this.#runHook('after', hook), true);
    }
  }

  async childrenFinished() {
    this.open = true;
    this.startChildren();
    // A random order moves the children meanwhile.
    do for (const child of this.children) await child.#finished.promise; while (!this.idle);
  }

  async #finishChildren() {
    if (this.idle) return;
    const message = 'test did not finish before its parent and was cancelled';
    this.cancelChildren(testFailure(message, 'cancelledByParent'));
    await this.childrenFinished();
  }

  /**
   * Waits for a step, or until the test is stopped, and records what the step throws.
   * @param {() => Promise<void>} step
   * @param {boolean} [isCleanUp] Clean-up runs even though the test has been stopped already.
   */
  async #attempt(step, isCleanUp = false) {
    if (isCleanUp) this.#stopped = Promise.withResolvers();
    try {
      await Promise.race([step(), this.#stopped.promise]);
    } catch (error) {
      this.fail(isFailure(error) ? error : testFailure(error, 'testCodeFailure'));
    }
  }

  /** @param {Hook} hook */
  #runOnce(hook) {
    if (!hook.outcome) {
      const earlier = this.hooks.before[this.hooks.before.indexOf(hook) - 1];
      const run = () => this.#runHook('before', hook);
      hook.outcome = earlier?.outcome && !earlier.hasPassed ? earlier.outcome.then(run) : run();
    }
    return hook.outcome;
  }

  /**
   * @param {HookKind} kind
   * @param {Hook} hook
   */
  async #runHook(kind, hook) {
    const { promise: cutShort, reject } = Promise.withResolvers();
    const unwatch = watchLimits(hook, reject);
    try {
      await Promise.race([invoke(hook.fn, this.context), cutShort]);
      hook.hasPassed = true;
    } catch (error) {
      const cause = isFailure(error) ? error.cause : error;
      throw testFailure(cause, 'hookFailed', `failed running ${kind} hook`);
    } finally {
      unwatch();
    }
  }

  #judge() {
    if (this.expectFailure && this.type === 'test' && !this.skip) {
      this.failure = judgeExpected(this.expectFailure, this.failure);
    }
    const failed = this.children.filter((child) => child.failure && !child.todo).length;
    if (failed > 0) {
      this.fail(testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed'));
    }
  }

  /**
   * Reports what has finished, in the order of declaration.
   * @returns {boolean} Whether all of this test has now been reported.
   */
  flush() {
    if (this.state === 'filtered') return true;
    for (; this.#nextToReport < this.children.length; this.#nextToReport++) {
      if (!this.children[this.#nextToReport].flush()) return false;
    }
    if (this.state !== 'finished') return false;
    const { nesting, location, session: { report } } = this;
    this.#announce();
    if (this.#started > 0) {
      report.emit('test:plan', { nesting: nesting + 1, count: this.#started, ...location });
    }
    const { key, within } = this.identity ?? {};
    this.#emit(this.failure ? 'test:fail' : 'test:pass', {
      testNumber: this.#number, details: this.#details(), ...this.#directive(),
      ...(key && { identity: { key, within } }),
    });
    for (const message of this.diagnostics) {
      report.emit('test:diagnostic', { nesting, message, level: 'info', ...location });
    }
    return true;
  }

  #announce() {
    if (this.#announced || !this.parent) return;
    this.#announced = true;
    this.parent.#announce();
    this.#emit('test:start', {});
  }

  #details() {
    const details = {
      duration_ms: roundDuration(this.duration),
      type: this.type,
      ...(this.identity && { attempt: this.attempt }),
      ...(this.#earlierPass && { passed_on_attempt: this.#earlierPass.passed_on_attempt }),
    };
    return this.failure ? { ...details, error: this.failure } : details;
  }

  #directive() {
    if (this.skip) return { skip: this.skip };
    if (this.todo) return { todo: this.todo };
    return this.expectFailure ? { expectFailure: this.expectFailure.label } : {};
  }

  /**
   * @param {string} type
   * @param {object} data
   */
  #emit(type, data) {
    const { name, nesting, id: testId, tags } = this;
    const parentId = this.parent?.id;
    this.session.report.emit(type,
      { name, nesting, testId, parentId, ...data, tags, ...this.location });
  }
}

/** A group whose function only declares its members; they run once it has returned. */
class Suite extends Test {
  type = 'suite';
  /** @type {Promise<void> | undefined} */
  #built;

  build() {
    if (this.skip) return;
    this.#built = owner.run(this, async () => {
      try {
        await this.fn.call(this.context, this.context);
      } catch (error) {
        this.fail(testFailure(error, 'testCodeFailure'));
      }
    });
  }

  async ready() {
    await this.#built;
    for (const child of this.children) await child.ready();
  }

  async body() {
    await this.runBeforeHooks();
    await this.childrenFinished();
  }
}

module.exports = { Test, owner };
