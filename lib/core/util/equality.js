'use strict';

// Deep comparison, in the three modes that node:assert offers.

const { bytesOf } = require('../buffer/memory.js');
const intrinsics = require('../inspect/intrinsics.js');
const types = require('../../base/types.js');
const { isError } = require('../../base/kinds.js');

const { namedKeys } = binding('values');
const { hasOwn, isArray, isEnumerable, keysOf, objectTag, prototypeOf, symbolsOf } = intrinsics;

/** @typedef {'loose' | 'strict' | 'partial'} Mode In `partial`, the first value may have more. */

const BOX_CHECKS = /** @type {const} */ ([
  [types.isNumberObject, intrinsics.unbox.Number],
  [types.isStringObject, intrinsics.unbox.String],
  [types.isBooleanObject, intrinsics.unbox.Boolean],
  [types.isBigIntObject, intrinsics.unbox.BigInt],
  [types.isSymbolObject, intrinsics.unbox.Symbol],
]);

/** @param {any} value */
function isURL(value) {
  return value[Symbol.toStringTag] === 'URL' && typeof value.href === 'string';
}

/** @param {unknown} value */
function isOpaque(value) {
  return types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value);
}

/** @type {[kind: string, check: (value: any) => boolean][]} */
const KINDS = [
  ['view', ArrayBuffer.isView],
  ['date', types.isDate],
  ['regexp', types.isRegExp],
  ['set', types.isSet],
  ['map', types.isMap],
  ['buffer', types.isAnyArrayBuffer],
  ['error', isError],
  ['box', types.isBoxedPrimitive],
  ['url', isURL],
  ['key', types.isKeyObject],
  ['cryptoKey', types.isCryptoKey],
  ['opaque', isOpaque],
];

/** @param {object} value */
function kindOf(value) {
  if (isArray(value)) return 'array';
  // Plain objects are by far the commonest, and each check is a native call.
  if (prototypeOf(value) === Object.prototype && objectTag(value) === '[object Object]') {
    return 'object';
  }
  return KINDS.find(([, check]) => check(value))?.[0] ?? 'object';
}

/**
 * @param {any} a
 * @param {any} b
 */
function haveSameClass(a, b) {
  const isInherited = a.constructor !== undefined && !hasOwn(a, 'constructor');
  return isInherited ? a.constructor === b.constructor : prototypeOf(a) === prototypeOf(b);
}

/**
 * Whether all of `wanted` is found in `list`, in order.
 * @param {ArrayLike<unknown>} list
 * @param {ArrayLike<unknown>} wanted
 * @param {(item: unknown, wanted: unknown) => boolean} matches
 */
function isSubsequence(list, wanted, matches) {
  let found = 0;
  for (let i = 0; found < wanted.length && list.length - i >= wanted.length - found; i++) {
    if (matches(list[i], wanted[found])) found++;
  }
  return found === wanted.length;
}

/**
 * Whether each of `wanted` can be given an item of `pool` to itself. Takes from `pool`.
 * @template T
 * @param {T[]} pool
 * @param {T[]} wanted
 * @param {(item: T, wanted: T) => boolean} matches
 */
function pairOff(pool, wanted, matches) {
  /** @type {[item: T, owner: T][]} */
  const taken = [];
  /** @type {(need: T, tried: Set<number>) => boolean} */
  const place = (need, tried) => {
    // From the ends inward: collections built in the same or the opposite order match at once.
    for (let step = 0; step < pool.length; step++) {
      const at = step % 2 === 0 ? pool.length - 1 - step / 2 : (step - 1) / 2;
      if (!matches(pool[at], need)) continue;
      taken.push([pool.splice(at, 1)[0], need]);
      return true;
    }
    // A loose or partial match may have used an item that only this one can use.
    return taken.some((pair, i) => {
      if (tried.has(i) || !matches(pair[0], need) || !place(pair[1], tried.add(i))) return false;
      pair[1] = need;
      return true;
    });
  };
  return wanted.toReversed().every((need) => place(need, new Set()));
}

/** @param {unknown[]} array Sparse arrays may be too long to walk. */
function presentIndices(array) {
  return keysOf(array).filter((key) => `${Number(key) >>> 0}` === key);
}

