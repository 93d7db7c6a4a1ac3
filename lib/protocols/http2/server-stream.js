'use strict';

// What a server can do with a stream: respond, inform and push.

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateFunction, validateObject } = require('../../base/validate.js');
const { END_STREAM, constants } = require('./constants.js');
const { http2Error, libraryError } = require('./errors.js');
const { Fields, currentDate } = require('./headers.js');
const { Http2Stream, exchangeOf, openExchangeOf } = require('./stream.js');

/** @typedef {InstanceType<typeof import('./exchange.js').Exchange>} Exchange */

/** @param {number} status */
const forbidsBody = (status) => status === 204 || status === 205 || status === 304;

/**
 * @param {NetStream} stream
 * @param {unknown} headers
 * @param {Http2Options} options
 */
function prepareResponse(stream, headers, options) {
  const exchange = openExchangeOf(stream);
  if (exchange.hasResponded) throw http2Error('HEADERS_SENT');
  validateObject(options, 'options');
  const fields = new Fields(headers, true);
  const status = fields.get(':status') | 0 || constants.HTTP_STATUS_OK;
  if (status < 200 || status > 599) throw http2Error('STATUS_INVALID', status);
  fields.set(':status', status);
  if ((options.sendDate ?? true) && fields.get('date') == null) fields.set('date', currentDate());
  return { exchange, fields, status };
}

/**
 * @param {Exchange} exchange
 * @param {InstanceType<typeof Fields>} fields
 * @param {boolean} ends
 * @param {unknown} waitsForTrailers
 * @returns {void}
 */
function sendResponse(exchange, fields, ends, waitsForTrailers) {
  const { body, channels, stream } = exchange;
  const block = fields.encode('response', exchange.connection.options.strictSingleValueFields);
  const isEmpty = ends || (body.hasEnded && !waitsForTrailers);
  exchange.sentHeaders = fields;
  exchange.hasResponded = true;
  body.hasEnded ||= isEmpty;
  body.wantsTrailers = Boolean(waitsForTrailers) && !isEmpty;
  if (body.wantsTrailers) exchange.trailers = 'later';
  if (isEmpty) stream.end();
  if (body.hasEnded) exchange.wire?.offer(body);
  const status = exchange.wire?.sendHeaders('response', exchange.id, block, isEmpty) ?? 0;
  if (status < 0) return void stream.destroy(libraryError(status));
  if (channels.finish.hasSubscribers) {
    channels.finish.publish({ stream, headers: fields.object, flags: isEmpty ? END_STREAM : 0 });
  }
  exchange.destroyIfDone();
}

/**
 * @param {NetStream} stream
 * @param {unknown} headers
 * @param {Http2Options} given
 * @returns {import('./file-response.js').Plan}
 */
function planFileResponse(stream, headers, given) {
  const { exchange, fields, status } = prepareResponse(stream, headers, given);
  const options = { ...given };
  const types = { offset: 'number', length: 'number', statCheck: 'function' };
  for (const [name, type] of Object.entries(types)) {
    const value = options[name];
    if (value === undefined || typeof value === type) continue;
    throw invalidArgValue(`options.${name}`, value);
  }
  if (forbidsBody(status) || exchange.isHead) throw http2Error('PAYLOAD_FORBIDDEN', status);
  const respond = () => sendResponse(exchange, fields, false, options.waitForTrailers);
  return { exchange, fields, options, respond };
}

class ServerHttp2Stream extends Http2Stream {
  get pushAllowed() {
    const { connection, isClosed } = exchangeOf(this);
    return !this.destroyed && !isClosed && !connection.isClosed &&
      connection.controls.settings(true).enablePush === true;
  }

  /**
   * @param {Http2Headers} [headers]
   * @param {Http2Options} [options]
   */
  respond(headers, options = {}) {
    const { exchange, fields, status } = prepareResponse(this, headers, options);
    const ends = Boolean(options.endStream) || forbidsBody(status) || exchange.isHead;
    sendResponse(exchange, fields, ends, options.waitForTrailers);
  }

  /**
   * @param {number | { fd: number }} fd Or a FileHandle.
   * @param {Http2Headers} [headers]
   * @param {Http2Options} [options]
   */
  respondWithFD(fd, headers, options = {}) {
    const plan = planFileResponse(this, headers, options);
    const isHandle = fd instanceof require('../../io/fs/file-handle.js').FileHandle;
    if (!isHandle && typeof fd !== 'number') {
      throw invalidArgType('fd', ['number', 'FileHandle'], fd);
    }
    require('./file-response.js').sendDescriptor(plan, isHandle ? Object(fd).fd : fd);
  }

  /**
   * @param {string} path
   * @param {Http2Headers} [headers]
   * @param {Http2Options} [options]
   */
  respondWithFile(path, headers, options = {}) {
    require('./file-response.js').sendFile(planFileResponse(this, headers, options), path);
  }

  /** @param {Http2Headers} [headers] */
  additionalHeaders(headers) {
    const exchange = openExchangeOf(this);
    if (exchange.hasResponded) throw http2Error('HEADERS_AFTER_RESPOND');
    const fields = new Fields(headers);
    if (fields.get(':status') != null) {
      const status = fields.get(':status') | 0;
      if (status === 101) throw http2Error('STATUS_101');
      if (status < 100 || status >= 200) throw http2Error('INVALID_INFO_STATUS', status);
      fields.set(':status', status);
    }
    const block = fields.encode('response', exchange.connection.options.strictSingleValueFields);
    (exchange.sentInfoHeaders ??= []).push(fields.object);
    const result = exchange.wire?.sendHeaders('information', exchange.id, block) ?? 0;
    if (result < 0) this.destroy(libraryError(result));
  }

  /**
   * @param {Http2Headers} headers
   * @param {any} options
   * @param {any} [callback]
   */
  pushStream(headers, options, callback) {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    const { connection, id, requestHeaders = {} } = exchangeOf(this);
    if (!this.pushAllowed) throw http2Error('PUSH_DISABLED');
    if (id % 2 === 0) throw http2Error('NESTED_PUSH');
    validateFunction(callback, 'callback');
    if (options !== undefined) validateObject(options, 'options');
    const fields = new Fields(headers);
    const promised = fields.object;
    promised[':method'] ??= 'GET';
    if (promised.host === undefined) {
      promised[':authority'] ??= requestHeaders[':authority'] ?? requestHeaders.host;
    }
    promised[':scheme'] ??= requestHeaders[':scheme'];
    promised[':path'] ??= '/';
    const block = fields.encode('request', connection.options.strictSingleValueFields);
    const newId = connection.openWire().sendHeaders('promise', id, block);
    if (newId < 0) return nextTick(callback, libraryError(newId));

    const stream = new ServerHttp2Stream(connection);
    const exchange = exchangeOf(stream);
    exchange.open(newId);
    exchange.isHead = promised[':method'] === 'HEAD';
    exchange.endInput();
    if (options?.endStream || exchange.isHead) stream.end();
    nextTick(callback, null, stream, promised, 0);
    for (const channel of [exchange.channels.created, exchange.channels.start]) {
      if (channel.hasSubscribers) channel.publish({ stream, headers: promised });
    }
  }
}

module.exports = { ServerHttp2Stream };
