'use strict';

// The Web Locks API, over the table that all the process's threads share.

const { illegalConstructor, invalidThis } = require('../../base/errors.js');
const { thread } = require('../../base/thread.js');
const { validateAbortSignal, validateFunction } = require('../../base/validate.js');
const { DOMException } = require('../web/dom-exception.js');
const { conversionError, exposeInterface } = require('../web/interfaces.js');
const { listen } = require('./inbox.js');

const native = binding('locks');

const CONSTRUCTING = Symbol('constructing');

/** @typedef {{ granted(): void, stolen(): void }} Request */

/** @type {Map<number, Request>} */
const requests = new Map();
let lastNumber = 0;
/** @type {ReturnType<typeof listen> | undefined} */
let news;

/** @param {number} number Negative if the lock was stolen. */
function onNews(number) {
  if (number > 0) requests.get(number)?.granted();
  else requests.get(-number)?.stolen();
}

/** A thread that ends gives up its locks, and the loop may have no later turn to hear of that. */
function takeGrants() {
  news?.drain();
}

class Lock {
  #name;
  #mode;

  /**
   * @param {symbol} [key]
   * @param {string} [name]
   * @param {string} [mode]
   */
  constructor(key = undefined, name = undefined, mode = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    this.#name = name;
    this.#mode = mode;
  }

  get name() {
    if (!(#name in this)) throw invalidThis('Lock');
    return this.#name;
  }

  get mode() {
    if (!(#mode in this)) throw invalidThis('Lock');
    return this.#mode;
  }
}

/**
 * @param {string} name
 * @param {any} options
 */
function readOptions(name, options) {
  if (options !== undefined && options !== null && Object(options) !== options) {
    throw conversionError('Value cannot be converted to a dictionary');
  }
  const { ifAvailable, mode: givenMode = 'exclusive', signal, steal } = options ?? {};
  const mode = `${givenMode}`;
  if (mode !== 'exclusive' && mode !== 'shared') {
    throw conversionError(`'${mode}' is not a valid value for a lock's mode`);
  }
  validateAbortSignal(signal, 'options.signal');
  const problem = [
    [name.startsWith('-'), "Lock name may not start with hyphen '-'"],
    [steal && ifAvailable, 'ifAvailable and steal are mutually exclusive'],
    [steal && mode === 'shared', 'mode: "shared" and steal are mutually exclusive'],
    [signal && (steal || ifAvailable), 'signal cannot be used with steal or ifAvailable'],
  ].find(([applies]) => applies);
  if (problem) throw new DOMException(problem[1], 'NotSupportedError');
  signal?.throwIfAborted();
  return { mode, signal, steal: Boolean(steal), mayWait: !ifAvailable };
}

/**
 * @param {string} name
 * @param {ReturnType<typeof readOptions>} options
 * @param {(lock: Lock | null) => unknown} callback
 */
async function hold(name, { mode, signal, steal, mayWait }, callback) {
  const inbox = news ??= listen(native.connect(), onNews);
  const number = ++lastNumber;
  // As JSON, a name with a lone surrogate survives the way to UTF-8.
  const key = JSON.stringify(name);
  const grant = Promise.withResolvers();
  const loss = Promise.withResolvers();
  const abort = () => loss.reject(signal.reason);
  requests.set(number, {
    granted: () => grant.resolve(undefined),
    stolen: () => loss.reject(new DOMException('The operation was aborted', 'AbortError')),
  });
  signal?.addEventListener('abort', abort);
  try {
    const isQueued = native.ask(key, number, mode === 'shared', mayWait, steal);
    inbox.drain();
    if (isQueued) await Promise.race([grant.promise, loss.promise]);
    else await undefined;
    signal?.throwIfAborted();
    signal?.removeEventListener('abort', abort);
    const lock = isQueued ? new Lock(CONSTRUCTING, name, mode) : null;
    return await Promise.race([callback(lock), loss.promise]);
  } finally {
    signal?.removeEventListener('abort', abort);
    requests.delete(number);
    native.giveUp(key, number);
    inbox.drain();
  }
}

class LockManager {
  #isManager = true;

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
  }

  /**
   * @param {string} name
   * @param {any} options
   * @param {any} [callback]
   */
  async request(name, options, callback = undefined) {
    if (!(#isManager in this)) throw invalidThis('LockManager');
    if (callback === undefined) [options, callback] = [undefined, options];
    const text = `${name}`;
    validateFunction(callback, 'callback');
    return hold(text, readOptions(text, options), callback);
  }

  async query() {
    if (!(#isManager in this)) throw invalidThis('LockManager');
    /** @type {{ held: object[], pending: object[] }} */
    const state = { held: [], pending: [] };
    for (const [key, threadId, shared, isHeld] of native.query()) {
      // As on Node, a thread sees only its own.
      if (threadId !== thread.id) continue;
      state[isHeld ? 'held' : 'pending'].push({
        name: JSON.parse(key),
        mode: shared ? 'shared' : 'exclusive',
        clientId: `node-${process.pid}-${threadId}`,
      });
    }
    return state;
  }
}

exposeInterface(Lock);
exposeInterface(LockManager);

module.exports = { locks: new LockManager(CONSTRUCTING), takeGrants };
