'use strict';

// V8's own wire format. Typed arrays are written as Node writes them, so that stored bytes and
// messages can pass between the two runtimes.

const { Buffer } = require('../../core/buffer/index.js');
const { codedError } = require('../../base/errors.js');

const wire = binding('wire');
const { isArrayBuffer, isSharedArrayBuffer } = binding('values');

/** A view's tag on the wire is its index here. */
const VIEW_TYPES = [
  'Int8Array', 'Uint8Array', 'Uint8ClampedArray', 'Int16Array', 'Uint16Array', 'Int32Array',
  'Uint32Array', 'Float32Array', 'Float64Array', 'DataView', 'Buffer', 'BigInt64Array',
  'BigUint64Array', 'Float16Array',
];

/**
 * @param {boolean} isValid
 * @param {string} message
 */
function demand(isValid, message) {
  if (!isValid) throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @template T
 * @param {T | undefined} value
 * @param {string} method
 */
function present(value, method) {
  if (value === undefined) throw new Error(`${method}() failed`);
  return value;
}

class Serializer {
  #writer = wire.newWriter();

  writeHeader() {
    wire.writeHeader(this.#writer);
  }

  /** @param {unknown} value */
  writeValue(value) {
    const hooks = /** @type {any} */ (this);
    /** @type {(message: string) => never} */
    const refuse = (message) => {
      throw hooks._getDataCloneError(message);
    };
    /** @type {(hook: string, object: object) => any} */
    const delegate = (hook, object) => (typeof hooks[hook] === 'function'
      ? hooks[hook](object)
      : refuse(`#<${binding('values').className(object)}> could not be cloned.`));
    wire.writeValue(this.#writer, value, refuse,
      (object) => delegate('_writeHostObject', object),
      (buffer) => delegate('_getSharedArrayBufferId', buffer));
    return true;
  }

  releaseBuffer() {
    return Buffer.from(wire.release(this.#writer));
  }

  /**
   * @param {number} id
   * @param {ArrayBuffer} arrayBuffer
   */
  transferArrayBuffer(id, arrayBuffer) {
    const number = id >>> 0;
    demand(isArrayBuffer(arrayBuffer), 'arrayBuffer must be an ArrayBuffer');
    wire.writeBufferAsId(this.#writer, number, arrayBuffer);
  }

  /** @param {number} value */
  writeUint32(value) {
    wire.writeUint32(this.#writer, value >>> 0);
  }

  /**
   * @param {number} high
   * @param {number} low
   */
  writeUint64(high, low) {
    wire.writeUint64(this.#writer, high >>> 0, low >>> 0);
  }

  /** @param {number} value */
  writeDouble(value) {
    wire.writeDouble(this.#writer, +value);
  }

  /** @param {ArrayBufferView} source */
  writeRawBytes(source) {
    demand(ArrayBuffer.isView(source), 'source must be a TypedArray or a DataView');
    wire.writeBytes(this.#writer, source);
  }

  /** @param {boolean} flag */
  _setTreatArrayBufferViewsAsHostObjects(flag) {
    wire.writeViewsAsHostObjects(this.#writer, Boolean(flag));
  }

  /** @param {string} message */
  _getDataCloneError(message) {
    return new Error(message);
  }
}

class Deserializer {
  #reader;
  /** @type {Map<number, object>} */
  #sharedBuffers = new Map();

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    demand(ArrayBuffer.isView(buffer), 'buffer must be a TypedArray or a DataView');
    this.buffer = buffer;
    this.#reader = wire.newReader(buffer);
  }

  readHeader() {
    wire.readHeader(this.#reader);
    return true;
  }

  readValue() {
    return wire.readValue(this.#reader, (id) =>
      (id === undefined ? this.#readHostObject() : this.#sharedBuffers.get(id)));
  }

  getWireFormatVersion() {
    return wire.version(this.#reader);
  }

  /**
   * @param {number} id
   * @param {ArrayBufferLike} arrayBuffer
   */
  transferArrayBuffer(id, arrayBuffer) {
    const number = id >>> 0;
    if (isSharedArrayBuffer(arrayBuffer)) {
      this.#sharedBuffers.set(number, arrayBuffer);
      return;
    }
    demand(isArrayBuffer(arrayBuffer), 'arrayBuffer must be an ArrayBuffer or SharedArrayBuffer');
    wire.readIdAsBuffer(this.#reader, number, arrayBuffer);
  }

  readUint32() {
    return present(wire.readUint32(this.#reader), 'ReadUint32');
  }

  readUint64() {
    return present(wire.readUint64(this.#reader), 'ReadUint64');
  }

  readDouble() {
    return present(wire.readDouble(this.#reader), 'ReadDouble');
  }

  /** @param {number} length */
  readRawBytes(length) {
    const size = length >>> 0;
    const offset = present(wire.skipBytes(this.#reader, size), 'ReadRawBytes');
    return Buffer.from(this.buffer.buffer, this.buffer.byteOffset + offset, size);
  }

  #readHostObject() {
    const read = Reflect.get(this, '_readHostObject');
    if (typeof read !== 'function') return undefined;
    const object = read.call(this);
    if (Object(object) !== object) throw new TypeError('readHostObject must return an object');
    return object;
  }
}

class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  /** @param {any} view */
  _writeHostObject(view) {
    const type = view.constructor === Buffer ? 'Buffer' : view[Symbol.toStringTag];
    const tag = VIEW_TYPES.indexOf(type);
    if (tag === -1) {
      const shown = require('../../core/inspect/inspect.js').inspect(view);
      throw this._getDataCloneError(`Unserializable host object: ${shown}`);
    }
    this.writeUint32(tag);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const type = VIEW_TYPES[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    if (type === 'Buffer') return bytes;
    const View = type && Reflect.get(globalThis, type);
    if (!View || bytes.length % (View.BYTES_PER_ELEMENT ?? 1) !== 0) {
      throw new Error('Unable to deserialize cloned data.');
    }
    // A copy is aligned for any element size.
    return new View(new Uint8Array(bytes).buffer);
  }
}

/** @param {unknown} value */
function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

module.exports = {
  Serializer, Deserializer, DefaultSerializer, DefaultDeserializer, deserialize, serialize,
};
