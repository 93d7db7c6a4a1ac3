'use strict';

const { codedError } = require('../../base/errors.js');
const { thread } = require('../../base/thread.js');
const { validateFunction, validateObject, validateString } = require('../../base/validate.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { Connection } = require('./connection.js');

const { parse, stringify } = JSON;

/** @typedef {(error: Error | null, result?: object) => void} Callback */

class Session extends EventEmitter {
  /** @type {InstanceType<typeof Connection> | null} */
  #connection = null;
  #lastId = 0;
  /** @type {Map<number, Callback>} */
  #callbacks = new Map();

  connect() {
    this.#open(false);
  }

  connectToMainThread() {
    if (thread.id === 0) {
      throw codedError(Error, 'ERR_INSPECTOR_NOT_WORKER', 'Current thread is not a worker');
    }
    this.#open(true);
  }

  /** @param {boolean} across */
  #open(across) {
    if (this.#connection) {
      throw codedError(Error, 'ERR_INSPECTOR_ALREADY_CONNECTED',
        'The inspector session is already connected');
    }
    this.#connection = new Connection(across, (text) => {
      try {
        this.#receive(parse(text));
      } catch (error) {
        // The engine is in the midst of something, and can take no exception.
        process.emitWarning(error instanceof Error ? error : String(error));
      }
    });
  }

  /** @param {any} message */
  #receive(message) {
    if (message.id === undefined) {
      this.emit(message.method, message);
      this.emit('inspectorNotification', message);
      return;
    }
    const callback = this.#callbacks.get(message.id);
    this.#callbacks.delete(message.id);
    if (message.error === undefined) {
      callback?.(null, message.result);
    } else {
      const text = `Inspector error ${message.error.code}: ${message.error.message}`;
      callback?.(codedError(Error, 'ERR_INSPECTOR_COMMAND', text));
    }
  }

  /**
   * @param {string} method
   * @param {any} [params]
   * @param {any} [callback]
   */
  post(method, params, callback) {
    validateString(method, 'method');
    if (!callback && typeof params === 'function') [params, callback] = [null, params];
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (!this.#connection) {
      throw codedError(Error, 'ERR_INSPECTOR_NOT_CONNECTED', 'Session is not connected');
    }
    const id = ++this.#lastId;
    const text = stringify({ id, method, params: params || undefined });
    if (callback) this.#callbacks.set(id, callback);
    this.#connection.send(text);
  }

  disconnect() {
    const connection = this.#connection;
    this.#connection = null;
    connection?.close();
    for (const callback of this.#callbacks.values()) {
      process.nextTick(callback, codedError(Error, 'ERR_INSPECTOR_CLOSED', 'Session was closed'));
    }
    this.#callbacks.clear();
    this.#lastId = 0;
  }
}

module.exports = { Session };
