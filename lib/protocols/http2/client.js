'use strict';

// http2.connect, and the requests of the session that it gives.

const { nextTick } = require('../../prelude/ticks.js');
const { abortError, invalidArgType } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const { isIP } = require('../../io/net/ip.js');
const validate = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { http2Error, libraryError } = require('./errors.js');
const { Fields } = require('./headers.js');
const { Http2Session, connectionOf } = require('./session.js');
const { readSessionOptions } = require('./settings.js');
const { ClientHttp2Stream, exchangeOf } = require('./stream.js');

/** @typedef {InstanceType<typeof import('./exchange.js').Exchange>} Exchange */

const BODILESS_METHODS = ['GET', 'HEAD', 'DELETE'];

/**
 * @param {import('./exchange.js').Fields} fields
 * @param {string} scheme
 * @param {string} authority
 */
function completeRequest(fields, scheme, authority) {
  if (fields.get(':method') === undefined) fields.set(':method', 'GET');
  if (fields.get(':method') === 'CONNECT' && fields.get(':protocol') === undefined) {
    if (fields.get(':authority') === undefined) throw http2Error('CONNECT_AUTHORITY');
    if (fields.get(':scheme') !== undefined) throw http2Error('CONNECT_SCHEME');
    if (fields.get(':path') !== undefined) throw http2Error('CONNECT_PATH');
    return;
  }
  if ((fields.get(':authority') ?? fields.get('host')) === undefined) {
    fields.set(':authority', authority);
  }
  if (fields.get(':scheme') === undefined) fields.set(':scheme', scheme);
  if (fields.get(':path') === undefined) fields.set(':path', '/');
}

/** @param {Http2Options} options */
function validateRequestOptions(options) {
  validate.validateObject(options, 'options');
  if (options.parent !== undefined) validate.validateNumber(options.parent, 'options.parent', 0);
  for (const name of ['endStream', 'exclusive', 'silent']) {
    if (options[name] !== undefined) validate.validateBoolean(options[name], `options.${name}`);
  }
  validate.validateAbortSignal(options.signal || undefined, 'options.signal');
  if (options.weight !== undefined) {
    warnOnce('Priority signaling has been deprecated as of RFC 9113.', 'DeprecationWarning',
      'DEP0194');
  }
}

/**
 * @param {NetStream} stream
 * @param {InstanceType<typeof import('../../core/web/abort.js').AbortSignal>} signal
 * @returns {void}
 */
function destroyOnAbort(stream, signal) {
  const abort = () => stream.destroy(abortError(signal));
  if (signal.aborted) return void abort();
  const listener = addAbortListener(signal, abort);
  stream.once('close', () => listener[Symbol.dispose]());
}

/**
 * @param {Exchange} exchange
 * @param {import('./headers.js').Block} block
 * @param {boolean} ends
 * @returns {void}
 */
function begin(exchange, block, ends) {
  const { channels, connection, stream } = exchange;
  if (exchange.isDestroyed) return;
  if (connection.isClosed) return void stream.destroy(http2Error('GOAWAY_SESSION'));
  const id = connection.openWire().sendHeaders('request', 0, block, ends);
  if (id < 0) return void stream.destroy(libraryError(id));
  exchange.open(id);
  stream.uncork();
  stream.emit('ready');
  if (channels.start.hasSubscribers) {
    channels.start.publish({ stream, headers: stream.sentHeaders });
  }
}

class ClientHttp2Session extends Http2Session {
  #scheme;
  #authority;

  /**
   * @param {Http2Options} options
   * @param {NetSocket} socket
   * @param {string} scheme
   * @param {string} authority
   */
  constructor(options, socket, scheme, authority) {
    super(false, options, socket);
    this.#scheme = scheme;
    this.#authority = authority;
  }

  /**
   * @param {Http2Headers} [headers]
   * @param {Http2Options} [options]
   */
  request(headers, options = {}) {
    const connection = connectionOf(this);
    const fields = new Fields(headers ?? undefined, true);
    completeRequest(fields, this.#scheme, this.#authority);
    validateRequestOptions(options);
    const block = fields.encode('request', connection.options.strictSingleValueFields);
    const method = fields.get(':method');
    const ends = options.endStream ?? BODILESS_METHODS.includes(method);

    const stream = new ClientHttp2Stream(connection, options.highWaterMark);
    const exchange = exchangeOf(stream);
    exchange.sentHeaders = fields;
    exchange.body.hasEnded = ends;
    exchange.body.wantsTrailers = Boolean(options.waitForTrailers) && !ends;
    if (exchange.body.wantsTrailers) exchange.trailers = 'later';
    // What is written before the socket connects leaves in one piece.
    stream.cork();
    if (ends) stream.end();
    if (options.signal) destroyOnAbort(stream, options.signal);
    const { created } = exchange.channels;
    if (created.hasSubscribers) created.publish({ stream, headers: fields.object });
    if (connection.isDestroyed || connection.isClosed) {
      const error = http2Error(connection.isDestroyed ? 'INVALID_SESSION' : 'GOAWAY_SESSION');
      nextTick(() => stream.destroy(error));
    } else {
      connection.whenConnected(() => begin(exchange, block, ends));
    }
    return stream;
  }
}

/**
 * @param {string} protocol
 * @param {{ host: string, port: string }} place
 * @param {Http2Options} options
 */
function openSocket(protocol, { host, port }, options) {
  if (protocol === 'http:') {
    return require('../../io/net/index.js').connect({ port, host, ...options });
  }
  if (protocol !== 'https:') throw http2Error('UNSUPPORTED_PROTOCOL', protocol);
  const servername = options.servername ?? (isIP(host) ? undefined : host);
  const ALPNProtocols = options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'];
  return require('../tls/index.js').connect(port, host, { ...options, servername, ALPNProtocols });
}

/**
 * @param {any} given A URL, as text or not, or an object like one.
 * @param {any} [givenOptions]
 * @param {unknown} [onConnect]
 * @returns {ClientHttp2Session}
 */
function connect(given, givenOptions, onConnect) {
  if (typeof givenOptions === 'function') return connect(given, undefined, givenOptions);
  const options = readSessionOptions(givenOptions);
  const { URL } = require('../../core/url/index.js');
  const url = typeof given === 'string' ? new URL(given) : given;
  if (typeof url !== 'object' || url === null || Array.isArray(url)) {
    throw invalidArgType('authority', ['string', 'Object', 'URL'], url);
  }
  const protocol = url.protocol || options.protocol || 'https:';
  const port = `${url.port || (protocol === 'http:' ? 80 : 443)}`;
  const host = `${url.hostname || url.host || 'localhost'}`.replace(/^\[(.*)\]$/, '$1');
  const socket = typeof options.createConnection === 'function'
    ? options.createConnection(url, options)
    : openSocket(protocol, { host, port }, options);
  const name = options.servername || (host.includes(':') ? `[${host}]` : host);
  const session = new ClientHttp2Session(options, socket, protocol.slice(0, -1), `${name}:${port}`);
  if (typeof onConnect === 'function') session.once('connect', onConnect);
  return session;
}

Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), {
  /**
   * @param {unknown} authority
   * @param {Http2Options} [options]
   */
  value: (authority, options) => new Promise((resolve, reject) => {
    const session = connect(authority, options, () => resolve(session.off('error', reject)));
    session.once('error', reject);
  }),
});

module.exports = { connect };
