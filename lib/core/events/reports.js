'use strict';

// What an emitter does when something has gone wrong. Most programs never load this.

const { nextTick } = require('../../prelude/ticks.js');
const { codedError } = require('../../base/errors.js');
const { EventEmitter, kCapture } = require('./emitter.js');

/** @type {WeakMap<object, { className: unknown, site: { stack?: string } }>} */
const emissions = new WeakMap();

/**
 * Remembers where an error that nobody listened for was emitted, in case it ends the process.
 * @param {object} error
 * @param {object} emitter
 */
function noteEmission(error, emitter) {
  const site = {};
  Error.captureStackTrace(site, EventEmitter.prototype.emit);
  emissions.set(error, { className: emitter.constructor?.name, site });
}

/** @param {object} error Gets the place of its emission, if one was noted, after its stack. */
function appendEmission(error) {
  const emission = emissions.get(error);
  if (emission === undefined) return;
  const { className, site } = emission;
  const owner = className === 'EventEmitter' ? '' : ` on ${className} instance`;
  const frames = `${site.stack}`.replace(/^.*/, '');
  Reflect.set(error, 'stack',
    `${Reflect.get(error, 'stack')}\nEmitted 'error' event${owner} at:${frames}`);
}

/** @param {unknown} value What was emitted as 'error' with nobody listening. */
function unhandledError(value) {
  let shown;
  try {
    shown = require('../inspect/inspect.js').inspect(value);
  } catch {
    shown = String(value);
  }
  return codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`, {
    context: value,
  });
}

/**
 * @param {object} owner
 * @param {string | symbol} type
 * @param {number} count
 * @param {number} limit
 * @param {'EventEmitter' | 'EventTarget'} [kind]
 */
function warnOfLeak(owner, type, count, limit, kind = 'EventEmitter') {
  const shown = require('../inspect/inspect.js').inspect(owner, { depth: -1 });
  const isEmitter = kind === 'EventEmitter';
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
    `${shown}. MaxListeners is ${limit}. ` +
    `Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`);
  process.emitWarning(Object.assign(warning, {
    name: 'MaxListenersExceededWarning',
    [isEmitter ? 'emitter' : 'target']: owner,
    type,
    count,
  }));
}

/**
 * Routes the rejection of a listener's promise back to its emitter.
 * @param {any} emitter
 * @param {any} result
 * @param {string | symbol} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  /** @param {unknown} reason */
  function deliver(reason) {
    const handler = emitter[EventEmitter.captureRejectionSymbol];
    if (typeof handler === 'function') {
      handler.call(emitter, reason, name, ...args);
      return;
    }
    // An 'error' listener that rejects in its turn must not be captured, or it would never end.
    const capturing = emitter[kCapture];
    emitter[kCapture] = false;
    try {
      emitter.emit('error', reason);
    } finally {
      emitter[kCapture] = capturing;
    }
  }

  try {
    const { then } = result;
    if (typeof then !== 'function') return;
    // A tick, so that a throw is an uncaught exception and not one more rejection.
    then.call(result, undefined, (/** @type {unknown} */ reason) => nextTick(deliver, reason));
  } catch (error) {
    emitter.emit('error', error);
  }
}

module.exports = { appendEmission, captureRejection, noteEmission, unhandledError, warnOfLeak };