class Comparison {
  #mode;
  #checksClass;
  /** @type {Set<object>} The objects, of both sides, that enclose those being compared. */
  #open = new Set();

  /**
   * @param {Mode} mode
   * @param {boolean} checksClass
   */
  constructor(mode, checksClass) {
    this.#mode = mode;
    this.#checksClass = checksClass;
  }

  /** @type {(a: any, b: any) => boolean} */
  equal = (a, b) => {
    const aIsObject = typeof a === 'object' && a !== null;
    const bIsObject = typeof b === 'object' && b !== null;
    if (!aIsObject || !bIsObject || a === b) {
      if (Object.is(a, b)) return true;
      // eslint-disable-next-line eqeqeq
      return this.#mode === 'loose' && !aIsObject && !bIsObject && a == b;
    }
    if (this.#checksClass && !haveSameClass(a, b)) return false;
    const kind = kindOf(a);
    if (kind !== kindOf(b) || objectTag(a) !== objectTag(b)) return false;

    const open = this.#open;
    // Cycles are equal when both sides come back at once.
    if (open.has(a) || open.has(b)) return open.has(a) && open.has(b);
    open.add(a).add(b);
    const result = this.#sameContents(kind, a, b) && this.#sameProperties(kind, a, b);
    open.delete(a);
    open.delete(b);
    return result;
  };

  /**
   * @param {number} actual
   * @param {number} expected
   */
  #sizeFits(actual, expected) {
    return this.#mode === 'partial' ? actual >= expected : actual === expected;
  }

