'use strict';

// gyre runs one thread of JavaScript, so this is the module as the main thread sees it.

const { unsupported } = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { defineLazyExports } = require('../../base/lazy.js');
const {
  isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable,
} = require('../../core/web/clone-keys.js');

const environmentData = new Map();

/**
 * @param {unknown} key
 * @param {unknown} [value]
 */
function setEnvironmentData(key, value) {
  if (value === undefined) environmentData.delete(key);
  else environmentData.set(key, value);
}

/** @param {unknown} key */
function getEnvironmentData(key) {
  return environmentData.get(key);
}

class Worker extends EventEmitter {
  constructor() {
    super();
    throw unsupported('worker_threads.Worker');
  }
}

function moveMessagePortToContext() {
  throw unsupported('worker_threads.moveMessagePortToContext');
}

async function postMessageToThread() {
  throw unsupported('worker_threads.postMessageToThread');
}

/** @type {Record<string, unknown>} */
const workerThreads = {
  isInternalThread: false,
  isMainThread: true,
  markAsUncloneable,
  markAsUntransferable,
  isMarkedAsUntransferable,
  moveMessagePortToContext,
  resourceLimits: {},
  postMessageToThread,
  threadId: 0,
  threadName: '',
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  Worker,
  parentPort: null,
  workerData: null,
  setEnvironmentData,
  getEnvironmentData,
};

defineLazyExports(workerThreads, [
  [() => require('../../core/web/messaging.js'), [
    'MessagePort', 'MessageChannel', 'BroadcastChannel', 'receiveMessageOnPort',
  ]],
]);

module.exports = workerThreads;
