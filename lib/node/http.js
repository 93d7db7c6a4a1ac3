'use strict';

const { Agent, GLOBAL_AGENT_OPTIONS } = require('../internal/http/agent.js');
const { METHODS, STATUS_CODES } = require('../internal/http/constants.js');
const { checkName, checkValue } = require('../internal/http/fields.js');
const { IncomingMessage } = require('../internal/http/incoming.js');
const { OutgoingMessage } = require('../internal/http/outgoing.js');
const { setGlobalProxies } = require('../internal/http/proxy.js');
const { Reader, defaultMaxHeaderSize } = require('../internal/http/reader.js');
const { ClientRequest } = require('../internal/http/request.js');
const { ServerResponse } = require('../internal/http/response.js');
const { connectionListener, serverArguments, serverMembers, setUpServer } =
  require('../internal/http/server.js');
const { inherit } = require('../internal/inherit.js');
const { defineLazyExports } = require('../internal/lazy.js');
const { validateInteger, validateObject } = require('../internal/validate.js');
const net = require('./net.js');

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
  [() => require('../internal/web/fetch.js'), ['WebSocket', 'CloseEvent']],
  [() => require('../internal/web/messaging.js'), ['MessageEvent']],
]);
