'use strict';

// A server's part in a handshake: it reads the ClientHello, and asks the program for the
// certificate, the protocol, a stored session and a stapled OCSP response.

const { codedError } = require('../../base/errors.js');
const { streamError } = require('../../core/stream/errors.js');
const { toBuffer } = require('./bytes.js');
const { handleOf } = require('./context.js');
const { decodeProtocols } = require('./protocols.js');

const contexts = binding('tlsContext');
const native = binding('tlsConnection');

// Where the contents begin in each extension, after its lengths and type.
const SERVER_NAME_START = 5;
const PROTOCOLS_START = 2;

/** @param {NativeTlsConnection} connection */
function readHello(connection) {
  const [sessionId, name, protocols, ticket, status] = native.clientHello(connection).map(toBuffer);
  return {
    sessionId: ticket ? null : sessionId,
    servername: name?.toString('latin1', SERVER_NAME_START) || false,
    protocols: protocols && decodeProtocols(protocols.subarray(PROTOCOLS_START)),
    wantsStatus: status !== undefined,
  };
}

/**
 * @param {NetSocket} socket
 * @param {TlsOptions} options
 * @param {string[]} [offered]
 * @returns {string | undefined} Empty to refuse the client, and nothing to ignore ALPN.
 */
function chooseProtocol(socket, { ALPNCallback, ALPNProtocols }, offered) {
  if (offered === undefined) return undefined;
  if (!ALPNCallback) {
    if (!ALPNProtocols?.length) return undefined;
    return decodeProtocols(ALPNProtocols).find((name) => offered.includes(name)) ?? '';
  }
  const chosen = ALPNCallback.call(socket, { servername: socket.servername, protocols: offered });
  if (chosen === undefined || offered.includes(chosen)) return chosen ?? '';
  const message = `ALPN callback returned a value (${chosen}) that did not match any of the ` +
    `client's offered protocols (${offered.join(', ')})`;
  throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', message);
}

/**
 * Calls `question(callback)` if there is one, and then `next` with the answer, if the socket is
 * still there.
 * @param {NetSocket} socket
 * @param {((callback: (error?: Error | null, answer?: any) => void) => void) | false} question
 * @param {(answer?: any) => void} next
 */
function ask(socket, question, next) {
  if (!question) return next();
  let isAnswered = false;
  return question((error, answer) => {
    const isRepeated = isAnswered;
    isAnswered = true;
    if (isRepeated) {
      socket.destroy(streamError('ERR_MULTIPLE_CALLBACK'));
    } else if (error) {
      socket.destroy(error);
    } else if (!socket.destroyed) {
      next(answer ?? undefined);
    }
  });
}

/**
 * @param {NetSocket} socket
 * @param {InstanceType<typeof import('./handshake.js').Handshake>} handshake
 * @param {() => void} resume
 */
function answerHello(socket, handshake, resume) {
  const { connection, options } = handshake;
  const { server, SNICallback } = options;
  const { sessionId, servername, protocols, wantsStatus } = readHello(connection);
  // A session made under one name, and so one set of authorities, must not pass under another.
  const scope = JSON.stringify([handshake.context.sessionScope, servername]);
  socket.servername = servername;

  const findContext = () => ask(socket, Boolean(servername && SNICallback) && ((callback) => {
    SNICallback.call(socket, servername, callback);
  }), (context) => {
    if (context && !handleOf(context)) return socket.destroy(new TypeError('Invalid SNI context'));
    if (context) handshake.useContext(context);
    return findSession();
  });

  const findSession = () => ask(socket, hears('resumeSession', sessionId) && ((callback) => {
    server.emit('resumeSession', sessionId, callback);
  }), findStatus);

  /** @param {Buffer} [session] */
  const findStatus = (session) => ask(socket, hears('OCSPRequest', wantsStatus) && ((callback) => {
    const own = handshake.context.native;
    const [certificate, issuer] = [contexts.ownCertificate(own), contexts.ownIssuer(own)];
    server.emit('OCSPRequest', toBuffer(certificate), toBuffer(issuer) ?? null, callback);
  }), (status) => {
    const protocol = chooseProtocol(socket, options, protocols);
    if (socket.destroyed) return;
    native.answerHello(connection, scope, protocol, session, status);
    resume();
  });

  /** @type {(event: string, occasion: unknown) => boolean} */
  const hears = (event, occasion) => Boolean(occasion) && server?.listenerCount(event) > 0;

  findContext();
}

module.exports = { answerHello };
