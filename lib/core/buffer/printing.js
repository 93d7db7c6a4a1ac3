'use strict';

const { hex } = require('./encodings.js');

const printing = { maxBytes: 50 };

/**
 * The properties that a program has added to a Buffer, on one line.
 * @param {Uint8Array} bytes
 * @param {{showHidden?: boolean}} options
 */
function describeProperties(bytes, options) {
  const keys = binding('values').namedKeys(bytes, Boolean(options.showHidden));
  if (keys.length === 0) return '';
  const holder = Object.create(null);
  for (const key of keys) holder[key] = Reflect.get(bytes, key);
  const { inspect } = require('../inspect/inspect.js');
  const text = inspect(holder, { ...options, breakLength: Infinity, compact: true });
  return text.slice(text.indexOf('{ ') + '{ '.length, -' }'.length);
}

/**
 * @this {Uint8Array}
 * @param {number} [depth]
 * @param {{showHidden?: boolean}} [options]
 */
function inspect(depth, options) {
  const shown = Math.min(this.length, Math.floor(printing.maxBytes));
  const hidden = this.length - shown;
  let text = (hex.read(this, 0, shown).match(/../g) ?? []).join(' ');
  if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const properties = options ? describeProperties(this, options) : '';
  if (properties !== '') text += this.length > 0 ? `, ${properties}` : properties;
  return `<${this.constructor?.name || 'Buffer'} ${text}>`;
}

module.exports = { inspect, printing };
