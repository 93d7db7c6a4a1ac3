'use strict';

// postMessageToThread. Every thread listens on a channel named after it. A letter brings the end of
// a channel of its own, on which the receiver says how it fared.

const { codedError } = require('../../base/errors.js');
const { thread } = require('../../base/thread.js');
const { validateNumber } = require('../../base/validate.js');
const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { listen } = require('../../core/messaging/inbox.js');
const { packValue, unpackValue } = require('../../core/web/structured-clone.js');

const ports = binding('ports');

const FAILURES = {
  ERRORED: 'The destination thread threw an error while processing the message',
  FAILED: 'Cannot find the destination thread or listener',
  SAME_THREAD: 'Cannot sent a message to the same thread',
  TIMEOUT: 'Sending a message to another thread timed out',
};

/** @typedef {keyof typeof FAILURES} Failure */

/** @param {Failure} failure */
function messagingError(failure) {
  return codedError(Error, `ERR_WORKER_MESSAGING_${failure}`, FAILURES[failure]);
}

/** @param {number} threadId */
function addressOf(threadId) {
  return ports.join(`thread ${threadId}`);
}

/** @param {[source: number, packed: any, replyTo: Parcel]} letter */
function receiveLetter([source, packed, replyTo]) {
  /** @type {Failure | undefined} */
  let failure;
  try {
    if (!process.emit('workerMessage', unpackValue(packed), source)) failure = 'FAILED';
  } catch {
    failure = 'ERRORED';
  }
  ports.postLast(replyTo, failure);
}

let isListening = false;

/** @param {Parcel} [address] Joined already, so that letters wait for a thread that is starting. */
function acceptLetters(address) {
  if (isListening) return;
  isListening = true;
  listen(address ?? addressOf(thread.id), receiveLetter);
}

/**
 * @param {number} threadId
 * @param {unknown} [value]
 * @param {object[] | number} [transferList]
 * @param {number} [timeout]
 */
async function postMessageToThread(threadId, value, transferList, timeout) {
  if (typeof transferList === 'number' && timeout === undefined) {
    [transferList, timeout] = [undefined, transferList];
  }
  if (timeout !== undefined) validateNumber(timeout, 'timeout', 0);
  if (threadId === thread.id) throw messagingError('SAME_THREAD');
  const packed = packValue(value, [.../** @type {object[]} */ (transferList ?? [])]);
  const [own, replyTo] = ports.newPair();
  const { promise, resolve } = Promise.withResolvers();
  const inbox = listen(own, resolve, () => resolve('FAILED'));
  const timer = timeout === undefined || timeout === Infinity
    ? undefined
    : setTimeout(resolve, timeout, 'TIMEOUT').unref();
  if (!ports.postLast(addressOf(threadId), [thread.id, packed, replyTo])) resolve('FAILED');
  const failure = await promise;
  clearTimeout(timer);
  inbox.close();
  if (failure !== undefined) throw messagingError(failure);
}

module.exports = { acceptLetters, addressOf, postMessageToThread };
