'use strict';

const { reportUncaught } = require('./exceptions.js');
const { addMicrotask } = require('./microtask-queue.js');
const { observer, Queue } = require('./observer.js');
const { validateFunction } = require('../base/validate.js');

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  if (observer.on) callback = observer.ticket(Queue.MICROTASK, 'queueMicrotask', callback);
  addMicrotask(callback, reportUncaught);
}

module.exports = { queueMicrotask };
