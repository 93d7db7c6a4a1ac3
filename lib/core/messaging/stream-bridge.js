'use strict';

// A transferred web stream stays where it is, locked, and is piped over a channel to a new stream
// at the other end. The writing side sends a chunk only when the reading side has asked for one.

const { packValue, unpackValue } = require('../web/structured-clone.js');
const { ReadableStream, WritableStream } = require('../web/streams.js');
const { listen } = require('./inbox.js');

/** @typedef {'chunk' | 'more' | 'close' | 'error'} Word */

/** @param {unknown} reason */
function packReason(reason) {
  try {
    return packValue(reason);
  } catch (error) {
    return packValue(error);
  }
}

/**
 * @param {Parcel} endpoint
 * @param {boolean} [isAwaited] Whether a read that waits keeps the thread alive.
 */
function readableFrom(endpoint, isAwaited = true) {
  /** @type {any} */
  let controller;
  let answered = () => {};
  const inbox = listen(endpoint, (/** @type {[Word, any]} */ [word, value]) => {
    if (inbox.state !== 'open') return;
    inbox.setRef(false);
    answered();
    if (word === 'chunk') return controller.enqueue(unpackValue(value));
    inbox.close();
    return word === 'close' ? controller.close() : controller.error(unpackValue(value));
  });
  return new ReadableStream({
    start(/** @type {unknown} */ given) {
      controller = given;
    },
    pull: () => new Promise((resolve) => {
      answered = () => resolve(undefined);
      inbox.setRef(isAwaited);
      inbox.post(['more']);
    }),
    cancel(/** @type {unknown} */ reason) {
      inbox.post(['error', packReason(reason)]);
      inbox.close();
    },
  }, { highWaterMark: 0 });
}

/** @param {Parcel} endpoint */
function writableInto(endpoint) {
  /** @type {any} */
  let controller;
  let wanted = Promise.withResolvers();
  const inbox = listen(endpoint, (/** @type {[Word, any]} */ [word, value]) => {
    if (word === 'error') controller.error(unpackValue(value));
    wanted.resolve(undefined);
  }, () => wanted.resolve(undefined));
  /** @param {Word} word @param {unknown} [reason] */
  function finish(word, reason) {
    inbox.post([word, packReason(reason)]);
    inbox.close();
  }
  return new WritableStream({
    start(/** @type {unknown} */ given) {
      controller = given;
    },
    async write(/** @type {unknown} */ chunk) {
      await wanted.promise;
      if (inbox.state !== 'open') return;
      wanted = Promise.withResolvers();
      try {
        inbox.post(['chunk', packValue(chunk)]);
      } catch (error) {
        finish('error', error);
        throw error;
      }
    },
    close: () => finish('close'),
    abort: (/** @type {unknown} */ reason) => finish('error', reason),
  });
}

module.exports = { readableFrom, writableInto };
