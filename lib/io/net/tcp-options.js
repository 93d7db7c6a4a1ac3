'use strict';

const { invalidArgType } = require('../../base/errors.js');
const { errnoError } = require('../../base/system-errors.js');
const { validateInt32, validateNumber } = require('../../base/validate.js');

/** @param {number} milliseconds */
const toSeconds = (milliseconds) => Math.max(0, (milliseconds / 1000) | 0);

/** A socket's settings, kept so that they can be given before it has a connection. */
class TcpOptions {
  #noDelay;
  #referenced = true;

  /** @type {[enable: boolean, delay: number, interval?: number, probes?: number]} */
  #keepAlive;

  /** @type {number | undefined} */
  #typeOfService;

  /** @param {SocketOptions} options */
  constructor({ noDelay, keepAlive, keepAliveInitialDelay = 0, typeOfService }) {
    validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
    if (typeOfService !== undefined) validateInt32(typeOfService, 'options.typeOfService', 0, 255);
    this.#noDelay = Boolean(noDelay);
    this.#keepAlive = [Boolean(keepAlive), toSeconds(keepAliveInitialDelay), undefined, undefined];
    this.#typeOfService = typeOfService;
  }

  /** @param {NetHandle} handle A handle that has just connected. */
  applyTo(handle) {
    if (this.#noDelay) handle.setNoDelay?.(true);
    if (this.#keepAlive[0]) handle.setKeepAlive?.(...this.#keepAlive);
    if (this.#typeOfService !== undefined) handle.setTypeOfService?.(this.#typeOfService);
  }

  /** @param {NetHandle} handle A new handle. */
  applyReferenceTo(handle) {
    if (!this.#referenced) handle.unref?.();
  }

  /**
   * @param {NetHandle | null} handle
   * @param {boolean} referenced
   */
  setReferenced(handle, referenced) {
    this.#referenced = referenced;
    if (referenced) handle?.ref?.();
    else handle?.unref?.();
  }

  /**
   * @param {NetHandle | null} handle
   * @param {boolean} enable
   */
  setNoDelay(handle, enable) {
    if (enable === this.#noDelay) return;
    this.#noDelay = enable;
    handle?.setNoDelay?.(enable);
  }

  /**
   * @param {NetHandle | null} handle
   * @param {KeepAliveOptions} options Times are in milliseconds.
   */
  setKeepAlive(handle, { enable, initialDelay = 0, interval, count }) {
    const previous = this.#keepAlive;
    const intervalSeconds = interval === undefined ? undefined : toSeconds(interval);
    this.#keepAlive = [Boolean(enable), toSeconds(initialDelay), intervalSeconds, count];
    if (`${previous}` !== `${this.#keepAlive}`) handle?.setKeepAlive?.(...this.#keepAlive);
  }

  /**
   * @param {NetHandle | null} handle
   * @param {number} value
   */
  setTypeOfService(handle, value) {
    if (Number.isNaN(value)) throw invalidArgType('tos', 'number', value);
    validateInt32(value, 'tos', 0, 255);
    this.#typeOfService = value;
    const status = handle?.setTypeOfService?.(value);
    if (status) throw errnoError(status, 'setTypeOfService');
  }

  /** @param {NetHandle | null} handle */
  getTypeOfService(handle) {
    const value = handle?.getTypeOfService?.() ?? this.#typeOfService ?? 0;
    if (value < 0) throw errnoError(value, 'getTypeOfService');
    return value;
  }
}

module.exports = { TcpOptions };
