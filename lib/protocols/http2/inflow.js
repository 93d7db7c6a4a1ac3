'use strict';

// What each of the engine's events means for a session and its streams.

const { Buffer } = require('../../core/buffer/index.js');
const { setContext } = require('../../prelude/context.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { END_STREAM, INTERNAL_ERROR, NO_ERROR, constants } = require('./constants.js');
const { LIBRARY, http2Error, libraryError } = require('./errors.js');
const { decode } = require('./headers.js');
const { ServerHttp2Stream } = require('./server-stream.js');
const { ClientHttp2Stream, exchangeOf } = require('./stream.js');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */
/** @typedef {InstanceType<typeof import('./exchange.js').Exchange>} Exchange */

/** In the order of Event::Kind in src/modules/http2/engine.h. Holes never come here. */
const [
  DATA, , HEADERS, PROMISE, END, CLOSE, WANTS_TRAILERS, NOT_SENT, SETTINGS, SETTINGS_ACK, PING,
  GOAWAY, ALT_SVC, ORIGINS, FAILURE,
] = Array(15).keys();

/**
 * A request at a server, or a promise at a client.
 * @param {Connection} connection
 * @param {number} id
 * @param {Http2Headers} headers
 * @param {number} flags
 * @param {string[]} texts
 */
function onNewStream(connection, id, headers, flags, texts) {
  const { isServer, wire } = connection;
  if (connection.isClosed && wire !== null) {
    binding('http2').reset(wire.engine, id, constants.NGHTTP2_REFUSED_STREAM);
    wire.noteNews();
    return;
  }
  const stream = new (isServer ? ServerHttp2Stream : ClientHttp2Stream)(connection);
  const exchange = exchangeOf(stream);
  exchange.open(id);
  exchange.requestHeaders = headers;
  exchange.isHead = isServer && headers[':method'] === 'HEAD';
  exchange.endsAfterHeaders = (flags & END_STREAM) !== 0;
  exchange.figures?.noteHeaders();
  for (const channel of [exchange.channels.created, exchange.channels.start]) {
    if (channel.hasSubscribers) channel.publish({ stream, headers });
  }
  if (exchange.endsAfterHeaders) exchange.endInput();
  if (exchange.isHead || !isServer) stream.end();
  connection.session.emit('stream', stream, headers, flags, texts);
}

/**
 * @param {Exchange} exchange
 * @param {Http2Headers} headers
 * @param {number} flags
 * @param {string[]} texts
 */
function onLaterHeaders(exchange, headers, flags, texts) {
  const { channels, connection, stream } = exchange;
  const status = headers[':status'];
  const ends = (flags & END_STREAM) !== 0;
  let event = 'trailers';
  if (status < 200) {
    event = 'headers';
  } else if (!connection.isServer && !exchange.hasResponse) {
    event = exchange.id % 2 === 0 ? 'push' : 'response';
    exchange.hasResponse = true;
    exchange.figures?.noteHeaders();
    if (channels.finish.hasSubscribers) channels.finish.publish({ stream, headers, flags });
  }
  if (status === constants.HTTP_STATUS_MISDIRECTED_REQUEST && connection.encrypted) {
    const request = exchange.sentHeaders?.object ?? {};
    connection.originSet().delete(`${request[':scheme']}://${request[':authority'] ?? request.host}`);
  }
  try {
    stream.emit(event, headers, flags, texts);
    if (status === constants.HTTP_STATUS_CONTINUE) stream.emit('continue');
  } finally {
    if (ends) exchange.endInput();
  }
}

/**
 * A frame that could not be sent leaves the peer with a wrong idea of the session, so it ends.
 * @param {Connection} connection
 * @param {number} id
 * @param {number} type
 * @param {number} errno
 */
function onNotSent(connection, id, type, errno) {
  const exchange = connection.byId.get(id);
  if (id !== 0 && (exchange === undefined || exchange.isDestroyed)) return;
  const code = errno === LIBRARY.FRAME_SIZE ? constants.NGHTTP2_FRAME_SIZE_ERROR : INTERNAL_ERROR;
  setImmediate(() => connection.close());
  try {
    (exchange?.stream ?? connection.session).emit('frameError', type, code, id);
  } finally {
    exchange?.close(code);
  }
}

/**
 * @param {Connection} connection
 * @param {number} lastId
 * @param {number} code
 * @param {string} text
 */
function onGoaway(connection, lastId, code, text) {
  connection.goawayCode = code;
  connection.goawayLastStreamID = lastId;
  connection.session.emit('goaway', code, lastId, text ? Buffer.from(text, 'latin1') : undefined);
  if (code === NO_ERROR) connection.close();
  else connection.destroy(http2Error('SESSION_ERROR', code), NO_ERROR);
}

/**
 * @param {Connection} connection
 * @param {string[]} origins
 */
function onOrigins(connection, origins = []) {
  if (!connection.encrypted) return;
  const known = connection.originSet();
  const most = connection.limits.maxOriginSetSize;
  for (const origin of origins) {
    if (known.size >= most && !known.has(origin)) {
      return connection.destroy(http2Error('TOO_MANY_ORIGINS', most));
    }
    known.add(origin);
  }
  connection.session.emit('origin', origins);
}

/** @this {NetStream} */
function askForTrailers() {
  exchangeOf(this).trailers = 'now';
  if (!this.closed && !this.emit('wantTrailers')) this.sendTrailers({});
}

/**
 * @param {Exchange} exchange
 * @param {Http2Events} events
 * @param {number} at
 * @param {Buffer} input
 */
function onStreamEvent(exchange, events, at, input) {
  const { stream } = exchange;
  const first = events[at + 2];
  setContext(exchange.context);
  if (events[at] === CLOSE) {
    exchange.connection.byId.delete(exchange.id);
    return exchange.onClose(first);
  }
  if (exchange.isDestroyed) return;
  exchange.noteActivity();
  switch (events[at]) {
    case DATA:
      return exchange.onData(input.subarray(first, first + events[at + 3]));
    case END:
      exchange.endInput();
      return void stream.read(0);
    case HEADERS: {
      const texts = events[at + 4] ?? [];
      return onLaterHeaders(exchange, decode(texts, events[at + 5]), first, texts);
    }
    case WANTS_TRAILERS:
      if (stream.writableFinished) askForTrailers.call(stream);
      else stream.once('finish', askForTrailers);
  }
}

/**
 * @param {Connection} connection
 * @param {Http2Events} events
 * @param {number} at
 * @param {Buffer} input
 */
function onEvent(connection, events, at, input) {
  const kind = events[at];
  const id = events[at + 1];
  const exchange = kind <= WANTS_TRAILERS ? connection.byId.get(id) : undefined;
  if (exchange !== undefined) return onStreamEvent(exchange, events, at, input);
  const first = events[at + 2];
  const second = events[at + 3];
  const texts = events[at + 4];
  const marks = events[at + 5];
  connection.idleTimer.refresh();
  switch (kind) {
    case HEADERS:
    case PROMISE: {
      const headers = decode(texts ?? [], marks);
      // Anything else is a late block for a stream that was refused.
      if (':method' in headers) onNewStream(connection, id, headers, first, texts);
      return;
    }
    case NOT_SENT:
      return onNotSent(connection, id, first, second);
    case SETTINGS:
      return connection.controls.onSettings(marks);
    case SETTINGS_ACK:
      return connection.controls.onSettingsAck();
    case PING:
      return connection.controls.onPing(first === 1, texts[0]);
    case GOAWAY:
      return onGoaway(connection, id, first, texts[0]);
    case ALT_SVC:
      return void connection.session.emit('altsvc', texts[1], texts[0], id);
    case ORIGINS:
      return onOrigins(connection, texts);
    case FAILURE:
      connection.destroy(second ? http2Error('TOO_MANY_INVALID_FRAMES') : libraryError(first));
  }
}

module.exports = { onEvent };
