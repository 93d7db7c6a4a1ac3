'use strict';

// What http.Server and https.Server share: their options, and the watch over their connections.

const { now } = require('../../prelude/clock.js');
const { setInterval, clearInterval } = require('../../prelude/timers.js');
const { invalidArgType, outOfRange } = require('../../base/errors.js');
const { validateBoolean, validateFunction, validateInteger } = require('../../base/validate.js');
const { STATUS_CODES } = require('./constants.js');
const { toUniqueHeaders } = require('./head.js');
const { IncomingMessage } = require('./incoming.js');
const { storeParserOptions } = require('./reader.js');
const { ServerResponse } = require('./response.js');
const { ServerConnection, kSettings } = require('./server-connection.js');

/** On a server: the timer on which it checks its connections' deadlines. */
const kWatch = Symbol('watch');

/**
 * @param {HttpOptions} options
 * @param {string} name
 * @param {number} fallback
 */
function duration(options, name, fallback) {
  if (options[name] !== undefined) validateInteger(options[name], name, 0);
  return options[name] ?? fallback;
}

/**
 * @param {HttpOptions} options
 * @param {string} name
 * @param {boolean} [fallback]
 */
function toggle(options, name, fallback) {
  if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  return options[name] ?? fallback;
}

/** @this {HttpServer} */
function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

/**
 * Sorts out `([options][, requestListener])`.
 * @param {any} given
 * @param {HttpListener} [listener]
 * @returns {[HttpOptions, HttpListener | undefined]}
 */
function serverArguments(given, listener) {
  if (typeof given === 'function') return [{}, given];
  if (typeof (given ?? {}) !== 'object' || Array.isArray(given)) {
    throw invalidArgType('options', 'object', given);
  }
  return [given ?? {}, listener];
}

/**
 * @param {HttpServer} server
 * @param {HttpOptions} options
 * @param {HttpListener} [onRequest]
 */
function setUpServer(server, options, onRequest) {
  storeParserOptions(options, server);
  server.requestTimeout = duration(options, 'requestTimeout', 300_000);
  server.headersTimeout =
    duration(options, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.keepAliveTimeout = duration(options, 'keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration(options, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(options, 'connectionsCheckingInterval', 30_000);
  server.requireHostHeader = toggle(options, 'requireHostHeader', true);
  server.joinDuplicateHeaders = toggle(options, 'joinDuplicateHeaders');
  server.rejectNonStandardBodyWrites = toggle(options, 'rejectNonStandardBodyWrites', false);
  server.shouldUpgradeCallback = options.shouldUpgradeCallback ?? hasUpgradeListener;
  validateFunction(server.shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  server[kSettings] = {
    IncomingMessage: options.IncomingMessage || IncomingMessage,
    ServerResponse: options.ServerResponse || ServerResponse,
    responseOptions: {
      highWaterMark: server.highWaterMark,
      rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
    },
    optimizeEmptyRequests: toggle(options, 'optimizeEmptyRequests', false),
    uniqueHeaders: toUniqueHeaders(options.uniqueHeaders),
    connections: new Set(),
  };
  if (onRequest) server.on('request', onRequest);
  server.on('listening', startWatch);
}

/** @type {(server: HttpServer) => Set<ServerConnection>} */
const connectionsOf = (server) => server[kSettings].connections;

/** @this {HttpServer} */
function startWatch() {
  const connections = connectionsOf(this);
  clearInterval(this[kWatch]);
  this[kWatch] = setInterval(() => {
    const time = now();
    for (const connection of connections) connection.checkDeadlines(time);
  }, this.connectionsCheckingInterval).unref();
}

/**
 * @this {HttpServer}
 * @param {HttpSocket} socket
 */
function connectionListener(socket) {
  // Packages lend this listener to servers of their own making.
  if (!this[kSettings]) setUpServer(this, {});
  void new ServerConnection(this, socket);
}

/** @param {HttpServer} server One that is closing. */
function stopServing(server) {
  server.closeIdleConnections();
  clearInterval(server[kWatch]);
}

/**
 * @param {Function} Base net.Server or tls.Server.
 * @returns {Record<PropertyKey, unknown> & ThisType<HttpServer>}
 */
function serverMembers({ prototype: base }) {
  const rejection = Symbol.for('nodejs.rejection');
  return {
    /** @param {HttpWriteCallback} [callback] */
    close(callback) {
      stopServing(this);
      base.close.call(this, callback);
      return this;
    },

    [Symbol.asyncDispose]() {
      return new Promise((resolve, reject) => {
        this.close((/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined)));
      });
    },

    closeAllConnections() {
      for (const connection of connectionsOf(this)) connection.destroy();
    },

    closeIdleConnections() {
      for (const connection of connectionsOf(this)) {
        if (connection.isIdle) connection.destroy();
      }
    },

    /**
     * @param {number} milliseconds
     * @param {HttpListener} [callback]
     */
    setTimeout(milliseconds, callback) {
      this.timeout = milliseconds;
      if (callback) this.on('timeout', callback);
      return this;
    },

    /**
     * @param {Error} error
     * @param {string} event
     * @param {any[]} args
     */
    [rejection](error, event, ...args) {
      const response = args[1];
      if (event !== 'request') {
        base[rejection].call(this, error, event, ...args);
      } else if (response.headersSent) {
        response.destroy();
      } else {
        for (const name of response.getHeaderNames()) response.removeHeader(name);
        response.statusCode = 500;
        response.end(STATUS_CODES[500]);
      }
    },
  };
}

module.exports = {
  connectionListener, kWatch, serverArguments, serverMembers, setUpServer, stopServing,
};
