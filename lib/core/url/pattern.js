'use strict';

const { codedError } = require('../../base/errors.js');
const { isObject } = require('../../base/kinds.js');
const { kClone } = require('../web/clone-keys.js');
const { conversionError, exposeInterface } = require('../web/interfaces.js');
const { parseParts } = require('./parts.js');
const { NAMES, compile, complete, partsOfUrl } = require('./pattern-parts.js');

/** @typedef {import('./pattern-parts.js').Init} Init */
/** @typedef {Record<string, import('./pattern-syntax.js').Component>} Components */

/**
 * @param {any} input
 * @param {string} complaint
 * @returns {string | Init}
 */
function toInput(input, complaint) {
  if (typeof input === 'string') return input.toWellFormed();
  if (input !== undefined && input !== null && !isObject(input)) throw conversionError(complaint);
  /** @type {Init} */
  const init = {};
  for (const name of [...NAMES, 'baseURL']) {
    const value = input?.[name];
    if (value !== undefined) init[name] = `${value}`.toWellFormed();
  }
  return init;
}

/** @type {(pattern: unknown) => Components} */
let componentsOf;

/**
 * @param {unknown} given
 * @param {any} baseURL
 * @param {string} action
 * @returns {[inputs: unknown[], parts: Init | undefined]} No parts if it is no URL.
 */
function readSubject(given, baseURL, action) {
  const input = toInput(given, 'URLPattern input needs to be a string or an object');
  if (baseURL !== undefined && typeof baseURL !== 'string')
    throw conversionError('baseURL must be a string');
  if (typeof input === 'string') {
    const url = parseParts(input, baseURL);
    return [baseURL === undefined ? [input] : [input, baseURL], url ? partsOfUrl(url) : undefined];
  }
  if (baseURL !== undefined) {
    throw codedError(TypeError, 'ERR_OPERATION_FAILED', `Failed to ${action} URLPattern`);
  }
  try {
    return [[input], complete(input, false)];
  } catch {
    return [[input], undefined];
  }
}

class URLPattern {
  #components;

  /**
   * @param {unknown} [pattern]
   * @param {any[]} rest A base URL, options, or both.
   */
  constructor(pattern = undefined, ...rest) {
    const input = toInput(pattern, 'Input must be an object or a string');
    const hasBase = typeof rest[0] === 'string';
    const options = rest[hasBase ? 1 : 0] ?? rest[1] ?? {};
    if (!isObject(options)) {
      throw conversionError(
        hasBase ? 'options must be an object' : 'second argument must be a string or object',
      );
    }
    const ignoresCase = Boolean(Reflect.get(options, 'ignoreCase'));
    const baseURL =
      hasBase || (rest.length > 1 && rest[0] !== undefined) ? `${rest[0]}` : undefined;
    try {
      this.#components = compile(input, baseURL, ignoresCase);
    } catch (cause) {
      throw codedError(TypeError, 'ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern', {
        cause,
      });
    }
  }

  static {
    componentsOf = (pattern) => {
      if (isObject(pattern) && #components in pattern) return pattern.#components;
      throw new TypeError('Illegal invocation');
    };
  }

  get hasRegExpGroups() {
    return Object.values(componentsOf(this)).some((component) => component.hasRegExpGroups);
  }

  /**
   * @param {unknown} [input]
   * @param {unknown} [baseURL]
   */
  exec(input = undefined, baseURL = undefined) {
    const components = componentsOf(this);
    const [inputs, parts] = readSubject(input, baseURL, 'exec');
    if (parts === undefined) return null;
    /** @type {Record<string, unknown>} In the order of the alphabet, as Web IDL has it. */
    const result = {
      hash: null, hostname: null, inputs, password: null, pathname: null, port: null,
      protocol: null, search: null, username: null,
    };
    const matches = NAMES.every(
      (name) => (result[name] = components[name].match(parts[name] ?? '')),
    );
    return matches ? result : null;
  }

  /**
   * @param {unknown} [input]
   * @param {unknown} [baseURL]
   */
  test(input = undefined, baseURL = undefined) {
    const components = componentsOf(this);
    const [, parts] = readSubject(input, baseURL, 'test');
    return (
      parts !== undefined &&
      NAMES.every((name) => components[name].expression.test(parts[name] ?? ''))
    );
  }
}

for (const name of NAMES) {
  Object.defineProperty(URLPattern.prototype, name, {
    configurable: true,
    get() {
      return componentsOf(this)[name].text;
    },
  });
}
exposeInterface(URLPattern);
Object.defineProperty(URLPattern.prototype, kClone, { value: null });

module.exports = { URLPattern };
