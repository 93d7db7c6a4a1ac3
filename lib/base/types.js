'use strict';

const values = binding('values');

const { isView } = ArrayBuffer;
const { apply } = Reflect;
const readKind = /** @type {() => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
    ?.get
);

/**
 * @param {unknown} value
 * @returns {value is NodeTypedArray}
 */
function isTypedArray(value) {
  return apply(readKind, value, []) !== undefined;
}

/** @typedef {ArrayBufferView & ArrayLike<number | bigint>} NodeTypedArray */

/**
 * @param {string} kind
 * @returns {(value: unknown) => boolean}
 */
function typedArrayCheck(kind) {
  const name = `is${kind}`;
  return { [name]: (/** @type {unknown} */ value) => apply(readKind, value, []) === kind }[name];
}

/**
 * Keys are recognised by their tag, so that asking does not load node:crypto.
 * @param {string} tag
 * @returns {(value: any) => boolean}
 */
function keyCheck(tag) {
  return (value) =>
    typeof value === 'object' &&
    value !== null &&
    value[Symbol.toStringTag] === tag &&
    !Object.hasOwn(value, Symbol.toStringTag);
}

module.exports = {
  isArgumentsObject: values.isArgumentsObject,
  isArrayBuffer: values.isArrayBuffer,
  isAsyncFunction: values.isAsyncFunction,
  isBigIntObject: values.isBigIntObject,
  isBooleanObject: values.isBooleanObject,
  isDate: values.isDate,
  isExternal: values.isExternal,
  isGeneratorFunction: values.isGeneratorFunction,
  isGeneratorObject: values.isGeneratorObject,
  isMap: values.isMap,
  isMapIterator: values.isMapIterator,
  isModuleNamespaceObject: values.isModuleNamespaceObject,
  isNativeError: values.isNativeError,
  isNumberObject: values.isNumberObject,
  isPromise: values.isPromise,
  isProxy: values.isProxy,
  isRegExp: values.isRegExp,
  isSet: values.isSet,
  isSetIterator: values.isSetIterator,
  isSharedArrayBuffer: values.isSharedArrayBuffer,
  isStringObject: values.isStringObject,
  isSymbolObject: values.isSymbolObject,
  isWeakMap: values.isWeakMap,
  isWeakSet: values.isWeakSet,
  isAnyArrayBuffer: values.isAnyArrayBuffer,
  isBoxedPrimitive: values.isBoxedPrimitive,
  isArrayBufferView: isView,
  isDataView: (/** @type {unknown} */ value) => isView(value) && !isTypedArray(value),
  isTypedArray,
  isUint8Array: /** @type {(value: unknown) => value is Uint8Array} */ (
    typedArrayCheck('Uint8Array')
  ),
  isUint8ClampedArray: typedArrayCheck('Uint8ClampedArray'),
  isUint16Array: typedArrayCheck('Uint16Array'),
  isUint32Array: typedArrayCheck('Uint32Array'),
  isInt8Array: typedArrayCheck('Int8Array'),
  isInt16Array: typedArrayCheck('Int16Array'),
  isInt32Array: typedArrayCheck('Int32Array'),
  isFloat16Array: typedArrayCheck('Float16Array'),
  isFloat32Array: typedArrayCheck('Float32Array'),
  isFloat64Array: typedArrayCheck('Float64Array'),
  isBigInt64Array: typedArrayCheck('BigInt64Array'),
  isBigUint64Array: typedArrayCheck('BigUint64Array'),
  isKeyObject: keyCheck('KeyObject'),
  isCryptoKey: keyCheck('CryptoKey'),
};
