'use strict';

const { codedError } = require('../../base/errors.js');

const alreadyBound = () => codedError(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');

const alreadyConnected = () =>
  codedError(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');

const notConnected = () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');

const notRunning = () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');

const badType = () => codedError(
  TypeError, 'ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6');

const badBufferSize = () =>
  codedError(TypeError, 'ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer');

/** @param {string} name */
const outOfBounds = (name) =>
  codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);

module.exports = {
  alreadyBound, alreadyConnected, badBufferSize, badType, notConnected, notRunning, outOfBounds,
};
