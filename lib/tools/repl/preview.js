'use strict';

// A value on one row, shown before Enter is pressed. `inspect` will not do for objects: it reads
// properties such as `name`, which may be the user's getters.

const { inspect } = require('../../core/inspect/inspect.js');
const { textWidth } = require('../../core/inspect/width.js');

const { className, isProxy, namedKeys } = binding('values');

const MAX_ITEMS = 30;
const MAX_STRING_LENGTH = 200;

/** @param {unknown} value */
function summary(value) {
  if (Object(value) !== value) {
    return inspect(value, {
      breakLength: Infinity,
      colors: false,
      maxStringLength: MAX_STRING_LENGTH,
    });
  }
  if (isProxy(value)) return '[Proxy]';
  if (typeof value !== 'function') return `[${className(/** @type {object} */ (value))}]`;
  const name = Object.getOwnPropertyDescriptor(value, 'name')?.value;
  return name && typeof name === 'string' ? `[Function: ${name}]` : '[Function (anonymous)]';
}

/**
 * @param {object} object
 * @param {PropertyKey} key
 */
function propertySummary(object, key) {
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  if (descriptor === undefined) return '<empty>';
  return Object.hasOwn(descriptor, 'value') ? summary(descriptor.value) : '[Getter]';
}

/** @param {unknown} value */
function describe(value) {
  if (typeof value !== 'object' || value === null || isProxy(value)) return summary(value);
  const isArray = Array.isArray(value);
  const keys = isArray
    ? Array.from({ length: Math.min(value.length, MAX_ITEMS + 1) }, (_, index) => index)
    : namedKeys(value, false);
  if (keys.length === 0) return isArray ? '[]' : summary(value);
  const items = keys.slice(0, MAX_ITEMS).map((key) => {
    return `${isArray ? '' : `${String(key)}: `}${propertySummary(value, key)}`;
  });
  if (keys.length > MAX_ITEMS) items.push('...');
  if (isArray) return `[ ${items.join(', ')} ]`;
  return `${className(value) === 'Object' ? '' : `${className(value)} `}{ ${items.join(', ')} }`;
}

/**
 * @param {unknown} value
 * @param {number} width
 */
function preview(value, width) {
  const text = describe(value).replace(/\p{Cc}/gu, '?');
  if (textWidth(text) <= width) return text;
  const chars = [...text].slice(0, width);
  while (chars.length > 0 && textWidth(chars.join('')) > width - 3) chars.pop();
  return `${chars.join('')}...`;
}

module.exports = { preview };
