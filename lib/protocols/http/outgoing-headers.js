'use strict';

// The members of OutgoingMessage that deal with headers and trailers.

const { invalidArgType } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');
const { headersSent, invalidChar } = require('./errors.js');
const { checkName, checkValue, findField, hasForbiddenChar } = require('./fields.js');
const { kUniqueHeaders } = require('./head.js');

/** @typedef {import('./fields.js').Field} Field */

/** The fields that have been set: a list of Field, or null. */
const kFields = Symbol('fields');

/** @type {Record<string, string>} */
const REMOVAL_MARKS = Object.assign(Object.create(null), {
  'connection': '_removedConnection',
  'content-length': '_removedContLen',
  'transfer-encoding': '_removedTE',
});

/** @type {(message: HttpOutgoing) => Field[]} */
const fieldsOf = (message) => message[kFields] ?? [];

/**
 * @param {HttpOutgoing} message
 * @param {string} name
 */
function lookUp(message, name) {
  validateString(name, 'name');
  return findField(message[kFields], name.toLowerCase());
}

/**
 * @param {HttpOutgoing} message
 * @param {string} name
 * @param {HttpHeaderValue} value
 */
function checkField(message, name, value) {
  const key = checkName(name);
  if (value === undefined || hasForbiddenChar(value)) {
    checkValue(name, value, message._isLenientHeaderValidation());
  }
  return key;
}

/** @type {Record<string, unknown> & ThisType<HttpOutgoing>} */
const headerMembers = {
  _isLenientHeaderValidation() {
    const settings = this.req?.socket?.server ?? this;
    return require('./reader.js').validationOf(settings) !== 'strict';
  },

  /**
   * @param {string} name
   * @param {HttpHeaderValue} value
   */
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    const key = checkField(this, name, value);
    const fields = this[kFields];
    const field = findField(fields, key);
    if (field) Object.assign(field, { name, value });
    else if (fields) fields.push({ key, name, value });
    else this[kFields] = [{ key, name, value }];
    return this;
  },

  /** @param {Map<string, HttpHeaderValue>} headers Or a Headers object. */
  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' ||
        typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  },

  /**
   * @param {string} name
   * @param {HttpHeaderValue} value
   */
  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    const field = findField(this[kFields], checkField(this, name, value));
    if (!field) return this.setHeader(name, value);
    field.value = [field.value, value].flat();
    return this;
  },

  /** @param {string} name */
  getHeader(name) { return lookUp(this, name)?.value; },

  /** @param {string} name */
  hasHeader(name) { return lookUp(this, name) !== undefined; },

  getHeaderNames() { return fieldsOf(this).map(({ key }) => key); },

  getRawHeaderNames() { return fieldsOf(this).map(({ name }) => name); },

  getHeaders() {
    const table = Object.create(null);
    for (const { key, value } of fieldsOf(this)) table[key] = value;
    return table;
  },

  _renderHeaders() {
    if (this._header) throw headersSent('render');
    return Object.fromEntries(fieldsOf(this).map(({ name, value }) => [name, value]));
  },

  /** @param {string} name */
  removeHeader(name) {
    const field = lookUp(this, name);
    if (this._header) throw headersSent('remove');
    const key = name.toLowerCase();
    // Removing an automatic header also keeps it from being added.
    if (key === 'date') this.sendDate = false;
    if (key in REMOVAL_MARKS) this[REMOVAL_MARKS[key]] = true;
    if (field) this[kFields] = fieldsOf(this).filter((other) => other !== field);
  },

  /** @param {HttpHeaderList} headers */
  addTrailers(headers) {
    const lines = [];
    for (const [name, given] of Array.isArray(headers) ? headers : Object.entries(headers)) {
      const key = checkName(name, 'Trailer name');
      const values = [given].flat().map(String);
      for (const value of this[kUniqueHeaders]?.has(key) ? [values.join('; ')] : values) {
        if (hasForbiddenChar(value, this._isLenientHeaderValidation())) {
          throw invalidChar('trailer content', name);
        }
        lines.push(`${name}: ${value}\r\n`);
      }
    }
    this._trailer = lines.join('');
  },
};

module.exports = { headerMembers, kFields };
