'use strict';

// Mock functions, methods and properties.

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { validateBoolean, validateFunction, validateInteger, validateObject } =
  require('../../base/validate.js');
const { callerOf } = require('./declaration.js');

/** @typedef {{ times?: number, getter?: boolean, setter?: boolean }} MockOptions */

/**
 * @param {object} object
 * @param {string | symbol} name
 * @returns {PropertyDescriptor | undefined} The property, be it own or inherited.
 */
function findProperty(object, name) {
  for (let holder = object; holder; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    if (descriptor) return descriptor;
  }
  return undefined;
}

/**
 * @param {object} object
 * @param {string | symbol} name
 * @param {PropertyDescriptor} descriptor
 * @returns {() => void} Puts back what was there.
 */
function replaceProperty(object, name, descriptor) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, own ? descriptor : { ...descriptor, configurable: true });
  return () => {
    if (own) Object.defineProperty(object, name, own);
    else Reflect.deleteProperty(object, name);
  };
}

/**
 * @param {unknown} object
 * @param {unknown} name
 * @param {[string, string]} names What the two arguments are called.
 */
function validateMember(object, name, names) {
  if (typeof object !== 'function' && (typeof object !== 'object' || object === null)) {
    throw invalidArgType(names[0], 'object', object);
  }
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw invalidArgType(names[1], ['string', 'symbol'], name);
  }
}

/** @param {MockOptions} options */
function timesOf(options) {
  validateObject(options, 'options');
  const { times = Infinity } = options;
  if (times !== Infinity) validateInteger(times, 'options.times', 1);
  return times;
}

