'use strict';

const { Agent, GLOBAL_AGENT_OPTIONS } = require('./agent.js');
const { METHODS, STATUS_CODES } = require('./constants.js');
const { checkName, checkValue } = require('./fields.js');
const { IncomingMessage } = require('./incoming.js');
const { OutgoingMessage } = require('./outgoing.js');
const { setGlobalProxies } = require('./proxy.js');
const { Reader, defaultMaxHeaderSize } = require('./reader.js');
const { ClientRequest } = require('./request.js');
const { ServerResponse } = require('./response.js');
const { connectionListener, serverArguments, serverMembers, setUpServer } =
  require('./server.js');
const { inherit } = require('../../base/inherit.js');
const { defineLazyExports } = require('../../base/lazy.js');
const { validateInteger, validateObject } = require('../../base/validate.js');
const net = require('../../io/net/index.js');

/**
 * @this {HttpServer}
 * @param {HttpOptions | HttpListener} [given]
 * @param {HttpListener} [listener]
 */
function Server(given, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
  const [options, onRequest] = serverArguments(given, listener);
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  net.Server.call(this,
    { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
  setUpServer(this, options, onRequest);
  this.on('connection', connectionListener);
}

const HttpServerConstructor = inherit(Server, net.Server, serverMembers(net.Server));

module.exports = {
  _connectionListener: connectionListener,
  METHODS: [...METHODS],
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server: HttpServerConstructor,
  ServerResponse,
  globalAgent: new Agent(GLOBAL_AGENT_OPTIONS),

  /** @param {any[]} args */
  createServer: (...args) => new HttpServerConstructor(...args),

  /** @param {any[]} args */
  request: (...args) => new ClientRequest(...args),

  /** @param {any[]} args */
  get: (...args) => new ClientRequest(...args).end(),

  /** @type {(name: string, label?: string) => void} */
  validateHeaderName: (name, label) => void checkName(name, label),

  /** @type {(name: string, value: unknown) => void} */
  validateHeaderValue: (name, value) => checkValue(name, value),

  /** @param {number} max */
  setMaxIdleHTTPParsers(max) {
    validateInteger(max, 'max', 1);
    Reader.keepSpares(max);
  },

  setGlobalProxyFromEnv(proxyEnv = process.env) {
    validateObject(proxyEnv, 'proxyEnv');
    return setGlobalProxies(proxyEnv, GLOBAL_AGENT_OPTIONS);
  },

  get maxHeaderSize() {
    return defaultMaxHeaderSize();
  },
};

defineLazyExports(module.exports, [
  [() => require('../fetch/fetch.js'), ['WebSocket', 'CloseEvent']],
  [() => require('../../core/web/messaging.js'), ['MessageEvent']],
]);
