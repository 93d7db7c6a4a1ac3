'use strict';

const { defineLazyExports } = require('../../base/lazy.js');
const { currentExecution } = require('./execution.js');
const { AsyncResource } = require('./resource.js');
const { AsyncLocalStorage } = require('./storage.js');

/** @param {Record<string, unknown>} options */
function createHook(options) {
  return new (require('./hooks.js').AsyncHook)(options);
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
defineLazyExports(module.exports, [[() => require('./providers.js'), ['asyncWrapProviders']]]);
