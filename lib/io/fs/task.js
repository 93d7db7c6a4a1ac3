'use strict';

// A file operation is written once, as a function that checks its arguments and returns a Task.
// A Task has had no effect yet: run() does it at once and start() does it on the thread pool.

const { fileError } = require('../../base/system-errors.js');

const errorNames = binding('systemErrors');

/** @typedef {(error: any, value?: any) => void} Done */

/**
 * @typedef {object} Task
 * @property {() => any} run Returns the value or throws.
 * @property {(done: Done) => void} start Calls `done` once, with a null error on success.
 * @property {unknown} [subject] What was read into or written from, to hand back with the count.
 */

/**
 * An operation of several trips yields a Task for each, and is resumed with its value or its error.
 * @template T
 * @typedef {Generator<Task, T, any>} Steps
 */

/**
 * @typedef {object} CallDetails
 * @property {FsBinding.Path} [path] For the error.
 * @property {FsBinding.Path} [dest] For the error.
 * @property {(outcome: any) => unknown} [convert] Makes the value, which is otherwise undefined.
 * @property {string[]} [tolerate] Codes that give undefined rather than an error.
 * @property {unknown} [subject]
 */

/** One call of the binding, and so one trip. */
class Call {
  #syscall;
  #issue;
  #details;

  /**
   * @param {string} syscall
   * @param {(callback?: (outcome: any) => void) => unknown} issue
   * @param {CallDetails} details
   */
  constructor(syscall, issue, details) {
    this.#syscall = syscall;
    this.#issue = issue;
    this.#details = details;
  }

  get subject() {
    return this.#details.subject;
  }

  run() {
    return this.#interpret(this.#issue());
  }

  /** @param {Done} done */
  start(done) {
    this.#issue((outcome) => {
      let value;
      try {
        value = this.#interpret(outcome);
      } catch (error) {
        done(error);
        return;
      }
      done(null, value);
    });
  }

  /** @param {unknown} outcome */
  #interpret(outcome) {
    const details = this.#details;
    if (typeof outcome !== 'number' || outcome >= 0) return details.convert?.(outcome);
    if (details.tolerate?.includes(errorNames.name(outcome))) return undefined;
    throw fileError(outcome, this.#syscall, details.path, details.dest);
  }
}

class Sequence {
  #steps;

  /** @param {Generator<Task, any, any>} steps */
  constructor(steps) {
    this.#steps = steps;
  }

  run() {
    const steps = this.#steps;
    let step = steps.next();
    while (!step.done) {
      let value;
      try {
        value = step.value.run();
      } catch (error) {
        step = steps.throw(error);
        continue;
      }
      step = steps.next(value);
    }
    return step.value;
  }

  /** @param {Done} done */
  start(done) {
    /** @type {Done} */
    const resume = (failure, value) => {
      let step;
      try {
        step = failure ? this.#steps.throw(failure) : this.#steps.next(value);
      } catch (error) {
        done(error);
        return;
      }
      if (step.done) done(null, step.value);
      else step.value.start(resume);
    };
    resume(null);
  }
}

/**
 * @param {string} syscall The name that an error shows.
 * @param {(callback?: (outcome: any) => void) => unknown} issue
 * @param {CallDetails} [details]
 * @returns {Task}
 */
function call(syscall, issue, details = {}) {
  return new Call(syscall, issue, details);
}

/**
 * @param {Steps<unknown>} steps
 * @returns {Task}
 */
function sequence(steps) {
  return new Sequence(steps);
}

/**
 * Has all the tasks in flight at once. It waits for every one, so that nothing is still at work
 * when the first error is reported.
 * @param {Task[]} tasks At least one.
 * @returns {Task}
 */
function together(tasks) {
  return {
    run: () => tasks.map((task) => task.run()),
    start(done) {
      const values = new Array(tasks.length);
      let left = tasks.length;
      /** @type {unknown} */
      let failure = null;
      tasks.forEach((task, index) => {
        task.start((error, value) => {
          failure ??= error;
          values[index] = value;
          if (--left === 0) done(failure, values);
        });
      });
    },
  };
}

/**
 * Waits for user code. An exception in what follows is uncaught, and not a rejection.
 * @param {unknown} value A promise, unless the task is run at once.
 * @returns {Task}
 */
function awaited(value) {
  return {
    run: () => value,
    start(done) {
      Promise.resolve(value).then(
        (result) => process.nextTick(done, null, result),
        (error) =>
          process.nextTick(done, error || require('../../base/errors.js').falsyRejection(error)),
      );
    },
  };
}

/**
 * @param {number} ms
 * @returns {Task}
 */
function pause(ms) {
  return {
    run: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
    start: (done) => require('../../prelude/timers.js').setTimeout(done, ms, null),
  };
}

/**
 * @param {Task} task
 * @returns {Promise<any>}
 */
function promiseOf(task) {
  return new Promise((resolve, reject) => {
    task.start((error, value) => (error ? reject(error) : resolve(value)));
  });
}

/**
 * @template T
 * @param {T} outcome
 */
function unchanged(outcome) {
  return outcome;
}

module.exports = { awaited, call, pause, promiseOf, sequence, together, unchanged };
