'use strict';

// What Node-API, in src/modules/addons, needs of the library.

const { getContext, setContext } = require('../../prelude/context.js');
const { reportUncaught } = require('../../prelude/exceptions.js');
const { option } = require('../../base/options.js');
const { announce, destroy, enter, identify, leave } = require('../../core/async/execution.js');
const { Bytes } = require('../../core/buffer/memory.js');
const { markAsUntransferable } = require('../../core/web/clone-keys.js');
require('../../core/buffer/buffer.js');

/** @typedef {{ execution: ReturnType<typeof identify>, context: unknown }} Scope */

/** @type {{ scope: Scope, outer: unknown }[]} */
const entered = [];

/** @param {Scope['execution']} execution */
function holdWeakly(execution) {
  const held = new WeakRef(execution.resource);
  const standIn = {};
  Object.defineProperty(execution, 'resource', { get: () => held.deref() ?? standIn });
}

/**
 * @param {object | undefined} resource
 * @param {string} type
 * @param {boolean} weakly
 * @returns {Scope}
 */
function createScope(resource, type, weakly) {
  const execution = identify(resource ?? {});
  announce(execution, type);
  if (weakly && resource !== undefined) holdWeakly(execution);
  return { execution, context: getContext() };
}

/** @param {Scope} scope */
function enterScope(scope) {
  entered[entered.length] = { scope, outer: getContext() };
  setContext(scope.context);
  enter(scope.execution);
}

function leaveScope() {
  const { scope, outer } = entered[entered.length - 1];
  entered.length--;
  leave(scope.execution);
  setContext(outer);
}

/** @param {Scope} scope */
function destroyScope(scope) {
  destroy(scope.execution.id);
}

/**
 * @param {ArrayBuffer} memory
 * @param {number} offset
 * @param {number} length
 */
function makeBuffer(memory, offset, length) {
  return new Bytes(memory, offset, length);
}

/**
 * For an exception that a thread-safe function leaves, in an addon older than version 10.
 * @param {unknown} error
 */
function reportIgnored(error) {
  if (option('--force-node-api-uncaught-exceptions-policy')) {
    reportUncaught(error);
    return;
  }
  const message = 'Uncaught Node-API callback exception detected, please run node with option ' +
    '--force-node-api-uncaught-exceptions-policy=true to handle those exceptions properly.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0168');
}

// In the order of Host::Service.
module.exports = [
  createScope, enterScope, leaveScope, destroyScope, makeBuffer, markAsUntransferable,
  reportUncaught, reportIgnored,
];
