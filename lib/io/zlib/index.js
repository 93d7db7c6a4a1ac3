'use strict';

const { fromString } = require('../../core/buffer/create.js');
const { utf8 } = require('../../core/buffer/encodings.js');
const { bytesOf } = require('../../core/buffer/memory.js');
const { invalidArgType } = require('../../base/errors.js');
const { defineLazy } = require('../../base/lazy.js');
const { unavailable } = require('../../base/unavailable.js');
const { validateFunction, validateUint32 } = require('../../base/validate.js');
const { Codec, tooLarge } = require('./codec.js');
const { codes, constants } = require('./constants.js');
const { FORMATS } = require('./formats.js');
const { Buffer } = require('../../core/buffer/index.js');
const { isAnyArrayBuffer } = require('../../base/types.js');

/** @typedef {import('./formats.js').Options} Options */
/** @typedef {keyof typeof FORMATS} FormatName */

const ZIP_APIS = ['ZipEntry', 'ZipFile', 'ZipBuffer', 'createZipArchive', 'createZipArchiveSync',
  'zipFiles', 'getMaxZipContentSize', 'setMaxZipContentSize'];

/**
 * Streams are loaded only when one is needed, which the synchronous calls seldom do.
 * @param {FormatName} name
 */
const streamClass = (name) => require('./stream.js')[name];

/**
 * @param {any} data
 * @param {string} name
 * @param {boolean} orArrayBuffer
 */
function toBytes(data, name, orArrayBuffer) {
  if (typeof data === 'string') return fromString(data, utf8);
  if (ArrayBuffer.isView(data) || (orArrayBuffer && isAnyArrayBuffer(data))) return bytesOf(data);
  const expected = ['string', 'Buffer', 'TypedArray', 'DataView'];
  throw invalidArgType(name, orArrayBuffer ? [...expected, 'ArrayBuffer'] : expected, data);
}

/**
 * @param {FormatName} name
 * @param {unknown} data
 * @param {Options} [options]
 */
function convertNow(name, data, options) {
  if (options?.info) {
    const engine = new (streamClass(name))(options);
    const buffer = engine._processChunk(toBytes(data, 'buffer', true), engine._finishFlushFlag);
    return { buffer, engine };
  }
  const codec = new Codec(FORMATS[name], options || {});
  try {
    return codec.convert(toBytes(data, 'buffer', true), codec.finishFlush).buffer;
  } finally {
    codec.close();
  }
}

/**
 * @param {FormatName} name
 * @param {any} data
 * @param {Options | undefined} options
 * @param {(error: Error | null, result?: object) => void} callback
 */
function convertLater(name, data, options, callback) {
  const engine = new (streamClass(name))(options);
  validateFunction(callback, 'callback');
  /** @type {Buffer[]} */
  const outputs = [];
  let size = 0;
  engine.on('data', (/** @type {Buffer} */ output) => {
    outputs.push(output);
    size += output.length;
    if (size > engine._maxOutputLength) engine.destroy(tooLarge(engine._maxOutputLength));
  });
  engine.on('error', callback);
  engine.on('end', () => {
    const buffer = outputs.length === 1 ? outputs[0] : Buffer.concat(outputs, size);
    engine.close();
    callback(null, engine._info ? { buffer, engine } : buffer);
  });
  engine.end(ArrayBuffer.isView(data) || isAnyArrayBuffer(data) ? bytesOf(data) : data);
}

/**
 * @param {string | ArrayBufferView} data
 * @param {number} [value]
 */
function crc32(data, value = 0) {
  const bytes = toBytes(data, 'data', false);
  validateUint32(value, 'value');
  return binding('zlib').crc32(bytes, value);
}

/** @type {Record<string, any>} */
const zlib = { crc32 };
for (const name of /** @type {FormatName[]} */ (Object.keys(FORMATS))) {
  const verb = name[0].toLowerCase() + name.slice(1);
  defineLazy(zlib, name, () => streamClass(name));
  /** @type {(data: unknown, options: any, callback: any) => void} */
  zlib[verb] = (data, options, callback) => (typeof options === 'function' ?
    convertLater(name, data, undefined, options) :
    convertLater(name, data, options, callback));
  /** @type {(data: unknown, options?: Options) => object} */
  zlib[`${verb}Sync`] = (data, options) => convertNow(name, data, options);
  zlib[`create${name}`] = (/** @type {Options} */ options) => new (streamClass(name))(options);
}
Object.assign(zlib, unavailable('zlib', ZIP_APIS));
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
// The constants were first published on the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

module.exports = zlib;
