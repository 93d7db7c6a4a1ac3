'use strict';

// Agent: a pool of sockets for each destination, and the requests that wait for one.

const net = require('../../io/net/index.js');
const { invalidArgType } = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { inherit } = require('../../base/inherit.js');
const { kTakeInput } = require('../../io/net/transport.js');
const { validateNumber, validateOneOf } = require('../../base/validate.js');
const { Proxy, startUpEnv } = require('./proxy.js');

const kProxy = Symbol('proxy');
/** On a waiting request: the options with which to connect for it. */
const kOptions = Symbol('options');
/** On a socket: how long the server has said that it keeps an idle connection, in ms. */
const kServerIdleLimit = Symbol('serverIdleLimit');

/**
 * @template T
 * @param {Record<string, T[]>} table
 * @param {string} name
 * @param {T} item
 */
function removeFrom(table, name, item) {
  const list = table[name];
  const index = list?.indexOf(item) ?? -1;
  if (index === -1) return;
  list.splice(index, 1);
  if (list.length === 0) delete table[name];
}

/**
 * @this {HttpAgent}
 * @param {HttpOptions} [given]
 */
function Agent(given) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  EventEmitter.call(this);
  /** @type {HttpOptions} */
  const options = this.options = { __proto__: null, ...given };
  options.noDelay ??= true;
  // For net, a path would name a local socket.
  options.path = null;
  this.defaultPort = options.defaultPort || 80;
  // A subclass may have a getter that cannot be called yet, as the proxy agents' agent-base has.
  const protocol = this.protocol = options.protocol || 'http:';
  this[kProxy] = Proxy.from(options.proxyEnv, protocol);
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.keepAlive = options.keepAlive || false;
  this.maxSockets = options.maxSockets || AgentConstructor.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || 'lifo';
  this.maxTotalSockets = options.maxTotalSockets === undefined ? Infinity : options.maxTotalSockets;
  this.totalSocketCount = 0;
  const margin = options.agentKeepAliveTimeoutBuffer;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(margin) && margin >= 0 ? margin : 1000;
  validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  validateNumber(this.maxTotalSockets, 'maxTotalSockets', 1);
  this.on('free', (socket, destination) => recycle(this, socket, destination));
}

/** @this {HttpSocket} */
function dropIdleSocket() {
  this.destroy();
  this.emit('agentRemove');
}

/**
 * Finds a use for a socket whose request is over.
 * @param {HttpAgent} agent
 * @param {HttpSocket} socket
 * @param {HttpOptions} options
 */
function recycle(agent, socket, options) {
  const name = agent.getName(options);
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const waiting = agent.requests[name]?.[0];
  if (waiting) {
    removeFrom(agent.requests, name, waiting);
    assign(agent, waiting, socket);
    return;
  }
  const idle = agent.freeSockets[name]?.length ?? 0;
  const hasRoom = idle < agent.maxFreeSockets && agent.totalSocketCount <= agent.maxTotalSockets &&
    idle + (agent.sockets[name]?.length ?? 0) <= agent.maxSockets;
  // A request for elsewhere may be waiting for this socket's place in the total.
  const isNeeded = agent.totalSocketCount >= agent.maxTotalSockets && nextToServe(agent, name);
  if (!socket._httpMessage?.shouldKeepAlive || !agent.keepAlive || !hasRoom || isNeeded ||
      !agent.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  removeFrom(agent.sockets, name, socket);
  socket.once('error', dropIdleSocket);
  // What comes now answers no request, and must not be taken for the next one's response.
  socket[kTakeInput]?.(() => socket.destroy());
  (agent.freeSockets[name] ??= []).push(socket);
}

/**
 * @param {HttpAgent} agent
 * @param {HttpOutgoing} request
 * @param {HttpSocket} socket
 */
function assign(agent, request, socket) {
  request.onSocket(socket);
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0)) socket.setTimeout(timeout);
}

/**
 * The waiting request for which a new socket should be opened, those for `name` coming first.
 * @param {HttpAgent} agent
 * @param {string} name
 */
function nextToServe({ requests, sockets }, name) {
  if (requests[name]) return requests[name][0];
  const unserved = Object.keys(requests).find((other) => !sockets[other]?.length);
  return unserved === undefined ? undefined : requests[unserved][0];
}

/**
 * The name to ask a TLS server for: that in the Host header, unless it is an address.
 * @param {HttpOptions} options
 * @param {HttpOutgoing} request
 */
function serverNameFor({ host }, request) {
  const header = request.getHeader('host');
  if (header && typeof header !== 'string') {
    throw invalidArgType('options.headers.host', 'string', header);
  }
  const name = header ? /^\[([^\]]*)\]|^[^:]*/.exec(header)?.findLast(Boolean) ?? '' : host;
  return net.isIP(name) ? '' : name;
}

/**
 * @param {HttpAgent} agent
 * @param {HttpOutgoing} request
 * @param {HttpOptions} given
 */
function connectionOptions(agent, request, given) {
  /** @type {HttpOptions} */
  const options = { ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') {
    options.servername = serverNameFor(options, request);
  }
  return options;
}

/**
 * Keeps the agent's tables true to what becomes of a socket.
 * @param {HttpAgent} agent
 * @param {HttpSocket} socket
 * @param {HttpOptions} options
 */
