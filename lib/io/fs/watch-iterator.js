'use strict';

// fsPromises.watch: an FSWatcher's events, queued for `for await`.

const { codedError } = require('../../base/errors.js');
const {
  validateBoolean,
  validateInteger,
  validateObject,
  validateOneOf,
} = require('../../base/validate.js');
const { throwIfAborted } = require('./errors.js');
const { watch: startWatching } = require('./watch.js');

/**
 * @param {unknown} filename
 * @param {any} [options]
 */
async function* watch(filename, options = {}) {
  if (typeof options === 'string') options = { encoding: options };
  validateObject(options, 'options');
  const { persistent = true, maxQueue = 2048, overflow = 'ignore', signal } = options;
  validateBoolean(persistent, 'options.persistent');
  validateInteger(maxQueue, 'options.maxQueue');
  // Node documents 'throw' and accepts 'error'.
  if (overflow !== 'throw') validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  throwIfAborted(signal);

  /** @type {object[]} */
  const queue = [];
  /** @type {Error | undefined} */
  let failure;
  let wake = () => {};
  const watcher = startWatching(filename, options);
  watcher.on('change', (/** @type {string} */ eventType, /** @type {unknown} */ name) => {
    if (queue.length < maxQueue) {
      queue.push({ __proto__: null, eventType, filename: name });
    } else if (overflow === 'ignore') {
      process.emitWarning('fs.watch maxQueue exceeded');
    } else {
      const message = `fs.watch() queued more than ${maxQueue} events`;
      failure = codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', message);
      queue.length = 0;
      watcher.close();
    }
    wake();
  });
  watcher.on('error', (/** @type {Error} */ error) => {
    failure = error;
    wake();
  });
  // The signal closes it.
  watcher.on('close', () => wake());

  try {
    for (;;) {
      throwIfAborted(signal);
      if (queue.length > 0) yield queue.shift();
      else if (failure) throw failure;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  } finally {
    watcher.close();
  }
}

module.exports = { watch };
