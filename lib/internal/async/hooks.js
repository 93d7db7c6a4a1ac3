'use strict';

// async_hooks.createHook. Hooks hear of timers, immediates, ticks, microtasks, promises and
// AsyncResources, but not of I/O. A program that enables none pays nothing for them.

const { exitNow } = require('../../prelude/exit.js');
const { observer } = require('../../prelude/observer.js');
const { codedError, invalidArgValue } = require('../errors.js');
const { createHook: hookPromises } = require('../v8/promise-hooks.js');
const { validateBoolean } = require('../validate.js');
const {
  announce, currentExecution, destroy, enter, hooks, identify, leave,
} = require('./execution.js');

/** @typedef {ReturnType<typeof identify>} Execution */

const HOOK_NAMES = ['init', 'before', 'after', 'destroy', 'promiseResolve'];
/** In the order of `Queue` in prelude/observer.js. */
const QUEUE_TYPES = ['TickObject', 'Microtask', 'Timeout', 'Immediate'];

/** @type {Map<AsyncHook, Record<string, any>>} The enabled hooks and their callbacks. */
const enabled = new Map();
/** @type {WeakMap<object, Execution>} */
const executions = new WeakMap();
/** @type {FinalizationRegistry<number>} */
const collectedPromises = new FinalizationRegistry(destroy);
/** @type {(() => void) | undefined} */
let stopFollowingPromises;
let isFollowingQueues = false;

/** @type {NonNullable<typeof hooks.notify>} */
function notify(name, ...args) {
  try {
    for (const [hook, callbacks] of [...enabled]) callbacks[name]?.apply(hook, args);
  } catch (error) {
    // Reporting it as an uncaught exception could run the same hook again.
    enabled.clear();
    process.emit('exit', 1);
    exitNow(1, () => require('../process/fatal-error.js').printFatal(error));
  }
}

/**
 * @param {object} resource
 * @param {string} type
 * @param {number} [triggerId]
 */
function register(resource, type, triggerId) {
  const execution = identify(resource, triggerId);
  executions.set(resource, execution);
  announce(execution, type);
  return execution;
}

/**
 * @param {object} resource
 * @param {(execution: Execution) => void} action Skipped for what was made before hooks were on.
 */
function withExecution(resource, action) {
  const execution = executions.get(resource);
  if (execution !== undefined) action(execution);
}

function followPromises() {
  /** @type {Record<string, (promise: object, parent?: object) => void>} */
  const callbacks = {
    init(promise, parent) {
      const { id } = register(promise, 'PROMISE', parent && executions.get(parent)?.id);
      collectedPromises.register(promise, id);
    },
    before: (promise) => withExecution(promise, enter),
    after: (promise) => withExecution(promise, leave),
    settled: (promise) => withExecution(promise, ({ id }) => notify('promiseResolve', id)),
  };
  const stop = hookPromises(callbacks);
  return () => {
    stop();
    // V8 will not say when the job that is running ends.
    if (currentExecution().resource instanceof Promise) leave(currentExecution());
  };
}

/** @type {Execution | undefined} The timer or immediate that is running. */
let runningWaiter;

/** @type {Record<string, (...args: any[]) => unknown>} What to do on each of `observer`'s calls. */
const QUEUE_LISTENERS = {
  scheduled(waiter, queue) {
    if (!executions.has(waiter)) register(waiter, QUEUE_TYPES[queue]);
  },
  entered(waiter) {
    runningWaiter = executions.get(waiter);
    withExecution(waiter, enter);
  },
  left() {
    if (runningWaiter !== undefined) leave(runningWaiter);
    runningWaiter = undefined;
  },
  dropped(waiter) {
    withExecution(waiter, ({ id }) => destroy(id));
    executions.delete(waiter);
  },
};

/**
 * @param {number} queue
 * @param {Function} callback
 */
function wrapCallback(queue, callback) {
  const execution = register({ callback }, QUEUE_TYPES[queue]);
  return (/** @type {unknown[]} */ ...args) => {
    enter(execution);
    try {
      callback(...args);
    } finally {
      leave(execution);
      destroy(execution.id);
    }
  };
}

/** Joins the calls that the queues make for the tracer, and passes them on if it is running. */
function followQueues() {
  /** @type {Record<string, any>} */
  const tracer = observer.on ? { ...observer } : {};
  for (const [name, member] of Object.entries(observer)) {
    if (typeof member !== 'function') continue;
    Reflect.set(observer, name, (/** @type {unknown[]} */ ...args) => {
      const result = tracer[name]?.(...args);
      QUEUE_LISTENERS[name]?.(...args);
      return result;
    });
  }
  observer.wrap = (queue, operation, callback) =>
    wrapCallback(queue, tracer.wrap?.(queue, operation, callback) ?? callback);
  observer.on = true;
}

function enabledChanged() {
  hooks.notify = enabled.size > 0 ? notify : null;
  if (enabled.size > 0 && !isFollowingQueues) {
    isFollowingQueues = true;
    followQueues();
  }
  if ([...enabled.values()].some((callbacks) => callbacks.trackPromises !== false)) {
    stopFollowingPromises ??= followPromises();
  } else {
    stopFollowingPromises?.();
    stopFollowingPromises = undefined;
  }
}

class AsyncHook {
  #callbacks;

  /** @param {Record<string, any>} options */
  constructor(options) {
    const { trackPromises } = options;
    this.#callbacks = Object.fromEntries(HOOK_NAMES.map((name) => [name, options[name]]));
    for (const [name, callback] of Object.entries(this.#callbacks)) {
      if (callback === undefined || typeof callback === 'function') continue;
      throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
    }
    if (trackPromises !== undefined) validateBoolean(trackPromises, 'trackPromises');
    if (trackPromises === false && options.promiseResolve !== undefined) {
      throw invalidArgValue('trackPromises', false,
        'must not be false when promiseResolve is enabled');
    }
    this.#callbacks.trackPromises = trackPromises;
  }

  enable() {
    enabled.set(this, this.#callbacks);
    enabledChanged();
    return this;
  }

  disable() {
    enabled.delete(this);
    enabledChanged();
    return this;
  }
}

module.exports = { AsyncHook };
