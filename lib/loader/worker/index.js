'use strict';

const { defineLazyExports } = require('../../base/lazy.js');
const { thread } = require('../../base/thread.js');
const {
  isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable,
} = require('../../core/web/clone-keys.js');

/**
 * @param {unknown} key
 * @param {unknown} [value]
 */
function setEnvironmentData(key, value) {
  if (value === undefined) thread.environmentData.delete(key);
  else thread.environmentData.set(key, value);
}

/** @param {unknown} key */
function getEnvironmentData(key) {
  return thread.environmentData.get(key);
}

/** @type {Record<string, unknown>} */
const workerThreads = {
  isInternalThread: thread.isInternal,
  isMainThread: thread.id === 0,
  markAsUncloneable,
  markAsUntransferable,
  isMarkedAsUntransferable,
  resourceLimits: thread.resourceLimits,
  threadId: thread.id,
  threadName: thread.name,
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  parentPort: thread.parentPort,
  workerData: thread.workerData,
  setEnvironmentData,
  getEnvironmentData,
};

defineLazyExports(workerThreads, [
  [() => require('../../core/web/messaging.js'), [
    'MessagePort', 'MessageChannel', 'BroadcastChannel', 'receiveMessageOnPort',
  ]],
  [() => require('../../core/messaging/locks.js'), ['locks']],
  [() => require('./context-port.js'), ['moveMessagePortToContext']],
  [() => require('./direct.js'), ['postMessageToThread']],
  [() => require('./worker.js'), ['Worker']],
]);

module.exports = workerThreads;
