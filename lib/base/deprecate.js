'use strict';

const { validateString } = require('./validate.js');

/** @type {Set<string>} */
const warnedCodes = new Set();

/**
 * Wraps `fn` so that its first call emits a DeprecationWarning, once for each `code`.
 * @template {Function} F
 * @param {F} fn
 * @param {string} message
 * @param {string} [code]
 * @param {{ modifyPrototype?: boolean }} [options]
 * @returns {F}
 */
function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) validateString(code, 'code');
  let hasWarned = false;

  /**
   * @this {unknown}
   * @param {...unknown} args
   */
  function deprecated(...args) {
    if (!hasWarned && !process.noDeprecation) {
      hasWarned = true;
      if (code === undefined || !warnedCodes.has(code)) {
        if (code !== undefined) warnedCodes.add(code);
        process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      }
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
    Object.defineProperty(deprecated, 'length', { value: fn.length });
  }
  return /** @type {F} */ (/** @type {Function} */ (deprecated));
}

module.exports = { deprecate };
