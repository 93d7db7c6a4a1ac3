'use strict';

// Gives a server's streams to listeners that were written for node:http.

const { Http2ServerRequest } = require('./request.js');
const { Http2ServerResponse } = require('./response.js');

/**
 * @param {NetServer} server
 * @param {Http2Options} options
 * @param {NetStream} stream
 * @param {Http2Headers} headers
 * @param {string[]} rawHeaders
 */
function emitRequest(server, options, stream, headers, rawHeaders) {
  const Request = options.Http2ServerRequest ?? Http2ServerRequest;
  const Response = options.Http2ServerResponse ?? Http2ServerResponse;
  const request = new Request(stream, headers, undefined, rawHeaders);
  const response = new Response(stream);
  /** @param {number} status */
  const refuse = (status) => response.writeHead(status).end();
  if (headers[':method'] === 'CONNECT') {
    if (!server.emit('connect', request, response)) refuse(405);
  } else if (headers.expect === undefined) {
    server.emit('request', request, response);
  } else if (headers.expect !== '100-continue') {
    if (!server.emit('checkExpectation', request, response)) refuse(417);
  } else if (!server.emit('checkContinue', request, response)) {
    response.writeContinue();
    server.emit('request', request, response);
  }
}

module.exports = { emitRequest };
