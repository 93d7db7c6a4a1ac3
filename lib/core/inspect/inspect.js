'use strict';

// `util.inspect` and its options. The printer loads with the first value printed.

const { defaults } = require('./defaults.js');
const { keysOf } = require('./intrinsics.js');
const { colors, paint, styles } = require('./palette.js');
const { validateObject } = require('../../base/validate.js');

/** @typedef {import('./defaults.js').Settings} Settings */

/** @type {typeof import('./printer.js').Printer | undefined} */
let Printer;

/** @param {string} text */
function stylizeNoColor(text) {
  return text;
}

/**
 * @param {string} text
 * @param {string} styleName
 */
function stylizeWithColor(text, styleName) {
  const style = inspect.styles[styleName];
  if (style === undefined) return text;
  return typeof style === 'function' ? style(text) : paint(text, inspect.colors[style]);
}

/**
 * Also takes the legacy form `inspect(value, showHidden, depth, colors)`.
 * @param {unknown} value
 * @param {Record<string, any> | boolean} [options]
 * @returns {string}
 */
function inspect(value, options) {
  /** @type {Settings & Record<string, unknown>} */
  const settings = { ...defaults, stylize: stylizeNoColor };
  if (arguments[2] !== undefined) settings.depth = arguments[2];
  if (arguments[3] !== undefined) settings.colors = arguments[3];
  if (typeof options === 'boolean') {
    settings.showHidden = options;
  } else if (options) {
    const keys = keysOf(options);
    for (let i = 0; i < keys.length; i++) settings[keys[i]] = options[keys[i]];
  }
  if (settings.colors) settings.stylize = stylizeWithColor;
  if (settings.maxArrayLength === null) settings.maxArrayLength = Infinity;
  if (settings.maxStringLength === null) settings.maxStringLength = Infinity;
  Printer ??= require('./printer.js').Printer;
  return new Printer(settings, inspect).print(value, 0);
}

inspect.custom = Symbol.for('nodejs.util.inspect.custom');
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});
inspect.colors = colors;
inspect.styles = styles;

module.exports = { inspect, stylizeNoColor };
