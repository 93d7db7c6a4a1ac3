'use strict';

const { GLOBAL_AGENT_OPTIONS } = require('./agent.js');
const { ClientRequest, requestArguments } = require('./request.js');
const { connectionListener, serverArguments, serverMembers, setUpServer } =
  require('./server.js');
const { inherit } = require('../../base/inherit.js');
const { Agent } = require('../tls/agent.js');
const tls = require('../tls/index.js');

/**
 * @this {HttpServer}
 * @param {HttpOptions | HttpListener} [given]
 * @param {HttpListener} [listener]
 */
function Server(given, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
  const [options, onRequest] = serverArguments(given, listener);
  const ALPNProtocols = options.ALPNCallback ? undefined : ['http/1.1'];
  tls.Server.call(this, { noDelay: true, ALPNProtocols, ...options });
  setUpServer(this, options, onRequest);
  this.on('secureConnection', connectionListener);
  this.on('tlsClientError', (/** @type {Error} */ error, /** @type {NetSocket} */ socket) => {
    this.emit('clientError', error, socket);
  });
}

/** @type {CallableConstructor<any>} */
const Base = tls.Server;
const ServerConstructor = inherit(Server, Base, serverMembers(Base));

/** @param {any[]} args */
function request(...args) {
  const [options, callback] = requestArguments(args);
  options._defaultAgent = module.exports.globalAgent;
  return new ClientRequest(options, callback);
}

module.exports = {
  Agent,
  globalAgent: new Agent(GLOBAL_AGENT_OPTIONS),
  Server: ServerConstructor,
  request,

  /** @param {any[]} args */
  createServer: (...args) => new ServerConstructor(...args),

  /** @param {any[]} args */
  get: (...args) => request(...args).end(),
};
