'use strict';

// Temporary directories that `using` removes.

const { resolve } = require('../../base/path/posix.js');
const { toOptions } = require('./arguments.js');
const { mkdtemp } = require('./directories.js');
const { decodeName, isUtf8, rawName } = require('./encoding.js');
const { rm } = require('./remove.js');
const { promiseForm, syncForm } = require('./styles.js');

const EVERYTHING = { recursive: true, force: true };

/**
 * The name to show, and a path that still leads there after the working directory changes.
 * @param {FsBinding.Path} made
 * @param {string} cwd
 * @param {string | undefined} encoding
 */
function locate(made, cwd, encoding) {
  return {
    path: isUtf8(encoding) ? `${made}` : decodeName(rawName(made), encoding),
    absolute: decodeName(resolve(rawName(cwd), rawName(made)), 'buffer'),
  };
}

/**
 * @param {unknown} prefix
 * @param {unknown} [options]
 */
function mkdtempDisposableSync(prefix, options) {
  const { encoding } = toOptions(options);
  const { path, absolute } = locate(syncForm(mkdtemp)(prefix, 'buffer'), process.cwd(), encoding);
  const remove = () => syncForm(rm)(absolute, EVERYTHING);
  return { path, remove, [Symbol.dispose]: remove };
}

/**
 * @param {unknown} prefix
 * @param {unknown} [options]
 */
async function mkdtempDisposable(prefix, options) {
  const { encoding } = toOptions(options);
  const cwd = process.cwd();
  const { path, absolute } = locate(await promiseForm(mkdtemp)(prefix, 'buffer'), cwd, encoding);
  const remove = () => promiseForm(rm)(absolute, EVERYTHING);
  return Object.assign(Object.create(null), { path, remove, [Symbol.asyncDispose]: remove });
}

module.exports = { mkdtempDisposable, mkdtempDisposableSync };
