'use strict';

const { channel } = require('../../core/diagnostics/index.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { validateInteger, validateObject } = require('../../base/validate.js');
const { STATUS_CODES } = require('./constants.js');
const { headersSent, invalidChar, invalidStatusCode } = require('./errors.js');
const { hasForbiddenChar, toFields, toPairs } = require('./fields.js');
const { OutgoingMessage, emitClose, fixHead, flushHeld } = require('./outgoing.js');
const { kFields } = require('./outgoing-headers.js');

const responsesCreated = channel('http.server.response.created');

const LINK = /^<[^>]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^"]*"|[^;"\s]*))?)*$/;

/**
 * @this {HttpOutgoing}
 * @param {HttpIncoming} request
 * @param {object} [options]
 */
function ServerResponse(request, options) {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.sendDate = true;
  this._sent100 = false;
  this._expect_continue = false;
  this._maxRequestsPerSocket = 0;
  if (request.method === 'HEAD') this._hasBody = false;
  if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers?.te);
    this.shouldKeepAlive = false;
  }
  if (responsesCreated.hasSubscribers) responsesCreated.publish({ request, response: this });
}

/** @this {HttpSocket} */
function closeResponse() {
  if (this._httpMessage) emitClose(this._httpMessage);
}

/**
 * @param {HttpOutgoing} response
 * @param {HttpSocket} socket
 */
function giveSocket(response, socket) {
  socket._httpMessage = response;
  response.socket = socket;
  response.emit('socket', socket);
  flushHeld(response);
}

/**
 * Headers given to `writeHead` replace those set earlier, but may repeat among themselves.
 * @param {HttpOutgoing} response
 * @param {HttpHeaderList} headers
 */
function mergeHeaders(response, headers) {
  const pairs = toPairs(headers).filter(([name]) => name);
  if (!Array.isArray(headers)) {
    for (const [name, value] of pairs) response.setHeader(name, value);
    return;
  }
  for (const [name] of pairs) response.removeHeader(name);
  for (const [name, value] of pairs) response.appendHeader(name, value);
}

/** @param {unknown} link */
function checkLink(link) {
  if (typeof link === 'string' && LINK.test(link) && !hasForbiddenChar(link)) return link;
  throw invalidArgValue('hints', link,
    'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}

const ResponseConstructor = inherit(ServerResponse, OutgoingMessage, {
  statusCode: 200,
  statusMessage: undefined,

  /** For a response made by hand; a server's connection looks after its own. */
  assignSocket(/** @type {HttpSocket} */ socket) {
    if (socket._httpMessage) {
      throw codedError(Error, 'ERR_HTTP_SOCKET_ASSIGNED',
        'ServerResponse has an already assigned socket');
    }
    socket.on('close', closeResponse);
    giveSocket(this, socket);
  },

  /** @param {HttpSocket} socket */
  detachSocket(socket) {
    socket.removeListener('close', closeResponse);
    socket._httpMessage = null;
    this.socket = null;
  },

  /**
   * @param {number} statusCode
   * @param {HttpHeaderList | null} [headers]
   * @param {HttpWriteCallback} [callback]
   */
  writeInformation(statusCode, headers, callback) {
    if (this._header) throw headersSent('write');
    validateInteger(statusCode, 'statusCode', 100, 199);
    if (statusCode === 101) throw invalidStatusCode(statusCode);
    const lines = toFields(headers ?? {}, this._isLenientHeaderValidation())
      .map(({ name, value }) => `${name}: ${value}\r\n`);
    if (statusCode === 100) this._sent100 = true;
    const reason = STATUS_CODES[statusCode] ?? 'unknown';
    return this._writeRaw(`HTTP/1.1 ${statusCode} ${reason}\r\n${lines.join('')}\r\n`, 'latin1',
      callback);
  },

  /** @param {HttpWriteCallback} [callback] */
  writeContinue(callback) {
    this.writeInformation(100, null, callback);
  },

  /** @param {HttpWriteCallback} [callback] */
  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  },

  /**
   * @param {Record<string, HttpHeaderValue>} hints
   * @param {HttpWriteCallback} [callback]
   */
  writeEarlyHints(hints, callback) {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = [link ?? []].flat().map(checkLink);
    if (links.length === 0) return;
    this.writeInformation(103, { Link: links.join(', '), ...others }, callback);
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  /**
   * @param {number} statusCode
   * @param {string | HttpHeaderList} [reason]
   * @param {HttpHeaderList} [fields]
   */
  writeHead(statusCode, reason, fields) {
    if (this._header) throw headersSent('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) throw invalidStatusCode(statusCode);
    const hasReason = typeof reason === 'string';
    const headers = hasReason ? fields : fields ?? reason;
    const usual = STATUS_CODES[status] ?? 'unknown';
    const message = this.statusMessage = hasReason ? reason : this.statusMessage || usual;
    this.statusCode = status;
    if (headers && this[kFields]) mergeHeaders(this, headers);
    if (message !== usual && hasForbiddenChar(message)) throw invalidChar('statusMessage');
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    // The client may send the body after all, and it would then be read as a request.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    const line = status === 200 && message === 'OK' ?
      'HTTP/1.1 200 OK\r\n' : `HTTP/1.1 ${status} ${message}\r\n`;
    if (headers && !this[kFields]) this._storeHeader(line, headers);
    else fixHead(this, line, this[kFields]);
    return this;
  },
});

module.exports = { ServerResponse: ResponseConstructor, checkLink, giveSocket };
