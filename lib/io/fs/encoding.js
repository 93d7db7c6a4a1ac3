'use strict';

// File names in the encoding that the caller asked for.

const { Buffer } = require('../../core/buffer/buffer.js');

/** @param {unknown} encoding */
function isUtf8(encoding) {
  return !encoding || encoding === 'utf8' || encoding === 'utf-8';
}

/**
 * @param {string} name From the binding, which was asked for raw names unless isUtf8(encoding).
 * @param {string} [encoding]
 * @returns {FsBinding.Path}
 */
function decodeName(name, encoding) {
  if (isUtf8(encoding)) return name;
  const bytes = Buffer.from(name, 'latin1');
  return encoding === 'buffer' ? bytes : bytes.toString(encoding);
}

/**
 * A path with one character for each byte, so that string functions cannot damage it.
 * @param {FsBinding.Path} path
 * @returns {string}
 */
function rawName(path) {
  return Buffer.from(path).toString('latin1');
}

/**
 * Joins without normalising, and keeps bytes that are not UTF-8.
 * @param {FsBinding.Path} directory
 * @param {FsBinding.Path} name
 * @returns {FsBinding.Path}
 */
function childPath(directory, name) {
  if (typeof directory === 'string' && typeof name === 'string') return `${directory}/${name}`;
  return decodeName(`${rawName(directory)}/${rawName(name)}`, 'buffer');
}

module.exports = { childPath, decodeName, isUtf8, rawName };
