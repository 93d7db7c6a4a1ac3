'use strict';

const { currentExecution } = require('../internal/async/execution.js');
const { AsyncResource } = require('../internal/async/resource.js');
const { AsyncLocalStorage } = require('../internal/async/storage.js');

/** @param {Record<string, unknown>} options */
function createHook(options) {
  return new (require('../internal/async/hooks.js').AsyncHook)(options);
}

function executionAsyncId() {
  return currentExecution().id;
}

function triggerAsyncId() {
  return currentExecution().triggerId;
}

function executionAsyncResource() {
  return currentExecution().resource;
}

module.exports = {
  AsyncLocalStorage,
  createHook,
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};
