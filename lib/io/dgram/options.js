'use strict';

// The system's settings of a UDP socket, as methods for dgram.Socket.

const { missingArgs } = require('../../base/errors.js');
const { errnoError, systemError } = require('../../base/system-errors.js');
const { validateNumber, validateString } = require('../../base/validate.js');
const { errnoNamed } = require('../net/errors.js');
const { badBufferSize } = require('./errors.js');

const native = binding('datagram');

/** @typedef {import('./link.js').Handle} Handle */

const MAX_BUFFER_SIZE = 2 ** 31 - 1;

/**
 * Sets the size, unless it is 0, and returns it.
 * @param {Handle} handle
 * @param {boolean} forSending
 * @param {number} size
 */
function bufferSize(handle, forSending, size) {
  if (typeof size !== 'number' || size >>> 0 !== size) throw badBufferSize();
  const result = size > MAX_BUFFER_SIZE
    ? errnoNamed('EINVAL')
    : native.bufferSize(handle.native, forSending, size);
  if (result >= 0) return result;
  const syscall = `uv_${forSending ? 'send' : 'recv'}_buffer_size`;
  const { name, message } = binding('systemErrors');
  const details = { errno: result, code: name(result), message: message(result), syscall };
  throw systemError(details, 'ERR_SOCKET_BUFFER_SIZE', 'Could not get or set buffer size');
}

/**
 * @param {number} status
 * @param {string} syscall
 */
function check(status, syscall) {
  if (status < 0) throw errnoError(status, syscall);
}

/**
 * Text that the binding takes, and that the system refuses if it is not an address.
 * @param {unknown} value
 */
const toAddress = (value) => `${value}`.replaceAll('\0', ' ');

/**
 * @param {Handle} handle
 * @param {string} method
 * @param {unknown} group
 * @param {unknown} local
 * @param {string} [source]
 */
function changeMembership(handle, method, group, local, source) {
  const isJoining = method.startsWith('add');
  const addresses = [local, source].map((each) => (each == null ? undefined : toAddress(each)));
  check(native.setMembership(handle.native, isJoining, toAddress(group), ...addresses), method);
}

/**
 * @param {(socket: any) => Handle} handleOf Throws if the socket is closed.
 * @returns {Record<string, Function>}
 */
function optionMethods(handleOf) {
  /** @type {Record<string, Function>} */
  const methods = {
    /** @param {unknown} flag */
    setBroadcast(flag) {
      check(native.setBroadcast(handleOf(this).native, flag ? 1 : 0), 'setBroadcast');
    },

    /** @param {unknown} flag */
    setMulticastLoopback(flag) {
      const status = native.setMulticastLoopback(handleOf(this).native, flag ? 1 : 0);
      check(status, 'setMulticastLoopback');
      return flag;
    },

    /** @param {string} address */
    setMulticastInterface(address) {
      const handle = handleOf(this);
      validateString(address, 'interfaceAddress');
      const status = native.setMulticastInterface(handle.native, toAddress(address));
      check(status, 'setMulticastInterface');
    },

    getSendQueueSize() {
      return native.queued(handleOf(this).native)[0];
    },

    getSendQueueCount() {
      return native.queued(handleOf(this).native)[1];
    },
  };
  for (const name of /** @type {const} */ (['setTTL', 'setMulticastTTL'])) {
    methods[name] = function (/** @type {number} */ ttl) {
      validateNumber(ttl, 'ttl');
      check(native[name](handleOf(this).native, ttl | 0), name);
      return ttl;
    };
  }
  for (const side of ['Recv', 'Send']) {
    methods[`set${side}BufferSize`] = function (/** @type {number} */ size) {
      bufferSize(handleOf(this), side === 'Send', size);
    };
    methods[`get${side}BufferSize`] = function () {
      return bufferSize(handleOf(this), side === 'Send', 0);
    };
  }
  for (const verb of ['add', 'drop']) {
    methods[`${verb}Membership`] = function (/** @type {string[]} */ ...[group, local]) {
      const handle = handleOf(this);
      if (!group) throw missingArgs('multicastAddress');
      changeMembership(handle, `${verb}Membership`, group, local);
    };
    const specific = `${verb}SourceSpecificMembership`;
    methods[specific] = function (/** @type {string[]} */ ...[source, group, local]) {
      const handle = handleOf(this);
      validateString(source, 'sourceAddress');
      validateString(group, 'groupAddress');
      changeMembership(handle, specific, group, local, source);
    };
  }
  return methods;
}

module.exports = { bufferSize, optionMethods };
