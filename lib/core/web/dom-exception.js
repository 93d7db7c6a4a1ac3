'use strict';

const { invalidThis } = require('../../base/errors.js');
const { Recipe, kClone } = require('./clone-keys.js');
const { exposeInterface } = require('./interfaces.js');

/** Legacy code 1 onwards: each constant's name, and the error name that has that code, if any. */
const LEGACY_CODES = [
  ['INDEX_SIZE', 'IndexSize'], ['DOMSTRING_SIZE'], ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'], ['INVALID_CHARACTER', 'InvalidCharacter'],
  ['NO_DATA_ALLOWED'], ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'],
  ['NOT_FOUND', 'NotFound'], ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'], ['INVALID_STATE', 'InvalidState'], ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'], ['NAMESPACE', 'Namespace'],
  ['INVALID_ACCESS', 'InvalidAccess'], ['VALIDATION'], ['TYPE_MISMATCH', 'TypeMismatch'],
  ['SECURITY', 'Security'], ['NETWORK', 'Network'], ['ABORT', 'Abort'],
  ['URL_MISMATCH', 'URLMismatch'], ['QUOTA_EXCEEDED', 'QuotaExceeded'], ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'], ['DATA_CLONE', 'DataClone'],
];

class DOMException extends Error {
  #name;
  #message;

  /**
   * @param {string} [message]
   * @param {string | { name?: string, cause?: unknown }} [options]
   */
  constructor(message = '', options = 'Error') {
    const isBag = typeof options === 'object' && options !== null;
    super(undefined, isBag ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${isBag ? options.name : options}`;
    // Left to itself, V8 words a stack's first line at once, and only now is the name known.
    if (!Reflect.get(Error, 'prepareStackTrace')) Error.captureStackTrace(this, new.target);
  }

  /** @param {any} value */
  static #checked(value) {
    if (Object(value) !== value || !(#name in value)) throw invalidThis('DOMException');
    return value;
  }

  /** @returns {string} */
  get name() {
    return DOMException.#checked(this).#name;
  }

  /** @returns {string} */
  get message() {
    return DOMException.#checked(this).#message;
  }

  get code() {
    const name = DOMException.#checked(this).#name;
    return LEGACY_CODES.findIndex(([, stem]) => stem !== undefined && `${stem}Error` === name) + 1;
  }

  [kClone]() {
    if (!(#name in this)) return new Recipe(module, reviveLookalike, { ...Object(this) });
    return new Recipe(module, reviveException, [this.#message, this.#name, this.stack]);
  }
}

exposeInterface(DOMException);
for (const [index, [constant]] of LEGACY_CODES.entries()) {
  const descriptor = { value: index + 1, enumerable: true };
  Object.defineProperty(DOMException, `${constant}_ERR`, descriptor);
  Object.defineProperty(DOMException.prototype, `${constant}_ERR`, descriptor);
}

class QuotaExceededError extends DOMException {
  #quota;
  #requested;

  /**
   * @param {string} [message]
   * @param {{ quota?: number, requested?: number } | null} [options]
   */
  constructor(message = '', options = {}) {
    super(message, 'QuotaExceededError');
    this.#quota = toAmount(options?.quota, 'quota');
    this.#requested = toAmount(options?.requested, 'requested');
    if (this.#quota !== null && this.#requested !== null && this.#requested < this.#quota) {
      throw new RangeError('options.requested must not be less than options.quota');
    }
  }

  get quota() { return this.#quota; }
  get requested() { return this.#requested; }
}

/**
 * @param {number | undefined} value
 * @param {string} name
 */
function toAmount(value, name) {
  if (value === undefined) return null;
  const amount = +value;
  if (!Number.isFinite(amount)) throw new TypeError(`options.${name} must be a finite number`);
  if (amount < 0) throw new RangeError(`options.${name} must not be negative`);
  return amount;
}

exposeInterface(QuotaExceededError);

/** @param {string[]} fields */
function reviveException([message, name, stack]) {
  return Object.assign(new DOMException(message, name), { stack });
}

/** @param {object} properties Of an object that only has DOMException's prototype. */
function reviveLookalike(properties) {
  return properties;
}

module.exports = { reviveLookalike, DOMException, QuotaExceededError, reviveException };
