'use strict';

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { normalizeConnectArgs } = require('../../io/net/arguments.js');
const { isIP } = require('../../io/net/ip.js');
const { validateFunction, validateNumber } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { adoptOutcome, dress, kConnectOptions } = require('../accommodations/tls-handles.js');
const { defaults } = require('./defaults.js');
const { TLSSocket, handshakeOf } = require('./socket.js');

const SMALLEST_DH_BITS = 1024;

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  warnOnce('Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to \'0\' ' +
    'makes TLS connections and HTTPS requests insecure by disabling certificate verification.');
  return false;
}

/**
 * As for `net.connect`, but options may also follow a port, a host or a path.
 * @param {any[]} args
 * @returns {[TlsOptions, (() => void) | null]}
 */
function readArguments(args) {
  const [place, onSecure] = normalizeConnectArgs(args);
  const more = args.slice(1, 3).find((each) => typeof each === 'object' && each !== null);
  const options = {
    rejectUnauthorized: rejectsByDefault(),
    checkServerIdentity: require('./index.js').checkServerIdentity,
    minDHSize: SMALLEST_DH_BITS,
    ciphers: defaults.DEFAULT_CIPHERS,
    ...place,
    ...more,
    isServer: false,
  };
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && isIP(options.servername)) {
    throw invalidArgValue('options.servername', options.servername,
      'Setting the TLS ServerName to an IP address is not permitted.');
  }
  return [options, onSecure];
}

/**
 * @param {NetSocket} socket
 * @param {TlsOptions} options
 * @param {Error | null} chainFailure
 */
function acceptServer(socket, options, chainFailure) {
  const { type, size } = socket.getEphemeralKeyInfo();
  if (type === 'DH' && size < options.minDHSize) {
    const message = `DH parameter size ${size} is less than ${options.minDHSize}`;
    socket.destroy(codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', message));
    return false;
  }
  // A resumed session is checked too, since it may have been made with another host.
  const host = options.servername || options.host || options.socket?._host || 'localhost';
  const certificate = socket.getPeerCertificate(true);
  // Under TLS 1.3, a server that has shown a pre-shared key has no name to check.
  const isNameless = !certificate.raw && socket.isSessionReused();
  const failure =
    chainFailure ?? (isNameless ? null : options.checkServerIdentity(host, certificate));
  socket.authorized = !failure;
  socket.authorizationError = failure ? failure.code || failure.message : null;
  if (!failure || handshakeOf(socket).options.rejectUnauthorized === false) return true;
  socket.destroy(failure);
  return false;
}

/** @param {any[]} args */
function connect(...args) {
  const [options, onSecure] = readArguments(args);
  const socket = new TLSSocket(options.socket, options);
  const handshake = handshakeOf(socket);
  const { path, host, port, localAddress } = options;
  handshake.destination = { path, host, port, localAddress };
  handshake.accept = (failure) => acceptServer(socket, options, failure);
  socket[kConnectOptions] = options;
  socket.on('secure', () => {
    adoptOutcome(socket);
    socket.emit('secureConnect');
  });
  if (onSecure) socket.once('secureConnect', onSecure);
  if (options.servername) socket.setServername(options.servername);
  if (options.socket) {
    socket._start();
  } else {
    if (options.timeout) socket.setTimeout(options.timeout);
    socket.connect(options, socket._start);
    dress(socket._handle);
  }
  return socket;
}

module.exports = { connect };
