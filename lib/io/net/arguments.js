'use strict';

const { codedError, describeType, invalidArgType } = require('../../base/errors.js');

const kNormalized = Symbol('normalized');

/** @typedef {[ConnectOptions & ListenOptions, (() => void) | null]} NormalizedArgs */

/**
 * Turns `(options | path | port[, host], ...[, callback])`, as `connect` and `listen` take them,
 * into options and a callback. Its own result may be passed as the only argument.
 * @param {any[]} args
 * @returns {NormalizedArgs}
 */
function normalizeConnectArgs(args) {
  const [first, second] = args;
  if (first?.[kNormalized]) return first;
  let options;
  if (args.length === 0) options = {};
  else if (typeof first === 'object' && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  const last = args.at(-1);
  /** @type {NormalizedArgs} */
  const normalized = [options, typeof last === 'function' ? last : null];
  return Object.assign(normalized, { [kNormalized]: true });
}

/**
 * A string names a local socket unless it reads as a port.
 * @param {unknown} value
 * @returns {value is string}
 */
function isPath(value) {
  return typeof value === 'string' && !(Number(value) >= 0);
}

/**
 * @param {unknown} port
 * @param {string} [name]
 * @param {0 | 1} [lowest]
 * @returns {number}
 */
function validatePort(port, name = 'Port', lowest = 0) {
  const readable = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  const number = readable ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= lowest && number <= 0xffff) return number;
  const bound = lowest === 0 ? '>= 0' : '> 0';
  const message = `${name} should be ${bound} and < 65536. Received ${describeType(port)}.`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateBlockList(value, name) {
  if (!require('./block-list.js').BlockList.isBlockList(value)) {
    throw invalidArgType(name, 'net.BlockList', value);
  }
}

module.exports = { normalizeConnectArgs, isPath, validatePort, validateBlockList };
