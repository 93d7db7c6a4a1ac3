'use strict';

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateObject, validateString, validateUint32 } = require('../../base/validate.js');
const { Recipe, kClone } = require('../../core/web/clone-keys.js');
const { validatePort } = require('./arguments.js');

const { canonicalAddress } = binding('dns');

const FLOW_LABEL_MASK = 0xfffff;

class SocketAddress {
  #address;
  #port;
  #family;
  #flowlabel;

  /** @param {{ address?: string, port?: number, family?: string, flowlabel?: number }} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    const { family: givenFamily = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof givenFamily === 'string' ? givenFamily.toLowerCase() : givenFamily;
    if (family !== 'ipv4' && family !== 'ipv6') {
      throw invalidArgValue('options.family', givenFamily);
    }
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    validateString(address, 'options.address');
    this.#port = validatePort(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    this.#family = family;
    this.#flowlabel = family === 'ipv6' ? flowlabel & FLOW_LABEL_MASK : 0;
    this.#address = canonicalAddress(address, family === 'ipv4' ? 4 : 6);
    if (!this.#address) throw codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
  }

  /**
   * @param {unknown} value
   * @returns {value is SocketAddress}
   */
  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #address in value;
  }

  /** @param {string} input Such as `192.0.2.1:80` or `[::1]:80`. */
  static parse(input) {
    validateString(input, 'input');
    const url = require('../../core/url/index.js').URL.parse(`http://${input}`);
    if (url === null) return undefined;
    const isIPv6 = url.hostname.startsWith('[');
    const address = isIPv6 ? url.hostname.slice(1, -1) : url.hostname;
    if (!canonicalAddress(address, isIPv6 ? 6 : 4)) return undefined;
    return new SocketAddress({ address, port: Number(url.port), family: isIPv6 ? 'ipv6' : 'ipv4' });
  }

  get address() {
    return this.#address;
  }

  get port() {
    return this.#port;
  }

  get family() {
    return this.#family;
  }

  get flowlabel() {
    return this.#flowlabel;
  }

  [kClone]() {
    return new Recipe(module, reviveAddress, this.toJSON());
  }

  toJSON() {
    const { address, port, family, flowlabel } = this;
    return { address, port, family, flowlabel };
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `SocketAddress ${inspect(this.toJSON(), options)}`;
  }
}

/** @param {object} fields */
function reviveAddress(fields) {
  return new SocketAddress(fields);
}

module.exports = { SocketAddress, reviveAddress };
