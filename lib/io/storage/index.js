'use strict';

// Web Storage: `sessionStorage`, and `localStorage` in the file that --localstorage-file names.

const { codedError, illegalConstructor } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { exposeInterface } = require('../../core/web/interfaces.js');

/** @typedef {import('./stores.js').MemoryStore | import('./stores.js').FileStore} Store */

/** 10 MiB, in UTF-16 units. */
const QUOTA = 5 * 1024 * 1024;

/** @type {WeakMap<object, () => Store>} */
const stores = new WeakMap();

/**
 * @param {object} storage
 * @param {string} [method]
 * @param {number} [given] How many arguments there were.
 * @param {number} [required]
 */
function storeOf(storage, method = '', given = 0, required = 0) {
  const open = stores.get(storage);
  if (open === undefined) throw new TypeError('Illegal invocation');
  if (given >= required) return open();
  throw codedError(TypeError, 'ERR_MISSING_ARGS', `Failed to execute '${method}' on 'Storage': ` +
    `${required} argument${required > 1 ? 's' : ''} required`);
}

/** @type {(store: Store, key: string, value: string) => true} */
function put(store, key, value) {
  if (store.used + value.length - (store.get(key)?.length ?? -key.length) > QUOTA) {
    const { QuotaExceededError } = require('../../core/web/dom-exception.js');
    throw new QuotaExceededError('Setting the value exceeded the quota');
  }
  store.set(key, value);
  return true;
}

class Storage {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return storeOf(this).size;
  }

  clear() {
    storeOf(this).clear();
  }

  /** @param {unknown} key */
  getItem(key) {
    return storeOf(this, 'getItem', arguments.length, 1).get(`${key}`) ?? null;
  }

  /** @param {number} index */
  key(index) {
    return storeOf(this, 'key', arguments.length, 1).keys()[index >>> 0] ?? null;
  }

  /** @param {unknown} key */
  removeItem(key) {
    storeOf(this, 'removeItem', arguments.length, 1).delete(`${key}`);
  }

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  setItem(key, value) {
    put(storeOf(this, 'setItem', arguments.length, 2), `${key}`, `${value}`);
  }
}
exposeInterface(Storage);

/** @param {() => Store} create Called at the first use. */
function createStorage(create) {
  /** @type {Store | undefined} */
  let store;
  const open = () => (store ??= create());
  const blank = Object.create(Storage.prototype);
  /** @param {string | symbol} key An item is a property too, unless the prototype has its name. */
  const itemAt = (key) => (typeof key === 'symbol' || key in blank ? undefined : open().get(key));
  /** @type {Storage} */
  const storage = new Proxy(blank, {
    get: (_, key, receiver) => itemAt(key) ?? Reflect.get(blank, key, receiver),
    has: (_, key) => key in blank || itemAt(key) !== undefined,
    set: (_, key, value, receiver) => (typeof key === 'string' && receiver === storage
      ? put(open(), key, `${value}`)
      : Reflect.set(blank, key, value, receiver)),
    defineProperty: (_, key, descriptor) => (typeof key === 'string'
      ? 'value' in descriptor && put(open(), key, `${descriptor.value}`)
      : Reflect.defineProperty(blank, key, descriptor)),
    deleteProperty(_, key) {
      if (itemAt(key) !== undefined) open().delete(/** @type {string} */ (key));
      return Reflect.deleteProperty(blank, key);
    },
    getOwnPropertyDescriptor(_, key) {
      const value = itemAt(key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(blank, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    ownKeys: () => [...open().keys().filter((key) => !(key in blank)), ...Reflect.ownKeys(blank)],
    preventExtensions: () => false,
  });
  stores.set(storage, open);
  return storage;
}

// Printing looks behind a proxy, where there are no items.
Object.defineProperty(Storage.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  configurable: true,
  value(/** @type {number} */ _, /** @type {object} */ options) {
    return `Storage ${require('../../core/inspect/inspect.js').inspect({ ...this }, options)}`;
  },
});

const file = option('--localstorage-file');

module.exports = {
  Storage,
  localStorage: file
    ? createStorage(() => new (require('./stores.js').FileStore)(file))
    : undefined,
  sessionStorage: createStorage(() => new (require('./stores.js').MemoryStore)()),
};
