'use strict';

const { reportUncaught } = require('./exceptions.js');
const { addMicrotask } = require('./microtask-queue.js');
const { observer, Queue } = require('./observer.js');
const { validateFunction } = require('../internal/validate.js');

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  const task = observer.on ? observer.wrap(Queue.MICROTASK, 'queueMicrotask', callback) : callback;
  addMicrotask(task, reportUncaught);
}

module.exports = { queueMicrotask };
