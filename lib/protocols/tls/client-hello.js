'use strict';

// A server's part in a handshake: it reads the ClientHello, and asks the program for the
// certificate, the protocol, a stored session and a stapled OCSP response.

const { codedError, invalidArgType } = require('../../base/errors.js');
const { streamError } = require('../../core/stream/errors.js');
const { toBuffer } = require('./bytes.js');
const { handleOf } = require('./context.js');
const { decodeProtocols } = require('./protocols.js');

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
 * still there. A question that throws has failed: a client must not be able to end a server.
 * @param {NetSocket} socket
 * @param {((callback: (error?: Error | null, answer?: any) => void) => void) | false} question
 * @param {(answer?: any) => void} next
 */
function ask(socket, question, next) {
  if (!question) return next();
  let isAnswered = false;
  try {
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
  } catch (error) {
    // After the answer it may be from any listener, as the handshake has gone on.
    if (isAnswered) throw error;
    return socket.destroy(error);
  }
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
    return ask(socket, context && ((callback) => callback(null, handshake.useContext(context))),
      findSession);
  });

  /** @type {() => void} */
  const findSession = () => ask(socket, hears('resumeSession', sessionId) && ((callback) => {
    server.emit('resumeSession', sessionId, callback);
  }), findStatus);

  /** @param {Buffer} [session] */
  const findStatus = (session) => ask(socket, hears('OCSPRequest', wantsStatus) && ((callback) => {
    const { context } = handshake;
    server.emit('OCSPRequest', context.getCertificate(), context.getIssuer(), callback);
  }), (status) => {
    if (status !== undefined && !ArrayBuffer.isView(status)) {
      return socket.destroy(invalidArgType('response', 'Buffer', status));
    }
    return ask(socket, (callback) => callback(null, chooseProtocol(socket, options, protocols)),
      (protocol) => {
        const stored = ArrayBuffer.isView(session) ? session : undefined;
        native.answerHello(connection, scope, protocol, stored, status);
        resume();
      });
  });

  /** @type {(event: string, occasion: unknown) => boolean} */
  const hears = (event, occasion) => Boolean(occasion) && server?.listenerCount(event) > 0;

  findContext();
}

module.exports = { answerHello };
