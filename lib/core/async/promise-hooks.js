'use strict';

// V8 takes one function for each event in a promise's life, so this shares them out.

const { reportUncaught } = require('../../prelude/exceptions.js');
const { invalidArgType } = require('../../base/errors.js');

const { setPromiseHooks } = binding('heap');
const { isAsyncFunction } = binding('values');

/** @typedef {Partial<Record<typeof EVENTS[number], Function>>} Hooks */

const EVENTS = /** @type {const} */ (['init', 'before', 'after', 'settled']);

/** @type {Set<Hooks>} */
const active = new Set();

/** @param {typeof EVENTS[number]} event */
function dispatcherFor(event) {
  const listeners = [...active].map((hooks) => hooks[event]).filter((hook) => hook !== undefined);
  if (listeners.length === 0) return undefined;
  return (/** @type {unknown[]} */ ...args) => {
    for (const listener of listeners) {
      try {
        listener(...args);
      } catch (error) {
        reportUncaught(error);
      }
    }
  };
}

function install() {
  setPromiseHooks(...EVENTS.map(dispatcherFor));
}

/**
 * An async hook would make promises without end.
 * @param {unknown} hook
 * @param {string} event
 */
function checkHook(hook, event) {
  if (typeof hook === 'function' && !isAsyncFunction(hook)) return hook;
  throw invalidArgType(`${event}Hook`, 'Function', hook);
}

/**
 * @param {Hooks} [callbacks]
 * @returns {() => void} Stops them.
 */
function createHook(callbacks = {}) {
  /** @type {Hooks} */
  const hooks = {};
  for (const event of EVENTS) {
    if (callbacks[event]) hooks[event] = checkHook(callbacks[event], event);
  }
  active.add(hooks);
  install();
  return () => {
    active.delete(hooks);
    install();
  };
}

/** @param {typeof EVENTS[number]} event */
function on(event) {
  return (/** @type {Function} */ hook) => createHook({ [event]: checkHook(hook, event) });
}

module.exports = {
  createHook,
  onInit: on('init'),
  onBefore: on('before'),
  onAfter: on('after'),
  onSettled: on('settled'),
};
