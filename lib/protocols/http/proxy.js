'use strict';

// Proxies named by HTTP_PROXY, HTTPS_PROXY and NO_PROXY. They are used only when asked for.

const { Buffer } = require('../../core/buffer/index.js');
const net = require('../../io/net/index.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { option } = require('../../base/options.js');

/** @typedef {Record<string, string | undefined>} Environment */

/** @returns {Environment | undefined} The environment, if the process was told to obey it. */
function startUpEnv() {
  const isAsked = option('--use-env-proxy') || process.env.NODE_USE_ENV_PROXY === '1';
  return isAsked && !option('--no-use-env-proxy') ? process.env : undefined;
}

/**
 * @param {Environment} env
 * @param {string} name In lower case, which wins over upper case.
 */
const setting = (env, name) => env[name] || env[name.toUpperCase()] || '';

/**
 * @param {string} host
 * @param {number | string} [port]
 */
function authority(host, port) {
  const name = /^(?!\[).*:.*:/.test(host) ? `[${host}]` : host;
  return port === undefined ? name : `${name}:${port}`;
}

/**
 * @param {string} entry One item of NO_PROXY.
 * @param {string} host
 * @param {number | string} port
 */
function exempts(entry, host, port) {
  if (entry === '*' || entry === host || entry === authority(host, port)) return true;
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry);
  const [first, last] = entry.split(/\s*-\s*/);
  if (![first, last, host].every((address) => net.isIPv4(address))) return false;
  const [low, value, high] = [first, host, last]
    .map((address) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0));
  return low <= value && value <= high;
}

class Proxy {
  #exemptions;

