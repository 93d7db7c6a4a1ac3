'use strict';

// fetch and WebSocket with their classes, from undici. Each loads only the parts that it needs.

const { observer } = require('../../prelude/observer.js');
const { defineLazy } = require('../../base/lazy.js');

/** Where every copy of undici in the process, also one from npm, looks for its dispatcher. */
const kDispatcher = Symbol.for('undici.globalDispatcher.2');

let prepared = false;

/** @param {string} part One of those in deps/vendor/undici.mjs. */
const undici = (part) => require('vendor:undici')[part]();

/**
 * @param {object} [proxies] As undici's EnvHttpProxyAgent takes them.
 * @returns {object} A pool of connections.
 */
function createDispatcher(proxies) {
  const Agent = proxies ? undici('proxyAgent') : undici('agent');
  return new Agent(proxies);
}

/** undici's store of the dispatcher. It holds gyre's, unless the program has put its own there. */
function dispatchers() {
  if (prepared) return undici('global');
  prepared = true;
  const isChosen = kDispatcher in globalThis;
  Object.assign(undici('dispatcher').prototype, undici('api'));
  if (!isChosen) {
    const proxies = require('../http/proxy.js').startUpEnv();
    undici('global').setGlobalDispatcher(createDispatcher(proxies && proxySettings(proxies)));
  }
  return undici('global');
}

/** @param {Record<string, string | undefined>} env */
function proxySettings(env) {
  const { setting } = require('../http/proxy.js');
  return {
    httpProxy: setting(env, 'http_proxy'),
    httpsProxy: setting(env, 'https_proxy'),
    noProxy: setting(env, 'no_proxy'),
  };
}

/**
 * Sends fetch and WebSocket through the proxies that `env` names.
 * @param {Record<string, string | undefined>} env
 * @returns {() => void} What undoes it.
 */
function useProxies(env) {
  const { getGlobalDispatcher, setGlobalDispatcher } = dispatchers();
  const previous = getGlobalDispatcher();
  setGlobalDispatcher(createDispatcher(proxySettings(env)));
  return () => setGlobalDispatcher(previous);
}

/**
 * Calls none of the program's getters.
 * @param {any} input
 * @param {any} init
 */
function announce(input, init) {
  const { URL } = require('../../core/url/index.js');
  const request = input instanceof Reflect.get(module.exports, 'Request') ? input : undefined;
  const url = request?.url ?? (typeof input === 'string' || input instanceof URL ? input : '');
  const method = Object.getOwnPropertyDescriptor(init ?? {}, 'method')?.value;
  observer.asking(method ?? request?.method ?? 'GET', URL.parse(url)?.pathname);
}

/**
 * @param {unknown} input
 * @param {unknown} [init]
 * @returns {Promise<unknown>}
 */
function fetch(input, init = undefined) {
  dispatchers();
  if (observer.on) announce(input, init);
  return undici('fetch').fetch(input, init).catch((/** @type {unknown} */ error) => {
    // The error was made in a socket's callback. This gives it the chain of awaiting callers.
    if (error instanceof TypeError) Error.captureStackTrace(error);
    throw error;
  });
}

function loadWebSocket() {
  dispatchers();
  // Ports and sockets must deliver the same class of event.
  const { MessageEvent } = require('../../core/web/messaging.js');
  undici('events').createFastMessageEvent =
    (/** @type {string} */ type, /** @type {object} */ init) => new MessageEvent(type, init);
  return undici('webSocket').WebSocket;
}

module.exports = { fetch, useProxies };

for (const [name, load] of Object.entries({
  CloseEvent: () => undici('events').CloseEvent,
  ErrorEvent: () => undici('events').ErrorEvent,
  EventSource: () => loadWebSocket() && undici('eventSource').EventSource,
  FormData: () => undici('formData').FormData,
  Headers: () => undici('headers').Headers,
  Request: () => undici('request').Request,
  Response: () => undici('response').Response,
  WebSocket: loadWebSocket,
})) {
  defineLazy(module.exports, name, load);
}
