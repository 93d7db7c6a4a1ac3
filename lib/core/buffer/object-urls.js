'use strict';

const { invalidArgType } = require('../../base/errors.js');
const { URL } = require('../url/whatwg.js');
const { Blob, isBlob } = require('./blob.js');

/** @type {Map<string, Blob>} */
const registered = new Map();

/** @param {unknown} url */
function keyOf(url) {
  const parsed = URL.parse(`${url}`);
  return parsed?.protocol === 'blob:' ? parsed.pathname : '';
}

/** @param {unknown} blob */
function createObjectURL(blob) {
  if (!isBlob(blob)) throw invalidArgType('obj', 'Blob', blob);
  const key = `nodedata:${require('../../io/crypto/random.js').randomUUID()}`;
  registered.set(key, blob);
  return `blob:${key}`;
}

/** @param {unknown} url */
function revokeObjectURL(url) {
  registered.delete(keyOf(url));
}

/** @param {unknown} url */
function resolveObjectURL(url) {
  const blob = registered.get(keyOf(url));
  return blob && new Blob([blob], { type: blob.type });
}

module.exports = { createObjectURL, resolveObjectURL, revokeObjectURL };