  /**
   * @param {string} kind
   * @param {any} a
   * @param {any} b
   * @returns {boolean}
   */
  #sameContents(kind, a, b) {
    switch (kind) {
      case 'array':
        return this.#sizeFits(a.length, b.length) && this.#sameElements(a, b);
      case 'view':
      case 'buffer':
        return this.#sameBinary(a, b);
      case 'date':
        return Object.is(intrinsics.dateTime(a), intrinsics.dateTime(b));
      case 'regexp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case 'set':
        return this.#sizeFits(a.size, b.size) && this.#sameMembers(a, b);
      case 'map':
        return this.#sizeFits(a.size, b.size) && this.#sameEntries(a, b);
      case 'error':
        return this.#sameError(a, b);
      case 'box':
        return BOX_CHECKS.some(([is, unbox]) => is(a) && is(b) && Object.is(unbox(a), unbox(b)));
      case 'url':
        return a.href === b.href;
      case 'key':
        return a.equals(b);
      case 'cryptoKey':
        return this.#sameCryptoKey(a, b);
      default:
        return kind !== 'opaque';
    }
  }

  /**
   * @param {unknown[]} a
   * @param {unknown[]} b
   */
  #sameElements(a, b) {
    if (this.#mode === 'partial') {
      /** @param {any} array */
      const present = (array) => presentIndices(array).map((index) => array[index]);
      return isSubsequence(present(a), present(b), this.equal);
    }
    for (let i = 0; i < a.length; i++) {
      const isDense = (a[i] !== undefined || hasOwn(a, i)) && (b[i] !== undefined || hasOwn(b, i));
      if (!isDense) {
        const indices = presentIndices(a);
        return indices.length === presentIndices(b).length && this.#haveEqual(indices, a, b);
      }
      if (!this.equal(a[i], b[i])) return false;
    }
    return true;
  }

  /**
   * @param {any} a
   * @param {any} b
   */
  #sameBinary(a, b) {
    const kind = intrinsics.typedArrayKind(a);
    if (kind !== intrinsics.typedArrayKind(b) || !this.#sizeFits(a.byteLength, b.byteLength)) {
      return false;
    }
    if (this.#mode === 'partial') {
      return kind
        ? isSubsequence(a, b, Object.is)
        : isSubsequence(bytesOf(a), bytesOf(b), Object.is);
    }
    if (this.#mode === 'loose' && kind?.startsWith('Float')) {
      return isSubsequence(a, b, (x, y) => x === y);
    }
    return require('../buffer/index.js').Buffer.compare(bytesOf(a), bytesOf(b)) === 0;
  }

  /**
   * @param {Set<unknown>} a
   * @param {Set<unknown>} b
   */
  #sameMembers(a, b) {
    const wanted = [...intrinsics.setValues(b)].filter((item) => !a.has(item));
    if (wanted.length === 0) return true;
    const pool = [...intrinsics.setValues(a)].filter((item) => !b.has(item));
    return pairOff(pool, wanted, this.equal);
  }

  /**
   * @param {Map<unknown, unknown>} a
   * @param {Map<unknown, unknown>} b
   */
  #sameEntries(a, b) {
    const matched = new Set();
    const wanted = [];
    for (const entry of intrinsics.mapEntries(b)) {
      const [key, value] = entry;
      if (a.has(key) && this.equal(a.get(key), value)) matched.add(key);
      else if (this.#mode !== 'loose' && typeof key !== 'object') return false;
      else wanted.push(entry);
    }
    if (wanted.length === 0) return true;
    const pool = [...intrinsics.mapEntries(a)].filter(([key]) => !matched.has(key));
    return pairOff(pool, wanted, (x, y) => this.equal(x[0], y[0]) && this.equal(x[1], y[1]));
  }

  /**
   * @param {any} a
   * @param {any} b
   */
  #sameError(a, b) {
    const isPartial = this.#mode === 'partial';
    const hidden = ['message', 'name', 'cause', 'errors'].filter((key) => {
      const isUnset = b[key] === undefined || (key === 'message' && b[key] === '');
      return !isEnumerable(b, key) && !(isPartial && isUnset);
    });
    const hasCause = hasOwn(b, 'cause');
    if (hasCause !== hasOwn(a, 'cause') && (hasCause || !isPartial)) return false;
    return hidden.every((key) => this.equal(a[key], b[key]));
  }

  /**
   * @param {any} a
   * @param {any} b
   */
  #sameCryptoKey(a, b) {
    const { cryptoKeys } = require('../../io/crypto/material.js');
    const [first, second] = [a, b].map((key) => cryptoKeys.get(key)?.material);
    return (
      ['type', 'extractable', 'algorithm', 'usages'].every((key) => this.equal(a[key], b[key])) &&
      first.equals(second)
    );
  }

  /**
   * @param {string} kind
   * @param {object} value
   * @returns {PropertyKey[]}
   */
  #comparedKeys(kind, value) {
    const withSymbols = this.#mode !== 'loose' && kind !== 'url';
    if ((kind === 'array' || kind === 'view') && !types.isProxy(value)) {
      const keys = namedKeys(value, false);
      return withSymbols ? keys : keys.filter((key) => typeof key === 'string');
    }
    /** @type {PropertyKey[]} */
    let keys = keysOf(value);
    if (kind === 'array') keys = keys.filter((key) => `${Number(key) >>> 0}` !== key);
    if (!withSymbols) return keys;
    return keys.concat(symbolsOf(value).filter((symbol) => isEnumerable(value, symbol)));
  }

  /**
   * @param {string} kind
   * @param {object} a
   * @param {object} b
   */
  #sameProperties(kind, a, b) {
    const keys = this.#comparedKeys(kind, b);
    if (this.#mode !== 'partial' && keys.length !== this.#comparedKeys(kind, a).length)
      return false;
    return this.#haveEqual(keys, a, b);
  }

  /**
   * @param {PropertyKey[]} keys
   * @param {any} a
   * @param {any} b
   */
  #haveEqual(keys, a, b) {
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (!isEnumerable(a, key) || !isEnumerable(b, key) || !this.equal(a[key], b[key]))
        return false;
    }
    return true;
  }
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function isDeepEqual(a, b) {
  return new Comparison('loose', false).equal(a, b);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 * @param {boolean} [skipPrototype]
 */
function isDeepStrictEqual(a, b, skipPrototype) {
  return new Comparison('strict', !skipPrototype).equal(a, b);
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 */
function isPartialMatch(actual, expected) {
  return new Comparison('partial', false).equal(actual, expected);
}

module.exports = { isDeepEqual, isDeepStrictEqual, isPartialMatch };
