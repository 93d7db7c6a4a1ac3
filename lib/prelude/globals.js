'use strict';

// The global object. Only what scheduling needs is there from the start; the rest loads when read.

const { clearImmediate, setImmediate } = require('./immediates.js');
const { queueMicrotask } = require('./microtasks.js');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('./timers.js');
const { defineLazy } = require('../internal/lazy.js');
const console = require('../node/console.js');

/** @type {[load: () => any, names: string[]][]} */
const LAZY_GLOBALS = [
  [() => require('../node/buffer.js'), ['Buffer', 'Blob', 'File', 'atob', 'btoa']],
  [() => require('../internal/url/whatwg.js'), ['URL', 'URLSearchParams']],
  [() => require('../internal/text/codecs.js'), ['TextEncoder', 'TextDecoder']],
  [() => require('../internal/web/dom-exception.js'), ['DOMException', 'QuotaExceededError']],
  [() => require('../internal/web/abort.js'), ['AbortController', 'AbortSignal']],
  [() => require('../internal/web/event-target.js'), ['Event', 'EventTarget', 'CustomEvent']],
  [() => require('../internal/web/structured-clone.js'), ['structuredClone']],
  [() => require('../internal/web/navigator.js'), ['navigator', 'Navigator']],
  [() => ({ crypto: require('../internal/crypto/web.js').webcrypto }), ['crypto']],
  [() => require('../internal/crypto/web.js'), ['Crypto', 'CryptoKey', 'SubtleCrypto']],
  [() => require('../internal/web/messaging.js'), [
    'BroadcastChannel', 'MessageChannel', 'MessageEvent', 'MessagePort',
  ]],
  [() => require('../node/perf_hooks.js'), [
    'performance', 'Performance', 'PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure',
    'PerformanceObserver', 'PerformanceObserverEntryList', 'PerformanceResourceTiming',
  ]],
  [() => require('../internal/web/fetch.js'), [
    'fetch', 'CloseEvent', 'ErrorEvent', 'FormData', 'Headers', 'Request', 'Response', 'WebSocket',
  ]],
  [() => require('../node/stream/web.js'), [
    'ByteLengthQueuingStrategy', 'CompressionStream', 'CountQueuingStrategy', 'DecompressionStream',
    'ReadableByteStreamController', 'ReadableStream', 'ReadableStreamBYOBReader',
    'ReadableStreamBYOBRequest', 'ReadableStreamDefaultController', 'ReadableStreamDefaultReader',
    'TextDecoderStream', 'TextEncoderStream', 'TransformStream', 'TransformStreamDefaultController',
    'WritableStream', 'WritableStreamDefaultController', 'WritableStreamDefaultWriter',
  ]],
];

/**
 * Lets util.promisify turn a timer function into its twin from timers/promises.
 * @param {Function} start
 */
function linkToPromises(start) {
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), {
    enumerable: true,
    get: () => /** @type {any} */ (require('../node/timers/promises.js'))[start.name],
  });
}

function installGlobals() {
  const hidden = { writable: true, configurable: true };
  Object.defineProperties(globalThis, {
    [Symbol.toStringTag]: { value: 'global', configurable: true },
    console: { ...hidden, value: console },
    process: { ...hidden, value: process },
  });
  Object.assign(globalThis, {
    global: globalThis,
    clearImmediate, setImmediate, clearInterval, clearTimeout, setInterval, setTimeout,
    queueMicrotask,
  });
  linkToPromises(setTimeout);
  linkToPromises(setImmediate);
  for (const [load, names] of LAZY_GLOBALS) {
    // As on the web, functions and instances are enumerable and classes are not.
    for (const name of names) defineLazy(globalThis, name, () => load()[name], name >= 'a');
  }
}

/** V8 adds WebAssembly after the snapshot is read, unless it runs without a compiler. */
function extendWebAssembly() {
  const engine = Reflect.get(globalThis, 'WebAssembly');
  if (engine === undefined) return;
  for (const name of /** @type {const} */ (['compileStreaming', 'instantiateStreaming'])) {
    defineLazy(engine, name, () => require('../internal/web/wasm-streaming.js')[name]);
  }
}

module.exports = { extendWebAssembly, installGlobals };
