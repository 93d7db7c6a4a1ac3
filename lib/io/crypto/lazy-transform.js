'use strict';

// A Hash is a Transform stream, but nearly all are used only through update() and digest(). So the
// stream classes load when something looks past a Hash's own methods, and an instance gets its
// stream state when that is first read.

/**
 * @param {Function[]} classes  whose instances keep their stream options in `_options`
 * @param {PropertyKey[]} ownKeys  what the constructors assign
 */
function inheritTransformLazily(classes, ownKeys) {
  const base = {};

  function link() {
    const { Transform } = require('../../core/stream/classes.js');
    Object.setPrototypeOf(base, Transform.prototype);
    for (const Class of classes) Object.setPrototypeOf(Class, Transform);
    return Transform;
  }

  // An assignment stops at a writable property, and so does not reach the proxy.
  for (const key of ownKeys) Object.defineProperty(base, key, { value: undefined, writable: true });
  for (const key of ['_readableState', '_writableState']) {
    Object.defineProperty(base, key, {
      get() {
        if (!Object.hasOwn(this, '_options')) return undefined;
        // The constructor looks at both before it sets them.
        this._readableState = this._writableState = undefined;
        link().call(this, this._options);
        this._writableState.decodeStrings = false;
        return this[key];
      },
      set(value) {
        Object.defineProperty(this, key,
          { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }

  Object.setPrototypeOf(base, new Proxy({}, {
    get: (_, key, receiver) => Reflect.get(link().prototype, key, receiver),
    has: (_, key) => key in link().prototype,
    getPrototypeOf: () => link().prototype,
  }));
  for (const Class of classes) Object.setPrototypeOf(Class.prototype, base);
}

module.exports = { inheritTransformLazily };
