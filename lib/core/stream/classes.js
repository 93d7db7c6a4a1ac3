'use strict';

// The stream classes, with the methods that readable-stream lacks or that are better loaded late.

const { Buffer } = require('../buffer/index.js');
const { AbortError, illegalConstructor } = require('../../base/errors.js');
const { streamPart } = require('./parts.js');

const { Stream } = streamPart('legacy');
const Readable = streamPart('readable');
const Writable = streamPart('writable');
const Duplex = streamPart('duplex');
const Transform = streamPart('transform');
const PassThrough = streamPart('passthrough');
const finished = streamPart('end-of-stream');

/** @param {ArrayBufferView} view */
Stream._uint8ArrayToBuffer = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/**
 * @param {string} name
 * @param {number} length
 * @param {(stream: unknown, args: unknown[]) => unknown} run
 */
function defineOperator(name, length, run) {
  /** @this {unknown} */
  function operator(/** @type {unknown[]} */ ...args) {
    if (new.target) throw illegalConstructor();
    return run(this, args);
  }
  Object.defineProperties(operator, { name: { value: name }, length: { value: length } });
  Object.defineProperty(Readable.prototype, name, {
    value: operator,
    writable: true,
    configurable: true,
  });
}

for (const name of ['drop', 'filter', 'flatMap', 'map', 'take']) {
  defineOperator(name, name === 'drop' || name === 'take' ? 1 : 2, (stream, args) =>
    Readable.from(streamPart('operators').streamReturningOperators[name].apply(stream, args)));
}
for (const name of ['every', 'forEach', 'reduce', 'toArray', 'some', 'find']) {
  defineOperator(name, { toArray: 1, some: 1, every: 1, reduce: 3 }[name] ?? 2, (stream, args) =>
    streamPart('operators').promiseReturningOperators[name].apply(stream, args));
}

/**
 * @param {unknown} stream
 * @param {{ signal?: unknown }} [options]
 */
Readable.prototype.compose = function compose(stream, options) {
  return streamPart('operators').streamReturningOperators.compose.call(this, stream, options);
};

Writable.prototype[Symbol.asyncDispose] = async function () {
  if (!this.destroyed) this.destroy(this.writableFinished ? null : new AbortError());
  await new Promise((resolve, reject) => {
    finished(this, (/** @type {Error | undefined} */ error) =>
      (error && error.name !== 'AbortError' ? reject(error) : resolve(undefined)));
  });
};

// Only the writable side's version fails the writes that are still queued.
Duplex.prototype.destroy = Writable.prototype.destroy;

/** @type {[any, 'readable' | 'writable' | 'duplex'][]} */
const CONVERTIBLE = [[Readable, 'readable'], [Writable, 'writable'], [Duplex, 'duplex']];
for (const [Class, kind] of CONVERTIBLE) {
  Class.fromWeb = (/** @type {unknown} */ stream, /** @type {object} */ options) =>
    require('./from-web.js')[kind](stream, options);
  Class.toWeb = (/** @type {unknown} */ stream, /** @type {object} */ options) =>
    /** @type {Function} */ (require('./to-web.js')[kind])(stream, options);
}

module.exports = { Duplex, PassThrough, Readable, Stream, Transform, Writable, finished };
