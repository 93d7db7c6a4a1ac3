'use strict';

// The built-ins that look inside a value, captured before any script runs. They work on a value
// whatever its prototype says, and a script that replaces them does not change what is printed.

/**
 * @param {Function} method
 * @returns {(receiver: unknown, ...args: unknown[]) => any}
 */
function unbind(method) {
  return Function.prototype.call.bind(method);
}

/**
 * @param {object} prototype
 * @param {PropertyKey} key
 */
function reader(prototype, key) {
  return unbind(/** @type {Function} */ (Object.getOwnPropertyDescriptor(prototype, key)?.get));
}

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

module.exports = {
  describeOwn: Object.getOwnPropertyDescriptor,
  hasOwn: Object.hasOwn,
  isArray: Array.isArray,
  isEnumerable: unbind(Object.prototype.propertyIsEnumerable),
  keysOf: Object.keys,
  namesOf: Object.getOwnPropertyNames,
  ownKeys: Reflect.ownKeys,
  prototypeOf: Object.getPrototypeOf,
  symbolsOf: Object.getOwnPropertySymbols,

  indexIn: unbind(String.prototype.indexOf),
  objectTag: unbind(Object.prototype.toString),
  functionSource: unbind(Function.prototype.toString),
  errorText: unbind(Error.prototype.toString),
  regExpText: unbind(RegExp.prototype.toString),
  dateTime: unbind(Date.prototype.getTime),
  dateText: unbind(Date.prototype.toISOString),
  mapEntries: unbind(Map.prototype.entries),
  mapSize: reader(Map.prototype, 'size'),
  setValues: unbind(Set.prototype.values),
  setSize: reader(Set.prototype, 'size'),
  typedArrayKind: reader(typedArrayPrototype, Symbol.toStringTag),
  typedArrayLength: reader(typedArrayPrototype, 'length'),
  unbox: {
    Number: unbind(Number.prototype.valueOf),
    String: unbind(String.prototype.valueOf),
    Boolean: unbind(Boolean.prototype.valueOf),
    BigInt: unbind(BigInt.prototype.valueOf),
    Symbol: unbind(Symbol.prototype.valueOf),
  },
};
