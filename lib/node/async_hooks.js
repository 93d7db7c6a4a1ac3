'use strict';

const { currentExecution } = require('../internal/async/execution.js');
const { AsyncResource } = require('../internal/async/resource.js');
const { AsyncLocalStorage } = require('../internal/async/storage.js');
const { unavailable } = require('../internal/unavailable.js');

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
  ...unavailable('async_hooks', ['createHook']),
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};
