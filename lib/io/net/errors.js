'use strict';

const { codedError } = require('../../base/errors.js');

const systemErrors = binding('systemErrors');

/** @param {string} message */
const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

const socketClosed = () => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

const closedBeforeConnection = () =>
  codedError(
    Error,
    'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
    'Socket closed before the connection was established',
  );

const endedByPeer = () =>
  Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });

const invalidHandleType = () =>
  codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

/** @param {string} kind */
const invalidDescriptorKind = (kind) =>
  codedError(TypeError, 'ERR_INVALID_FD_TYPE', `Unsupported fd type: ${kind}`);

/** @param {unknown} address */
function invalidIpAddress(address) {
  const message = require('../../core/inspect/format.js').format('Invalid IP address: %s', address);
  return codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', message);
}

/**
 * @param {unknown} family
 * @param {string} host
 * @param {unknown} port
 */
const invalidAddressFamily = (family, host, port) =>
  codedError(
    RangeError,
    'ERR_INVALID_ADDRESS_FAMILY',
    `Invalid address family: ${family} ${host}:${port}`,
    { host, port },
  );

/** @param {string} address */
const ipBlocked = (address) =>
  codedError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`);

const alreadyListening = () =>
  codedError(
    Error,
    'ERR_SERVER_ALREADY_LISTEN',
    'Listen method has been called more than once without closing.',
  );

const serverNotRunning = () =>
  codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');

/**
 * Whether a libuv status has one of these names.
 * @param {unknown} status
 * @param {...string} codes
 */
function statusIs(status, ...codes) {
  return typeof status === 'number' && status < 0 && codes.includes(systemErrors.name(status));
}

/** @param {string} name Such as 'EINVAL'. */
function errnoNamed(name) {
  return Number(systemErrors.all().find((row) => row[1] === name)?.[0]);
}

module.exports = {
  alreadyListening,
  closedBeforeConnection,
  connectionReset,
  endedByPeer,
  errnoNamed,
  invalidAddressFamily,
  invalidDescriptorKind,
  invalidHandleType,
  invalidIpAddress,
  ipBlocked,
  serverNotRunning,
  socketClosed,
  statusIs,
};
