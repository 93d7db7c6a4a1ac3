'use strict';

// The global object. Only what scheduling needs is there from the start; the rest loads when read.

const { clearImmediate, setImmediate } = require('../prelude/immediates.js');
const { queueMicrotask } = require('../prelude/microtasks.js');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('../prelude/timers.js');
const { defineLazy } = require('../base/lazy.js');
const console = require('../io/console/index.js');

/** @type {[load: () => any, names: string[]][]} */
const LAZY_GLOBALS = [
  [() => require('../core/buffer/index.js'), ['Buffer', 'Blob', 'File', 'atob', 'btoa']],
  [() => require('../core/url/whatwg.js'), ['URL', 'URLSearchParams']],
  [() => require('../core/url/pattern.js'), ['URLPattern']],
  [() => require('../core/text/codecs.js'), ['TextEncoder', 'TextDecoder']],
  [() => require('../core/web/dom-exception.js'), ['DOMException', 'QuotaExceededError']],
  [() => require('../core/web/abort.js'), ['AbortController', 'AbortSignal']],
  [() => require('../core/web/event-target.js'), ['Event', 'EventTarget', 'CustomEvent']],
  [() => require('../core/web/structured-clone.js'), ['structuredClone']],
  [() => require('../io/storage/index.js'), ['Storage', 'localStorage', 'sessionStorage']],
  [() => require('../io/os/navigator.js'), ['navigator', 'Navigator']],
  [() => ({ crypto: require('../io/crypto/web/index.js').webcrypto }), ['crypto']],
  [() => require('../io/crypto/web/index.js'), ['Crypto', 'SubtleCrypto']],
  [() => require('../io/crypto/web/crypto-key.js'), ['CryptoKey']],
  [() => require('../core/web/messaging.js'), [
    'BroadcastChannel', 'MessageChannel', 'MessageEvent', 'MessagePort',
  ]],
  [() => require('../core/perf/index.js'), [
    'performance', 'Performance', 'PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure',
    'PerformanceObserver', 'PerformanceObserverEntryList', 'PerformanceResourceTiming',
  ]],
  [() => require('../protocols/fetch/fetch.js'), [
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
    get: () => /** @type {any} */ (require('../core/timers/promises.js'))[start.name],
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
    defineLazy(engine, name, () => require('../protocols/fetch/wasm-streaming.js')[name]);
  }
}

module.exports = { extendWebAssembly, installGlobals };
