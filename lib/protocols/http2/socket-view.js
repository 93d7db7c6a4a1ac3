'use strict';

// What programs get as the socket of a session or of a request. It shows the real one, but lets
// nobody else read or write it.

const { http2Error } = require('./errors.js');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */

/** @typedef {Set<string | symbol>} Names */

/** @type {Names} */
const FOR_THE_SESSION = new Set(['setTimeout', 'ref', 'unref']);

/** @type {Names} */
const FOR_THE_STREAM = new Set(['on', 'once', 'end', 'emit', 'destroy']);

/** @type {Names} */
const STREAM_STATES = new Set(['destroyed', 'readable', 'writable']);

/** @type {Names} */
const FORBIDDEN_TO_REQUESTS = new Set(['write', 'read', 'pause', 'resume']);

/** @type {Names} */
const FORBIDDEN = new Set([
  ...FORBIDDEN_TO_REQUESTS, 'destroy', 'emit', 'end', 'setEncoding', 'setKeepAlive', 'setNoDelay',
]);

/**
 * @param {NetStream} target
 * @param {(name: string | symbol) => any} ownerOf The object whose property is meant.
 * @param {() => object} base
 */
function view(target, ownerOf, base) {
  return new Proxy(target, {
    get(_target, name) {
      const owner = ownerOf(name);
      const value = owner[name];
      return typeof value === 'function' && name !== 'constructor' ? value.bind(owner) : value;
    },
    set: (_target, name, value) => Reflect.set(ownerOf(name), name, value),
    has: (_target, name) => name in target || name in base(),
    getPrototypeOf: () => Object.getPrototypeOf(base()),
  });
}

/** @param {Connection} connection */
function sessionSocket(connection) {
  const socket = () => {
    if (connection.socket === undefined) throw http2Error('SOCKET_UNBOUND');
    return connection.socket;
  };
  return view(connection.session, (name) => {
    if (FORBIDDEN.has(name)) throw http2Error('NO_SOCKET_MANIPULATION');
    return FOR_THE_SESSION.has(name) ? connection.session : socket();
  }, socket);
}

/**
 * @param {NetStream} stream
 * @param {Connection} connection
 */
function requestSocket(stream, connection) {
  const base = () => (stream.session && connection.socket) ?? stream;
  return view(stream, (name) => {
    if (FORBIDDEN_TO_REQUESTS.has(name)) throw http2Error('NO_SOCKET_MANIPULATION');
    if (FOR_THE_STREAM.has(name) || STREAM_STATES.has(name)) return stream;
    return name === 'setTimeout' ? stream.session ?? stream : base();
  }, base);
}

module.exports = { requestSocket, sessionSocket };
