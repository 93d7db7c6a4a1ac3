'use strict';

// Which async resource's callback is running, and the hooks that are told when that changes.

/** @typedef {{ id: number, triggerId: number, resource: object }} Execution */
/** @typedef {'init' | 'before' | 'after' | 'destroy' | 'promiseResolve'} HookName */

/** @type {Execution} */
const TOP_LEVEL = { id: 1, triggerId: 0, resource: {} };

/** @type {Execution[]} */
const stack = [];
/** @type {number[]} */
let destroyed = [];
let lastId = TOP_LEVEL.id;

const hooks = {
  /** @type {((name: HookName, ...args: unknown[]) => void) | null} Null while none is enabled. */
  notify: null,
};

function currentExecution() {
  return stack.length === 0 ? TOP_LEVEL : stack[stack.length - 1];
}

/**
 * Numbers a resource. The caller announces it once it has stored the result.
 * @param {object} resource
 * @param {number} [triggerId]
 * @returns {Execution}
 */
function identify(resource, triggerId = currentExecution().id) {
  return { id: ++lastId, triggerId, resource };
}

/**
 * @param {Execution} execution
 * @param {string} type
 */
function announce({ id, triggerId, resource }, type) {
  hooks.notify?.('init', id, type, triggerId, resource);
}

/** @param {Execution} execution */
function enter(execution) {
  stack[stack.length] = execution;
  hooks.notify?.('before', execution.id);
}

/** @param {Execution} execution Ignored unless it is the one that is running. */
function leave(execution) {
  if (currentExecution() !== execution) return;
  hooks.notify?.('after', execution.id);
  // A hook that disables itself has left already.
  if (currentExecution() === execution) stack.length--;
}

function reportDestroyed() {
  const ids = destroyed;
  destroyed = [];
  for (const id of ids) hooks.notify?.('destroy', id);
}

/** @param {number} id */
function destroy(id) {
  if (hooks.notify === null || destroyed.push(id) > 1) return;
  // An engine task, because a callback in any of the queues would be reported in its turn.
  binding('heap').postTask(reportDestroyed);
}

/**
 * Destroys by id what has been collected. V8 calls it from a task, so there is no need of another.
 * @type {FinalizationRegistry<number>}
 */
const abandoned = new FinalizationRegistry((id) => hooks.notify?.('destroy', id));

module.exports = { abandoned, announce, currentExecution, destroy, enter, hooks, identify, leave };