  /**
   * @param {import('../../core/url/whatwg.js').URL} url
   * @param {string} exemptions
   */
  constructor(url, exemptions) {
    const { unescape } = require('../../core/url/querystring.js');
    const login = `${unescape(url.username)}:${unescape(url.password)}`;
    this.#exemptions = exemptions.toLowerCase().split(',').map((entry) => entry.trim());
    this.isSecure = url.protocol === 'https:';
    this.host = url.hostname.replace(/^\[|\]$/g, '');
    this.port = Number(url.port || (this.isSecure ? 443 : 80));
    /** @type {Record<string, string>} */
    this.headers = login === ':' ?
      {} : { 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` };
  }

  /**
   * @param {Environment | undefined} env
   * @param {string} protocol Of the requests, such as 'https:'.
   */
  static from(env, protocol) {
    const name = protocol === 'https:' ? 'https_proxy' : 'http_proxy';
    const text = env && setting(env, name);
    if (!text) return null;
    const url = /[\r\n]/.test(text) ? null : require('../../core/url/index.js').URL.parse(text);
    // Other kinds of proxy, such as SOCKS, are there for other programs.
    if (url) return /^https?:$/.test(url.protocol) ? new Proxy(url, setting(env, 'no_proxy')) : null;
    const withoutLogin = text.replace(/^(\w+:\/\/)?.*@/s, '$1');
    throw codedError(Error, 'ERR_PROXY_INVALID_CONFIG', `Invalid proxy URL: ${withoutLogin}`,
      { cause: new TypeError(`Invalid URL in ${name.toUpperCase()}`) });
  }

  /** @param {HttpOptions} destination */
  serves({ host, port, socketPath }) {
    const name = String(host ?? 'localhost').toLowerCase();
    return !socketPath && !this.#exemptions.some((entry) => entry && exempts(entry, name, port));
  }

  /**
   * The URL that goes in the request line. The proxy would obey one for another authority than
   * the program has chosen, and the server a Host field, so neither may differ.
   * @param {HttpOutgoing} request
   * @param {string} destination
   * @param {unknown[]} hostFields
   */
  static targetOf({ method, path }, destination, hostFields) {
    if (method === 'CONNECT') return path;
    const { URL } = require('../../core/url/index.js');
    const { host, origin } = new URL(`http://${destination}`);
    const mismatch = `must match the request authority (${host})`;
    for (const field of hostFields) {
      if (URL.parse(`http://${field}`)?.href === `${origin}/`) continue;
      throw invalidArgValue('Host in options.headers', field, mismatch);
    }
    if (path === '*' && method === 'OPTIONS') return path;
    const url = URL.parse(path.startsWith('/') ? origin + path : path);
    /** @type {(value: unknown, reason: string) => Error} */
    const refusal = (value, reason) => invalidArgValue('options.path', value, reason);
    if (url === null) throw refusal(path, 'must be in absolute-form or start with /');
    if (url.protocol !== 'http:') {
      throw refusal(url.protocol, 'must use http: scheme when specified as an absolute URL');
    }
    if (url.username || url.password) {
      throw refusal(origin + url.pathname, 'must not contain userinfo, use options.auth instead');
    }
    if (url.host !== host) throw refusal(url, mismatch);
    return url.href;
  }

  /**
   * @param {HttpOptions} options
   * @returns {any} A connection to the proxy itself.
   */
  connect({ timeout, localAddress, family, lookup, noDelay }) {
    const { host, port } = this;
    const target = { host, port, timeout, localAddress, family, lookup, noDelay };
    return this.isSecure ?
      require('../tls/index.js').connect({ ...target, servername: net.isIP(host) ? '' : host }) :
      net.createConnection(target);
  }

  /**
   * Asks the proxy for a connection to the destination.
   * @param {HttpOptions} options
   * @param {(error: Error | null, socket?: HttpSocket) => void} callback
   */
  tunnel(options, callback) {
    const path = authority(options.host, options.port);
    const isKept = options.keepAlive || Number.isFinite(options.maxSockets);
    /** @type {(reason: string, details: object) => Error} */
    const refusal = (reason, details) => codedError(Error, 'ERR_PROXY_TUNNEL',
      `Failed to establish tunnel to ${path} via ${authority(this.host, this.port)}: ${reason}`,
      details);
    const request = require('./index.js').request({
      method: 'CONNECT',
      path,
      headers: {
        ...this.headers, ...(isKept && { 'proxy-connection': 'keep-alive' }), host: path,
      },
      setDefaultHeaders: false,
      timeout: options.timeout,
      createConnection: () => this.connect(options),
    });
    request.on('error', (/** @type {any} */ cause) => {
      if (cause.rawPacket) {
        callback(refusal(cause.rawPacket.toString('latin1', 0, 200).split('\r\n')[0], { cause }));
      } else if (cause.code === 'ECONNRESET' && !cause.syscall) {
        callback(codedError(Error, 'ERR_PROXY_TUNNEL',
          'Connection to establish proxy tunnel ended unexpectedly', { cause }));
      } else {
        callback(cause);
      }
    });
    request.on('timeout', () => {
      request.destroy(refusal(`timed out after ${options.timeout}ms`,
        { proxyTunnelTimeout: options.timeout }));
    });
    request.on('connect', (/** @type {HttpIncoming} */ reply, /** @type {HttpSocket} */ socket) => {
      const { httpVersion, statusCode, statusMessage } = reply;
      if (statusCode >= 200 && statusCode < 300) return callback(null, socket);
      socket.destroy();
      callback(refusal(`HTTP/${httpVersion} ${statusCode} ${statusMessage}`, { statusCode }));
    });
    request.end();
  }
}

/**
 * Gives node:http, node:https and fetch new global agents that obey `env`.
 * @param {Environment} env
 * @param {HttpOptions} agentOptions
 * @returns {() => void} What puts the old ones back.
 */
function setGlobalProxies(env, agentOptions) {
  const modules = [require('./index.js'), require('./https.js')];
  const previous = modules.map(({ globalAgent }) => globalAgent);
  // Made first, so that a bad URL changes nothing.
  const agents = modules.map(({ Agent }) => new Agent({ ...agentOptions, proxyEnv: env }));
  const restoreFetch = require('../fetch/fetch.js').useProxies(env);
  const install = (/** @type {HttpAgent[]} */ chosen) => {
    modules.forEach((each, index) => { each.globalAgent = chosen[index]; });
  };
  install(agents);
  return () => {
    install(previous);
    restoreFetch();
  };
}

module.exports = { Proxy, authority, setGlobalProxies, setting, startUpEnv };
