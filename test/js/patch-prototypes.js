'use strict';

// Preloaded by `tools/test patched`: what careless packages and test spies do to the built-ins.

const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;

const SPIED_ON = [
  Array, Array.prototype, Function.prototype, JSON, Map.prototype, Object, RegExp.prototype,
  Set.prototype, String.prototype, WeakMap.prototype,
];

/** Has every method of the common built-ins tell `onCall` of its name first. */
function spyOnEverything(onCall) {
  for (const owner of SPIED_ON) {
    for (const key of ownKeys(owner)) {
      const { value: real, writable } = getOwnPropertyDescriptor(owner, key);
      if (typeof real !== 'function' || key === 'constructor' || !writable) continue;
      const { spy } = {
        spy(...args) {
          onCall(key);
          return apply(real, this, args);
        },
      };
      defineProperty(owner, key, { __proto__: null, value: spy });
    }
  }
}

function pollute() {
  Object.assign(Object.prototype, { colour: 'red', get() {} });
}

if (module.isPreloading) {
  spyOnEverything(() => {});
  pollute();
}

module.exports = { pollute, spyOnEverything };
