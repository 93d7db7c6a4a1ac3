'use strict';

// Resolving links costs a system call for each part of a path, and modules share their folders.

const { realPath } = require('../../io/fs/loader-files.js');

const native = binding('fs');

/** @type {Map<string, string>} */
const folders = new Map();

/** @param {string} path the absolute path of a file that exists */
function realFilePath(path) {
  const slash = path.lastIndexOf('/');
  const isLink = typeof native.readlink(path, false) === 'string';
  if (isLink) return realPath(path);
  const folder = path.slice(0, slash + 1);
  let real = folders.get(folder);
  if (real === undefined) folders.set(folder, real = realPath(folder).replace(/\/?$/, '/'));
  return real + path.slice(slash + 1);
}

module.exports = { realFilePath };
