'use strict';

// Groups of channels that together describe one operation.

const { invalidArgType } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');
const { Channel, channel } = require('./channel.js');

const { apply } = Reflect;
const { then } = Promise.prototype;

/** @typedef {InstanceType<typeof Channel>} OneChannel */
/** @typedef {Record<string, (message: any, name: string | symbol) => void>} Handlers */
/** @typedef {{ error?: unknown, result?: unknown } & Record<string, any>} Context */

const BOUNDED_EVENTS = ['start', 'end'];
const TRACING_EVENTS = [...BOUNDED_EVENTS, 'asyncStart', 'asyncEnd', 'error'];

/**
 * @param {any} nameOrChannels
 * @param {string} event
 * @param {string} className
 * @returns {OneChannel}
 */
function channelFor(nameOrChannels, event, className) {
  if (typeof nameOrChannels === 'string') return channel(`tracing:${nameOrChannels}:${event}`);
  if (typeof nameOrChannels !== 'object' || nameOrChannels === null) {
    throw invalidArgType('nameOrChannels', ['string', className, 'Object'], nameOrChannels);
  }
  const given = nameOrChannels[event];
  if (given === undefined || given === null) {
    throw new TypeError('Cannot convert undefined or null to object');
  }
  if (given instanceof Channel) return given;
  throw invalidArgType(`nameOrChannels.${event}`, 'Channel', given);
}

/**
 * @param {any} group
 * @param {string[]} events
 * @param {Handlers} handlers
 */
function subscribeTo(group, events, handlers) {
  for (const event of events) {
    if (handlers[event]) group[event].subscribe(handlers[event]);
  }
}

/**
 * @param {any} group
 * @param {string[]} events
 * @param {Handlers} handlers
 * @returns {boolean} Whether every handler had been subscribed.
 */
function unsubscribeFrom(group, events, handlers) {
  return events.filter((event) => handlers[event])
    .map((event) => group[event].unsubscribe(handlers[event]))
    .every(Boolean);
}

/** Has published `start`, and publishes `end` when it is disposed of. */
class BoundedChannelScope {
  /** @type {Disposable | undefined} */
  #stores;
  #end;
  #context;

  /**
   * @param {BoundedChannel} group
   * @param {Context} context
   */
  constructor(group, context) {
    this.#end = group.end;
    this.#context = context;
    if (group.hasSubscribers) this.#stores = group.start.withStoreScope(context);
  }

  [Symbol.dispose]() {
    const stores = this.#stores;
    if (stores === undefined) return;
    this.#stores = undefined;
    this.#end.publish(this.#context);
    stores[Symbol.dispose]();
  }
}

class BoundedChannel {
  /** @param {string | Record<string, OneChannel>} nameOrChannels */
  constructor(nameOrChannels) {
    this.start = channelFor(nameOrChannels, 'start', 'BoundedChannel');
    this.end = channelFor(nameOrChannels, 'end', 'BoundedChannel');
  }

  get hasSubscribers() {
    return this.start.hasSubscribers || this.end.hasSubscribers;
  }

  /** @param {Handlers} handlers */
  subscribe(handlers) {
    subscribeTo(this, BOUNDED_EVENTS, handlers);
  }

  /** @param {Handlers} handlers */
  unsubscribe(handlers) {
    return unsubscribeFrom(this, BOUNDED_EVENTS, handlers);
  }

  /** @param {Context} [context] */
  withScope(context = {}) {
    return new BoundedChannelScope(this, context);
  }

  /**
   * @param {Context | undefined} context
   * @param {Function} fn
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  run(context, fn, thisArg, ...args) {
    const scope = this.withScope(context ?? {});
    try {
      return apply(fn, thisArg, args);
    } finally {
      scope[Symbol.dispose]();
    }
  }
}

class TracingChannel {
  /** @param {string | Record<string, OneChannel>} nameOrChannels */
  constructor(nameOrChannels) {
    this.start = channelFor(nameOrChannels, 'start', 'TracingChannel');
    this.end = channelFor(nameOrChannels, 'end', 'TracingChannel');
    this.asyncStart = channelFor(nameOrChannels, 'asyncStart', 'TracingChannel');
    this.asyncEnd = channelFor(nameOrChannels, 'asyncEnd', 'TracingChannel');
    this.error = channelFor(nameOrChannels, 'error', 'TracingChannel');
  }

  get hasSubscribers() {
    return this.start.hasSubscribers || this.end.hasSubscribers || this.error.hasSubscribers ||
      this.asyncStart.hasSubscribers || this.asyncEnd.hasSubscribers;
  }

  /** @param {Handlers} handlers */
  subscribe(handlers) {
    subscribeTo(this, TRACING_EVENTS, handlers);
  }

  /** @param {Handlers} handlers */
  unsubscribe(handlers) {
    return unsubscribeFrom(this, TRACING_EVENTS, handlers);
  }

  /**
   * @param {Function} fn
   * @param {Context} [context]
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  traceSync(fn, context = Object.create(null), thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    return this.#traceCall(context, () => (context.result = apply(fn, thisArg, args)));
  }

  /**
   * @param {Function} fn
   * @param {Context} [context]
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  tracePromise(fn, context = Object.create(null), thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    return this.#traceCall(context, () => {
      const outcome = apply(fn, thisArg, args);
      if (typeof outcome?.then === 'function') return this.#traceSettling(context, outcome);
      process.emitWarning('tracePromise was called with the function ' +
        `'${fn.name || '<anonymous>'}', which returned a non-thenable.`);
      return context.result = outcome;
    });
  }

  /**
   * @param {Function} fn
   * @param {number} [position] Where the callback is among the arguments.
   * @param {Context} [context]
   * @param {unknown} [thisArg]
   * @param {...any} args
   */
  traceCallback(fn, position = -1, context = Object.create(null), thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const group = this;
    /**
     * @this {unknown}
     * @param {...unknown} results
     */
    function tracedCallback(...results) {
      if (results[0]) group.#fail(context, results[0]);
      else context.result = results[1];
      return group.#traceContinuation(context, () => apply(callback, this, results));
    }
    return this.#traceCall(context, () => apply(fn, thisArg, args.with(position, tracedCallback)));
  }

  /**
   * @param {Context} context
   * @param {unknown} error
   */
  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /**
   * @param {Context} context
   * @param {() => unknown} call
   */
  #traceCall(context, call) {
    return this.start.runStores(context, () => {
      try {
        return call();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  /**
   * @param {Context} context
   * @param {() => unknown} proceed
   */
  #traceContinuation(context, proceed) {
    return this.asyncStart.runStores(context, () => {
      try {
        return proceed();
      } finally {
        this.asyncEnd.publish(context);
      }
    });
  }

  /**
   * A plain promise is chained, so that its rejection still counts as unhandled. Any other
   * thenable is handed back itself, since its caller may need its other methods.
   * @param {Context} context
   * @param {PromiseLike<unknown>} thenable
   */
  #traceSettling(context, thenable) {
    const isPlain = Object.getPrototypeOf(thenable) === Promise.prototype;
    /** @param {unknown} result */
    const fulfilled = (result) => {
      context.result = result;
      return this.#traceContinuation(context, () => result);
    };
    /** @param {unknown} error */
    const rejected = (error) => {
      this.#fail(context, error);
      this.#traceContinuation(context, () => {
        if (isPlain) throw error;
      });
    };
    if (isPlain) return apply(then, thenable, [fulfilled, rejected]);
    thenable.then(fulfilled, rejected);
    return thenable;
  }
}

module.exports = { BoundedChannel, TracingChannel };
