'use strict';

const { queueMicrotask } = require('../../prelude/microtasks.js');
const { invalidArgType } = require('../../base/errors.js');
const { validateAbortSignal, validateFunction } = require('../../base/validate.js');
const { kUnstoppable } = require('./target-keys.js');

const LISTENER_OPTIONS = { once: true, [kUnstoppable]: true };

/**
 * Listens for an abort in a way that other listeners cannot suppress.
 * @param {any} signal An AbortSignal, or a polyfill's look-alike.
 * @param {(event?: any) => void} listener
 * @returns {Disposable}
 */
function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) {
    queueMicrotask(() => listener());
    return { [Symbol.dispose]() {} };
  }
  signal.addEventListener('abort', listener, LISTENER_OPTIONS);
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

module.exports = { addAbortListener };
