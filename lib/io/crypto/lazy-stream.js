'use strict';

// Hashes, ciphers and signers are streams, but nearly all are used only through update(). So the
// stream classes load when something looks past their own methods, and an instance gets its stream
// state when that is first read.

/**
 * @param {'Transform' | 'Writable'} baseName
 * @param {Function[]} classes  whose instances keep their stream options in `_options`
 * @param {PropertyKey[]} ownKeys  what the constructors assign
 */
function inheritStreamLazily(baseName, classes, ownKeys) {
  const base = {};

  function link() {
    const Base = Reflect.get(require('../../core/stream/classes.js'), baseName);
    Object.setPrototypeOf(base, Base.prototype);
    for (const Class of classes) Object.setPrototypeOf(Class, Base);
    return Base;
  }

  // An assignment stops at a writable property, and so does not reach the proxy.
  for (const key of ownKeys) Object.defineProperty(base, key, { value: undefined, writable: true });
  const states = ['_writableState', ...baseName === 'Transform' ? ['_readableState'] : []];
  for (const key of states) {
    Object.defineProperty(base, key, {
      get() {
        if (!Object.hasOwn(this, '_options')) return undefined;
        // The constructor looks at them before it sets them.
        for (const state of states) this[state] = undefined;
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
    __proto__: null,
    get: (_, key, receiver) => Reflect.get(link().prototype, key, receiver),
    has: (_, key) => key in link().prototype,
    getPrototypeOf: () => link().prototype,
  }));
  for (const Class of classes) Object.setPrototypeOf(Class.prototype, base);
}

module.exports = { inheritStreamLazily };
