'use strict';

// `inspect.defaultOptions`, apart from `inspect` so that `format` can read it without loading that.

/**
 * @typedef {object} Settings
 * @property {(text: string, style: string) => string} stylize
 * @property {boolean} showHidden
 * @property {number | null} depth
 * @property {boolean} colors
 * @property {boolean} customInspect
 * @property {boolean} showProxy
 * @property {number} maxArrayLength
 * @property {number} maxStringLength
 * @property {number} breakLength
 * @property {boolean | number} compact
 * @property {boolean | ((a: string, b: string) => number)} sorted
 * @property {boolean | 'get' | 'set'} getters
 * @property {boolean} numericSeparator
 */

/** @type {Omit<Settings, 'stylize'>} */
const defaults = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

module.exports = { defaults };
