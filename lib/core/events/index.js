'use strict';

const { invalidArgType } = require('../../base/errors.js');
const { addAbortListener } = require('./abort-listener.js');
const { EventEmitter, getDefaultMaxListeners } = require('./emitter.js');
const {
  isEventTarget, kLeakWarned, kMaxListeners, kRegistrations,
} = require('./target-keys.js');
const { validateNumber } = require('../../base/validate.js');

const SOURCE_TYPES = ['EventEmitter', 'EventTarget'];

/**
 * @param {object} emitter
 * @param {string | symbol} name
 * @param {{ signal?: import('./waiting.js').Signal }} [options]
 * @returns {Promise<any[]>}
 */
function once(emitter, name, options) {
  return require('./waiting.js').once(emitter, name, options);
}

/**
 * @param {object} emitter
 * @param {string | symbol} name
 * @param {import('./waiting.js').OnOptions} [options]
 * @returns {AsyncIterableIterator<any[]>}
 */
function on(emitter, name, options) {
  return require('./waiting.js').iterateEvents(emitter, name, options);
}

/**
 * @param {any} emitter
 * @param {string | symbol} name
 * @returns {unknown[]}
 */
function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === 'function') return emitter.listeners(name);
  if (!isEventTarget(emitter)) throw invalidArgType('emitter', SOURCE_TYPES, emitter);
  /** @type {{ listener: unknown }[]} */
  const registrations = emitter[kRegistrations].get(name)?.toArray() ?? [];
  return registrations.map(({ listener }) => listener);
}

/**
 * @param {any} emitter
 * @returns {number}
 */
function getMaxListeners(emitter) {
  if (isEventTarget(emitter)) return emitter[kMaxListeners];
  if (typeof emitter?.getMaxListeners !== 'function') {
    throw invalidArgType('emitter', SOURCE_TYPES, emitter);
  }
  return emitter._maxListeners ?? getDefaultMaxListeners();
}

/**
 * @param {any} emitter
 * @param {string | symbol} name
 * @returns {number}
 */
function listenerCount(emitter, name) {
  if (typeof emitter?.listenerCount === 'function') return emitter.listenerCount(name);
  if (!isEventTarget(emitter)) throw invalidArgType('emitter', SOURCE_TYPES, emitter);
  return emitter[kRegistrations].get(name)?.length ?? 0;
}

/**
 * @param {number} [n]
 * @param {...any} sources
 */
function setMaxListeners(n = getDefaultMaxListeners(), ...sources) {
  validateNumber(n, 'setMaxListeners', 0);
  if (sources.length === 0) Reflect.set(EventEmitter, 'defaultMaxListeners', n);
  for (const source of sources) {
    if (isEventTarget(source)) {
      source[kMaxListeners] = n;
      source[kLeakWarned] = false;
    } else if (typeof source?.setMaxListeners === 'function') {
      source.setMaxListeners(n);
    } else {
      throw invalidArgType('eventTargets', SOURCE_TYPES, source);
    }
  }
}

const statics = {
  addAbortListener,
  once,
  on,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  EventEmitter,
  usingDomains: false,
  setMaxListeners,
};

Object.defineProperties(EventEmitter, {
  EventEmitterAsyncResource: {
    enumerable: true,
    configurable: true,
    get: () => require('./async-resource-emitter.js').EventEmitterAsyncResource,
  },
  kMaxEventTargetListeners: { value: kMaxListeners },
  kMaxEventTargetListenersWarned: { value: kLeakWarned },
});

module.exports = Object.assign(EventEmitter, statics);
