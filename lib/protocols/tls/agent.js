'use strict';

// https.Agent: http.Agent over TLS, which also remembers sessions so that it can resume them.

const tls = require('./index.js');
const { Agent: HttpAgent } = require('../http/agent.js');
const { inherit } = require('../../base/inherit.js');
const { toBytes } = require('./bytes.js');

const DEFAULT_CACHED_SESSIONS = 100;

/** Requests share a connection only if they agree on all of these. */
const NAMING_OPTIONS = [
  'ca', 'cert', 'clientCertEngine', 'ciphers', 'key', 'pfx', 'rejectUnauthorized', 'servername',
  'minVersion', 'maxVersion', 'secureProtocol', 'crl', 'honorCipherOrder', 'ecdhCurve', 'dhparam',
  'secureOptions', 'sessionIdContext', 'sigalgs', 'privateKeyIdentifier', 'privateKeyEngine',
];

/** These count as well, but Node's names have no place for them, so they follow only if given. */
const FURTHER_OPTIONS = [
  'allowPartialTrustChain', 'checkServerIdentity', 'minDHSize', 'pskCallback', 'secureContext',
];

/**
 * Not a field, as agentkeepalive calls `createConnection` on an agent of another class.
 * @type {WeakMap<HttpAgent, Map<string, Buffer>>}
 */
const sessionsByAgent = new WeakMap();

/** @type {WeakMap<object, string>} */
const tags = new WeakMap();
let tagCount = 0;

/**
 * Tells one option's values apart. Objects and functions have no text that would.
 * @param {any} value
 * @returns {string}
 */
function describe(value) {
  if (Array.isArray(value)) return value.map(describe).join();
  if (value?.pem ?? value?.buf) return describe([value.pem ?? value.buf, value.passphrase]);
  if (ArrayBuffer.isView(value)) return toBytes(value).toString('latin1');
  if (Object(value) !== value) return `${value ?? ''}`;
  if (!tags.has(value)) tags.set(value, `#${++tagCount}`);
  return `${tags.get(value)}`;
}

/**
 * @this {HttpAgent}
 * @param {TlsOptions} [options]
 */
function Agent(options) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
  HttpAgent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
  this.maxCachedSessions = options?.maxCachedSessions ?? DEFAULT_CACHED_SESSIONS;
}

/** @param {HttpAgent} agent */
function sessionsOf(agent) {
  if (!sessionsByAgent.has(agent)) sessionsByAgent.set(agent, new Map());
  return /** @type {Map<string, Buffer>} */ (sessionsByAgent.get(agent));
}

/**
 * @param {HttpAgent} agent
 * @param {string} name
 * @param {Buffer} session
 */
function remember(agent, name, session) {
  const sessions = sessionsOf(agent);
  sessions.delete(name);
  sessions.set(name, session);
  const [oldest] = sessions.keys();
  if (sessions.size > agent.maxCachedSessions) sessions.delete(oldest);
}

const AgentConstructor = inherit(Agent, HttpAgent, {
  /** @param {any[]} args `(options)` or `(port[, host][, options])`, then an unused callback. */
  createConnection(...args) {
    const [port, host] = args;
    /** @type {TlsOptions} */
    const options = {
      ...args.find((each) => typeof each === 'object'),
      ...(typeof port === 'number' && { port }),
      ...(typeof host === 'string' && { host }),
    };
    // A resumed session has no chain to show to a check of the program's own.
    const name = options.checkServerIdentity ? undefined : options._agentKey;
    const socket = tls.connect({ session: sessionsOf(this).get(name), ...options });
    if (name) {
      socket.on('session', (/** @type {Buffer} */ session) => remember(this, name, session));
      socket.once('close', (/** @type {boolean} */ failed) => {
        if (failed) sessionsOf(this).delete(name);
      });
    }
    if (this.listenerCount('keylog') > 0) {
      socket.on('keylog', (/** @type {Buffer} */ line) => this.emit('keylog', line, socket));
    }
    return socket;
  },

  /** @param {TlsOptions} [options] */
  getName(options = {}) {
    const { servername, host, sigalgs } = options;
    /** @type {TlsOptions} */
    const shown = {
      ...options,
      servername: servername === host ? '' : servername,
      sigalgs: sigalgs && JSON.stringify(sigalgs),
    };
    const parts = NAMING_OPTIONS.map((name) => shown[name]);
    const further = FURTHER_OPTIONS.map((name) => options[name]);
    if (further.some(Boolean)) parts.push(...further);
    return [HttpAgent.prototype.getName.call(this, options), ...parts.map(describe)].join(':');
  },
});

module.exports = { Agent: AgentConstructor };
