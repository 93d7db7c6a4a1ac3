'use strict';

// The standard is written in promises. Where no script can see one, these parts make none.

const { call } = Function.prototype;
const { apply } = Reflect;

/** @typedef {(value: any) => any} Reaction */

/** @type {(promise: Promise<any>, onValue?: Reaction, onError?: Reaction) => Promise<any>} */
const then = call.bind(Promise.prototype.then);
/** @type {(value?: any) => Promise<any>} */
const resolved = Promise.resolve.bind(Promise);
/** @type {(reason: unknown) => Promise<never>} */
const rejected = Promise.reject.bind(Promise);
/** @type {() => PromiseWithResolvers<any>} */
const withResolvers = Promise.withResolvers.bind(Promise);

const DONE = resolved();
/** @type {(task: () => unknown) => Promise<any>} Runs it in the next microtask. */
const soon = Promise.prototype.then.bind(DONE);

function ignore() {}

/**
 * Goes on when what a script's `pull` or `write` returned has settled.
 * @param {unknown} result
 * @param {() => void} onValue
 * @param {(error: unknown) => void} onError
 */
function whenSettled(result, onValue, onError) {
  if (result === undefined) soon(onValue);
  else then(resolved(result), onValue, onError);
}

/**
 * The same for `start`, whose promise is adopted and so takes two microtasks more.
 * @type {typeof whenSettled}
 */
function whenStarted(result, onValue, onError) {
  then(result === undefined ? DONE : new Promise((resolve) => resolve(result)), onValue, onError);
}

/**
 * A script's `cancel`, `close`, `abort` or `flush`, as a function that always gives a promise.
 * @param {Function | undefined} method
 * @param {object} owner
 * @returns {(...args: unknown[]) => Promise<unknown>}
 */
function promising(method, owner) {
  return method === undefined ? resolvedEmpty : async (...args) => apply(method, owner, args);
}

const resolvedEmpty = () => DONE;

/** What a promise such as `closed` would say. The promise is made when first asked for. */
class Prospect {
  isPending = true;
  /** @type {(() => unknown) | undefined} Gives the reason, if it has failed. */
  #failure;
  /** @type {PromiseWithResolvers<void> | undefined} */
  #made;

  get promise() {
    if (this.#made === undefined) {
      this.#made = withResolvers();
      if (!this.isPending) this.#settle(this.#made);
    }
    return this.#made.promise;
  }

  /** @param {PromiseWithResolvers<void>} made */
  #settle(made) {
    if (this.#failure === undefined) return made.resolve();
    then(made.promise, undefined, ignore);
    return made.reject(this.#failure());
  }

  /** @param {() => unknown} [failure] A function, as an error that nobody reads is costly. */
  settle(failure = undefined) {
    if (this.isPending) {
      this.isPending = false;
      this.#failure = failure;
      if (this.#made !== undefined) this.#settle(this.#made);
    }
    return this;
  }

  /**
   * This, or a new one if this has settled already.
   * @param {() => unknown} failure
   */
  failed(failure) {
    return (this.isPending ? this : new Prospect()).settle(failure);
  }
}

module.exports = {
  DONE, Prospect, ignore, promising, rejected, resolved, soon, then, whenSettled, whenStarted,
  withResolvers,
};
