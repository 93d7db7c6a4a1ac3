'use strict';

// What an object is called when printed: its class, its tag and whether it has a prototype.

const { describeOwn, hasOwn, isEnumerable, prototypeOf } = require('./intrinsics.js');

const { className } = binding('values');

/** The language's own classes, whose prototypes hold nothing worth showing. */
const STANDARD_CLASSES = new Set(
  `AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView
  Date Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function
  Int16Array Int32Array Int8Array Intl Iterator JSON Map Math Number Object Promise Proxy
  RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String SuppressedError Symbol
  SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray
  WeakMap WeakRef WeakSet`.split(/\s+/),
);

/**
 * @param {object} value
 * @param {Function} constructor
 */
function isInstance(value, constructor) {
  try {
    return value instanceof constructor;
  } catch {
    return false;
  }
}

/**
 * The nearest named constructor in the prototype chain that `value` is really an instance of.
 * @param {object} value
 * @returns {{ name: string, holder: object } | undefined}
 */
function findClass(value) {
  for (let holder = value; holder !== null; holder = prototypeOf(holder)) {
    const constructor = describeOwn(holder, 'constructor')?.value;
    if (typeof constructor !== 'function') continue;
    const { name } = constructor;
    if (name !== '' && isInstance(value, constructor)) return { name: String(name), holder };
  }
  return undefined;
}

/**
 * The value's `Symbol.toStringTag`, unless it would be printed twice.
 * @param {any} value
 * @param {string | null} name
 * @param {boolean} showHidden
 */
function findTag(value, name, showHidden) {
  let tag;
  try {
    tag = value[Symbol.toStringTag];
  } catch {
    return '';
  }
  if (typeof tag !== 'string' || tag === name) return '';
  return (showHidden ? hasOwn : isEnumerable)(value, Symbol.toStringTag) ? '' : tag;
}

class Identity {
  /**
   * @param {object} value
   * @param {string | null} name Null when the value has no prototype.
   * @param {string} tag
   */
  constructor(value, name, tag) {
    this.value = value;
    this.name = name;
    this.tag = tag;
  }

  /**
   * "Foo(2) [Tag]"
   * @param {string} kind What to call a value that has no prototype.
   * @param {number} [size]
   */
  label(kind, size) {
    const { name, tag } = this;
    const count = size === undefined ? '' : `(${size})`;
    // A qualified tag, such as Intl.Collator, says all that the name does.
    if (name !== null && tag.endsWith(`.${name}`)) return tag + count;
    const head = name === null ? `[${kind}${count}: null prototype]` : name + count;
    return tag === '' || tag === (name ?? kind) ? head : `${head} [${tag}]`;
  }

  /** The label of a value of no special kind. */
  plainLabel() {
    if (this.name !== null) return this.label('');
    const recorded = className(this.value);
    return this.label(recorded === this.tag ? 'Object' : recorded);
  }
}

module.exports = { Identity, STANDARD_CLASSES, findClass, findTag };
