'use strict';

const { defineLazyExports } = require('../../base/lazy.js');
const { currentExecution } = require('./execution.js');
const { AsyncResource } = require('./resource.js');
const { AsyncLocalStorage } = require('./storage.js');

/** @param {Record<string, unknown>} options */
function createHook(options) {
  return new (require('./hooks.js').AsyncHook)(options);
}

/** Callbacks get ids only once somebody has asked for one, so that other programs pay nothing. */
function trackedExecution() {
  require('./sources.js').followCallbacks();
  return currentExecution();
}

function executionAsyncId() {
  return trackedExecution().id;
}

function triggerAsyncId() {
  return trackedExecution().triggerId;
}

function executionAsyncResource() {
  return trackedExecution().resource;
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
