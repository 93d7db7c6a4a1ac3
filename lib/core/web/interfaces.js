'use strict';

// What Web IDL asks of every interface, beyond what a class gives.

const { codedError, invalidThis } = require('../../base/errors.js');

const kInspect = Symbol.for('nodejs.util.inspect.custom');

/**
 * Tags a class and makes its members enumerable.
 * @param {Function} Class
 */
function exposeInterface(Class) {
  const { prototype } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

/**
 * Prints instances as their class name followed by `fields(instance)`.
 * @param {Function} Class
 * @param {(instance: any) => object} fields
 * @param {(name: string) => string} [abbreviate] What is printed beyond the depth limit.
 */
function printAs(Class, fields, abbreviate = (name) => `[${name}]`) {
  Object.defineProperty(Class.prototype, kInspect, {
    writable: true,
    configurable: true,
    /**
     * @param {number} depth
     * @param {{ depth?: number | null }} [options]
     */
    value(depth, options = {}) {
      if (Object(this) !== this) throw invalidThis(Class.name);
      const { name } = this.constructor;
      if (depth < 0) return abbreviate(name);
      const inner = { ...options, depth: options.depth === null ? null : (options.depth ?? 2) - 1 };
      return `${name} ${require('../inspect/inspect.js').inspect(fields(this), inner)}`;
    },
  });
}

/**
 * @param {any} value
 * @param {string} description Starts the error message.
 * @returns {any[]}
 */
function toSequence(value, description) {
  if (Object(value) !== value || typeof value[Symbol.iterator] !== 'function') {
    throw conversionError(`${description} cannot be converted to sequence.`);
  }
  return [...value];
}

/** @param {string} message */
function conversionError(message) {
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

module.exports = { conversionError, exposeInterface, printAs, toSequence };
