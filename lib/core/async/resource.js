'use strict';

const { getContext, setContext } = require('../../prelude/context.js');
const { codedError, invalidThis } = require('../../base/errors.js');
const { validateFunction, validateString } = require('../../base/validate.js');
const { abandoned, announce, destroy, enter, hooks, identify, leave } = require('./execution.js');

const { apply } = Reflect;

const kContext = Symbol('context');
const kExecution = Symbol('execution');

/** @param {AsyncResource} resource */
function executionOf(resource) {
  const execution = resource?.[kExecution];
  if (execution === undefined) throw invalidThis('AsyncResource');
  return execution;
}

class AsyncResource {
  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options]
   */
  constructor(type, options = {}) {
    validateString(type, 'type');
    const { triggerAsyncId: triggerId, requireManualDestroy = false } =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (triggerId !== undefined && !(Number.isSafeInteger(triggerId) && triggerId >= -1)) {
      const message = `Invalid triggerAsyncId value: ${String(triggerId)}`;
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', message);
    }
    this[kContext] = getContext();
    this[kExecution] = identify(this, triggerId);
    if (hooks.notify === null) return;
    if (type === '') {
      throw codedError(TypeError, 'ERR_ASYNC_TYPE', 'Invalid name for async "type": ');
    }
    announce(this[kExecution], type);
    if (!requireManualDestroy) abandoned.register(this, this[kExecution].id, this);
  }

  /**
   * @param {Function} fn
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  runInAsyncScope(fn, thisArg, ...args) {
    const execution = executionOf(this);
    const outer = getContext();
    setContext(this[kContext]);
    enter(execution);
    try {
      return apply(fn, thisArg, args);
    } finally {
      leave(execution);
      setContext(outer);
    }
  }

  emitDestroy() {
    abandoned.unregister(this);
    destroy(executionOf(this).id);
    return this;
  }

  asyncId() {
    return executionOf(this).id;
  }

  triggerAsyncId() {
    return executionOf(this).triggerId;
  }

  /**
   * @param {Function} fn
   * @param {unknown} [thisArg] By default, the caller's `this` is passed on.
   * @returns {(...args: any[]) => any}
   */
  bind(fn, thisArg) {
    validateFunction(fn, 'fn');
    const resource = this;
    /**
     * @this {unknown}
     * @param {...unknown} args
     */
    function bound(...args) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /**
   * @param {Function} fn
   * @param {string} [type]
   * @param {unknown} [thisArg]
   */
  static bind(fn, type, thisArg) {
    return new AsyncResource(type || fn?.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }
}

module.exports = { AsyncResource };
