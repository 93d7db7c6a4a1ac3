'use strict';

// Deep comparison, in the three modes that node:assert offers.

const { bytesOf } = require('../buffer/memory.js');
const intrinsics = require('../inspect/intrinsics.js');
const types = require('../../base/types.js');
const { isError } = require('../../base/kinds.js');
const { Kind, hasOnly, kindIn, outlineOf } = require('../../base/outline.js');
const { pairOff } = require('./pairing.js');

const { namedKeys } = binding('values');
const { hasOwn, isArray, isEnumerable, keysOf, objectTag, prototypeOf, symbolsOf } = intrinsics;

/** @typedef {'loose' | 'strict' | 'partial'} Mode In `partial`, the first value may have more. */

/** @type {never[]} */
const NO_KEYS = [];
/** Searching this many ancestors is quicker than hashing. */
const FEW = 32;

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

/** By the kind in an outline. An ordinary object may be one of several. */
const OUTLINED_KINDS = [undefined, undefined, 'array', 'date', 'map', 'set'];

/**
 * @param {any} value
 * @param {number} outline
 */
function kindOf(value, outline) {
  const known = OUTLINED_KINDS[kindIn(outline)];
  if (known !== undefined) return known;
  if (kindIn(outline) === Kind.OBJECT && value[Symbol.toStringTag] === undefined) {
    return value instanceof Error ? 'error' : 'object';
  }
  if (isArray(value)) return 'array';
  if (objectTag(value) === '[object Object]' && prototypeOf(value) === Object.prototype) {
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

/** @param {unknown[]} array Sparse arrays may be too long to walk. */
function presentIndices(array) {
  return keysOf(array).filter((key) => `${Number(key) >>> 0}` === key);
}

/**
 * @param {Set<unknown>} other
 * @param {Set<unknown>} set
 */
function membersNotIn(other, set) {
  const members = [];
  for (const item of intrinsics.setValues(set)) if (!other.has(item)) members.push(item);
  return members;
}

/** The objects, of both sides, that enclose those being compared. */
class Ancestors {
  /** @type {(object | undefined)[]} */
  #outer = [];
  /** @type {Set<object> | undefined} */
  #inner;
  #count = 0;

  /** @param {object} value */
  has(value) {
    for (let i = Math.min(this.#count, FEW) - 1; i >= 0; i--) {
      if (this.#outer[i] === value) return true;
    }
    return this.#inner !== undefined && this.#inner.has(value);
  }

  /** @param {object} value */
  enter(value) {
    if (this.#count < FEW) this.#outer[this.#count] = value;
    else (this.#inner ??= new Set()).add(value);
    this.#count++;
  }

  /** @param {object} value The last to have entered. */
  leave(value) {
    if (--this.#count >= FEW) this.#inner?.delete(value);
  }
}

class Comparison {
  #mode;
  #checksClass;
  #open = new Ancestors();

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
    const outline = outlineOf(a);
    const otherOutline = outlineOf(b);
    const kind = kindOf(a, outline);
    if (kind !== kindOf(b, otherOutline)) return false;
    const shared = outline === otherOutline ? outline : Kind.UNKNOWN;
    const isTaggedAlike =
      shared !== Kind.UNKNOWN && a[Symbol.toStringTag] === b[Symbol.toStringTag];
    if (!isTaggedAlike && objectTag(a) !== objectTag(b)) return false;

    const open = this.#open;
    // Cycles are equal when both sides come back at once.
    if (open.has(a) || open.has(b)) return open.has(a) && open.has(b);
    open.enter(a);
    open.enter(b);
    const result = this.#sameContents(kind, a, b) && this.#sameProperties(kind, a, b, shared);
    open.leave(b);
    open.leave(a);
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
    const wanted = membersNotIn(a, b);
    return wanted.length === 0 ||
      pairOff(membersNotIn(b, a), wanted, this.equal, this.#mode === 'strict');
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
    return pairOff(pool, wanted, (x, y) => this.equal(x[0], y[0]) && this.equal(x[1], y[1]),
      this.#mode === 'strict');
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
    const symbols = symbolsOf(value);
    if (symbols.length === 0) return keys;
    return keys.concat(symbols.filter((symbol) => isEnumerable(value, symbol)));
  }

  /**
   * @param {string} kind
   * @param {object} a
   * @param {object} b
   * @param {number} outline Unknown unless both have the same.
   */
  #sameProperties(kind, a, b, outline) {
    if (hasOnly(outline, NO_KEYS)) return true;
    if (kindIn(outline) === Kind.OBJECT) {
      const keysOfA = keysOf(a);
      const keysOfB = keysOf(b);
      if (hasOnly(outline, keysOfA) && hasOnly(outline, keysOfB)) {
        return this.#haveEqual(keysOfB, a, b, keysOfA);
      }
    }
    const keys = this.#comparedKeys(kind, b);
    if (this.#mode === 'partial') return this.#haveEqual(keys, a, b);
    const others = this.#comparedKeys(kind, a);
    return keys.length === others.length && this.#haveEqual(keys, a, b, others);
  }

  /**
   * @param {PropertyKey[]} keys
   * @param {any} a
   * @param {any} b
   * @param {PropertyKey[]} [keysOfA] Often the same list, which spares asking.
   */
  #haveEqual(keys, a, b, keysOfA = undefined) {
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      const isShared = keysOfA?.[i] === key || (isEnumerable(a, key) && isEnumerable(b, key));
      if (!isShared || !this.equal(a[key], b[key])) return false;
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
