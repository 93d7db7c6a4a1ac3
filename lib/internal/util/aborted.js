'use strict';

const { invalidArgType } = require('../errors.js');
const { addAbortListener } = require('../events/abort-listener.js');

/** @type {WeakMap<object, Set<Function>>} Keeps each waiter for as long as its resource lives. */
const waiters = new WeakMap();
const collected = new FinalizationRegistry((/** @type {Disposable} */ listening) =>
  listening[Symbol.dispose](),
);

/**
 * Apart from `aborted`, so that the listener's closure cannot hold the resource.
 * @param {WeakRef<Function>} waiter
 */
function weakListener(waiter) {
  return (/** @type {unknown} */ event) => waiter.deref()?.(event);
}

/**
 * Settles when the signal aborts, unless `resource` has been collected by then.
 * @param {any} signal
 * @param {object} resource
 */
async function aborted(signal, resource) {
  if (!(signal instanceof Object) || !('aborted' in signal)) {
    throw invalidArgType('signal', 'AbortSignal', signal);
  }
  if (Object(resource) !== resource) throw invalidArgType('resource', 'Object', resource);
  if (signal.aborted) return undefined;
  const { promise, resolve } = Promise.withResolvers();
  waiters.set(resource, (waiters.get(resource) ?? new Set()).add(resolve));
  collected.register(resource, addAbortListener(signal, weakListener(new WeakRef(resolve))));
  return promise;
}

module.exports = { aborted };
