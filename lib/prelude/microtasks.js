'use strict';

const { reportUncaught } = require('./exceptions.js');
const { observer, Queue } = require('./observer.js');
const { validateFunction } = require('../internal/validate.js');

// A reaction to a settled promise joins V8's queue without a call into C++, and takes the async
// context with it.
const enqueue = Promise.prototype.then.bind(Promise.resolve());

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  const task = observer.on ? observer.wrap(Queue.MICROTASK, 'queueMicrotask', callback) : callback;
  enqueue(() => {
    try {
      task();
    } catch (error) {
      reportUncaught(error);
    }
  });
}

module.exports = { queueMicrotask };