class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** @type {Map<number, Function>} */
  #once = new Map();
  #original;
  #implementation;
  #times;
  /** @type {(() => void) | undefined} */
  #uninstall;

  /**
   * @param {Function} original
   * @param {Function} implementation
   * @param {number} times
   */
  constructor(original, implementation, times) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
  }

  /**
   * Makes the function that stands in for the original.
   * @param {MockFunctionContext} context
   * @param {(standIn: Function) => () => void} [install] Returns how to undo its work.
   * @returns {Function}
   */
  static attach(context, install) {
    /** @type {Function} */
    const standIn = new Proxy(context.#original, {
      __proto__: null,
      apply: (_target, self, args) =>
        context.#record(args, self, undefined, (fn) => Reflect.apply(fn, self, args)),
      construct: (target, args, newTarget) =>
        context.#record(args, undefined, target, (fn) => Reflect.construct(fn, args, newTarget)),
      get: (target, name, receiver) =>
        (name === 'mock' ? context : Reflect.get(target, name, receiver)),
    });
    context.#uninstall = install?.(standIn);
    return standIn;
  }

  /**
   * @param {unknown[]} args
   * @param {unknown} self
   * @param {Function | undefined} target
   * @param {(fn: Function) => any} call
   */
  #record(args, self, target, call) {
    const index = this.#calls.length;
    const fn = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    let result;
    let error;
    try {
      return result = call(fn);
    } catch (thrown) {
      throw error = thrown;
    } finally {
      const receiver = target ? result : self;
      const stack = new Error();
      this.#calls.push({ arguments: args, error, result, stack, target, this: receiver });
    }
  }

  get calls() { return [...this.#calls]; }
  callCount() { return this.#calls.length; }
  resetCalls() { this.#calls = []; }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /**
   * @param {Function} implementation
   * @param {number} [onCall]
   */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, 'implementation');
    validateInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  restore() {
    if (this.#uninstall) this.#uninstall();
    else this.#implementation = this.#original;
  }
}

class MockPropertyContext {
  /** @type {object[]} */
  #accesses = [];
  /** @type {Map<number, unknown>} */
  #once = new Map();
  #value;
  #name;
  #writable;
  #uninstall;

  /**
   * @param {object} object
   * @param {string | symbol} name
   * @param {unknown} value
   */
  constructor(object, name, value) {
    const descriptor = Object.getOwnPropertyDescriptor(object, name);
    if (!descriptor) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#value = value;
    this.#name = name;
    this.#writable = descriptor.writable;
    this.#uninstall = replaceProperty(object, name, {
      get: () => this.#access('get', this.#value),
      set: (next) => this.mockImplementation(next),
    });
  }

  /**
   * @param {'get' | 'set'} type
   * @param {unknown} usual
   */
  #access(type, usual) {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ type, value, stack: new Error() });
    return value;
  }

  get accesses() { return [...this.#accesses]; }
  accessCount() { return this.#accesses.length; }
  resetAccesses() { this.#accesses = []; }
  restore() { this.#uninstall(); }

  /** @param {unknown} value */
  mockImplementation(value) {
    if (!this.#writable) throw invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#access('set', value);
  }

  /**
   * @param {unknown} value
   * @param {number} [onAccess]
   */
  mockImplementationOnce(value, onAccess = this.#accesses.length) {
    validateInteger(onAccess, 'onAccess', this.#accesses.length);
    this.#once.set(onAccess, value);
  }
}

class MockTracker {
  /** @type {{ restore(): void }[]} */
  #mocks = [];
  /** @type {import('./mock-timers.js').MockTimers | undefined} */
  #timers;

  get timers() {
    return this.#timers ??= new (require('./mock-timers.js').MockTimers)();
  }

  /** @param {any[]} args `[original[, implementation]][, options]` */
  fn(...args) {
    const optionsAt = args.findIndex((arg) => typeof arg === 'object' && arg !== null);
    const [options = {}] = args.splice(optionsAt === -1 ? 2 : optionsAt);
    const [original = function() {}, implementation = original] = args;
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    const context = new MockFunctionContext(original, implementation, timesOf(options));
    this.#mocks.push(context);
    return MockFunctionContext.attach(context);
  }

  /**
   * @param {object} object
   * @param {string | symbol} name
   * @param {any} [implementation]
   * @param {MockOptions} [options]
   * @returns {Function}
   */
  method(object, name, implementation, options = {}) {
    if (typeof implementation === 'object' && implementation !== null) {
      [implementation, options] = [undefined, implementation];
    }
    validateMember(object, name, ['object', 'methodName']);
    if (implementation !== undefined) validateFunction(implementation, 'implementation');
    const times = timesOf(options);
    const { getter = false, setter = false } = options;
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    if (getter && setter) {
      throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
    }
    const slot = (getter && 'get') || (setter && 'set') || 'value';
    // Reading a property that is defined on first use turns it into a plain value.
    if (slot === 'value') Reflect.get(object, name);
    const descriptor = findProperty(object, name);
    const original = descriptor?.[slot];
    if (typeof original !== 'function') {
      throw invalidArgValue('methodName', original, 'must be a method');
    }
    const context = new MockFunctionContext(original, implementation ?? original, times);
    this.#mocks.push(context);
    return MockFunctionContext.attach(context, (standIn) => {
      replaceProperty(object, name, { ...descriptor, [slot]: standIn });
      // As on Node, an inherited method comes back as the object's own.
      return () => void replaceProperty(object, name, { ...descriptor });
    });
  }

  /** @param {object} object @param {string | symbol} name @param {any[]} rest */
  getter(object, name, ...rest) { return this.#accessor('getter', object, name, rest); }

  /** @param {object} object @param {string | symbol} name @param {any[]} rest */
  setter(object, name, ...rest) { return this.#accessor('setter', object, name, rest); }

  /**
   * @param {'getter' | 'setter'} kind
   * @param {object} object
   * @param {string | symbol} name
   * @param {any[]} rest `[implementation][, options]`
   */
  #accessor(kind, object, name, rest) {
    const [implementation, options = {}] =
      typeof rest[0] === 'object' ? [undefined, ...rest] : rest;
    validateObject(options, 'options');
    if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, 'cannot be false');
    return this.method(object, name, implementation, { ...options, [kind]: true });
  }

  /**
   * @param {object} object
   * @param {string | symbol} name
   * @param {unknown[]} value
   */
  property(object, name, ...value) {
    validateMember(object, name, ['object', 'propertyName']);
    const initial = value.length > 0 ? value[0] : Reflect.get(object, name);
    const context = new MockPropertyContext(object, name, initial);
    this.#mocks.push(context);
    return new Proxy(object, {
      __proto__: null,
      get: (target, key, receiver) =>
        (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  /**
   * @param {string | import('../../core/url/whatwg.js').URL} specifier
   * @param {import('./mock-modules.js').Options} [options]
   */
  module(specifier, options = {}) {
    const caller = callerOf(MockTracker.prototype.module)?.file ?? '';
    const context = require('./mock-modules.js').mockModule(specifier, options, caller);
    this.#mocks.push(context);
    return context;
  }

  restoreAll() {
    // Newest first, so that a member mocked twice ends up as it began.
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

// Programs test for the method to learn whether they were given the flag.
if (!option('--experimental-test-module-mocks')) {
  Reflect.deleteProperty(MockTracker.prototype, 'module');
}

module.exports = { MockTracker, replaceProperty };