function track(agent, socket, options) {
  const name = options._agentKey;
  const forget = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    close: forget,
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      forget();
    },
  });
  for (const [event, listener] of listeners) socket.on(event, listener);
  (agent.sockets[name] ??= []).push(socket);
  agent.totalSocketCount++;
}

/**
 * @param {HttpAgent | undefined} agent
 * @param {HttpOptions} destination
 * @returns {Proxy | null}
 */
function proxyOf(agent, destination) {
  return agent?.[kProxy]?.serves(destination) ? agent[kProxy] : null;
}

/**
 * @param {HttpAgent} agent
 * @param {HttpOptions} options
 * @param {HttpListener} done
 * @returns {HttpSocket | undefined}
 */
function connect(agent, options, done) {
  const proxy = proxyOf(agent, options);
  if (!proxy) return agent.createConnection(options, done);
  if (agent.protocol !== 'https:') return proxy.connect(options);
  proxy.tunnel(options, (error, socket) => {
    if (error) done(error);
    else awaitSocket((callback) => agent.createConnection({ ...options, socket }, callback), done);
  });
  return undefined;
}

/**
 * Calls a `createConnection`, which may return the socket, call back with it, or both.
 * @param {(done: HttpListener) => HttpSocket | undefined} create
 * @param {(error: Error | null, socket: HttpSocket) => void} callback
 */
function awaitSocket(create, callback) {
  let settled = false;
  /** @type {typeof callback} */
  const done = (error, socket) => {
    if (settled) return;
    settled = true;
    callback(error, socket);
  };
  const socket = create(done);
  if (socket) done(null, socket);
}

/** @type {HttpEmitter & CallableConstructor<HttpAgent>} */
const AgentConstructor = Object.assign(inherit(Agent, EventEmitter, {
  /** @param {any[]} args */
  createConnection(...args) {
    return net.createConnection(...args);
  },

  /** @param {HttpOptions} [options] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    let name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    if (family === 4 || family === 6) name += `:${family}`;
    return socketPath ? `${name}:${socketPath}` : name;
  },

  /**
   * @param {HttpOutgoing} request
   * @param {HttpOptions | string} given Options, or in the old form a host.
   * @param {number} [port]
   * @param {string} [localAddress]
   */
  addRequest(request, given, port, localAddress) {
    const options = connectionOptions(this, request,
      typeof given === 'string' ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const busy = this.sockets[name] ??= [];
    for (let idle; (idle = this.freeSockets[name]);) {
      const socket = this.scheduling === 'fifo' ? idle.shift() : idle.pop();
      if (idle.length === 0) delete this.freeSockets[name];
      if (!socket || socket.destroyed) continue;
      socket[kTakeInput]?.(null);
      this.reuseSocket(socket, request);
      assign(this, request, socket);
      busy.push(socket);
      return;
    }
    if (busy.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, /** @type {HttpListener} */ (error, socket) => {
        if (error) request.onSocket(socket, error);
        else assign(this, request, socket);
      });
      return;
    }
    if (busy.length === 0) delete this.sockets[name];
    request[kOptions] = options;
    (this.requests[name] ??= []).push(request);
  },

  /**
   * @param {HttpOutgoing} request
   * @param {HttpOptions} given
   * @param {(error: Error | null, socket?: HttpSocket) => void} callback
   */
  createSocket(request, given, callback) {
    const options = connectionOptions(this, request, given);
    if (request.timeout) options.timeout = request.timeout;
    options._agentKey = this.getName(options);
    options.encoding = null;
    if (this.keepAlive) options.keepAliveInitialDelay = this.keepAliveMsecs;
    awaitSocket((done) => connect(this, options, done), (error, socket) => {
      if (!error) track(this, socket, options);
      else if (Reflect.get(Object(error), 'proxyTunnelTimeout')) request.emit('timeout');
      callback(error ?? null, socket);
    });
  },

  /**
   * @param {HttpSocket} socket
   * @param {HttpOptions} options
   */
  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    const request = nextToServe(this, name);
    if (!request || this.totalSocketCount >= this.maxTotalSockets) return;
    const destination = request[kOptions] ?? options;
    this.createSocket(request, destination, /** @type {HttpListener} */ (error, fresh) => {
      if (!error) {
        fresh.emit('free');
        return;
      }
      removeFrom(this.requests, this.getName(destination), request);
      request.onSocket(fresh, error);
    });
  },

  /** @param {HttpSocket} socket */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    // Let go a little before the server does, or a request might meet a closing connection.
    const limit = (socket[kServerIdleLimit] ?? Infinity) - this.agentKeepAliveTimeoutBuffer;
    if (limit <= 0) return false;
    const timeout = Math.min(this.options.timeout || 0, limit);
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  /**
   * @param {HttpSocket} socket
   * @param {HttpOutgoing} request
   */
  reuseSocket(socket, request) {
    socket.removeListener('error', dropIdleSocket);
    request.reusedSocket = true;
    socket.ref?.();
  },

  destroy() {
    for (const table of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(table).flat()) socket.destroy();
    }
  },
}), /** @type {any} */ ({ defaultMaxSockets: Infinity }));

const GLOBAL_AGENT_OPTIONS = Object.freeze({
  keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv: startUpEnv(),
});

module.exports = {
  Agent: AgentConstructor, GLOBAL_AGENT_OPTIONS, awaitSocket, kServerIdleLimit, proxyOf,
};
