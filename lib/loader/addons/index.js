'use strict';

// process.dlopen: loads a native addon.

const { codedError, invalidArgType, unsupported } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { dlopen: { RTLD_LAZY } } = require('../../base/os-constants.js');
const { pathToFileURL } = require('../../core/url/file-url.js');
const { importsOf } = require('./imports.js');

const native = binding('addons');
native.attach(require('./services.js'));

// The V8 library has these, but they work only inside a running Node.
const NODE_SYMBOL = /^(_Z(T[VIS])?NK?4node\d|node_module_register$)/;

/** @param {string} message */
const failed = (message) => codedError(Error, 'ERR_DLOPEN_FAILED', message);

/** @param {string} filename */
function checkImports(filename) {
  let imports;
  try {
    imports = importsOf(filename);
  } catch (/** @type {any} */ error) {
    // The system's loader says best why a file cannot be read.
    if (error.syscall !== undefined) return;
    throw failed(`${filename}: ${error.message}`);
  }
  const symbol = imports.find((name) => NODE_SYMBOL.test(name));
  if (symbol === undefined) return;
  throw unsupported(
    `The addon ${filename}, which uses Node's C++ API (${symbol}) rather than Node-API,`);
}

/**
 * @param {{ exports: unknown }} target
 * @param {string} filename
 * @param {number} [flags]
 */
function dlopen(target, filename, flags = RTLD_LAZY) {
  if (option('--no-addons')) {
    throw codedError(Error, 'ERR_DLOPEN_DISABLED',
      'Cannot load native addon because loading addons is disabled.');
  }
  if (arguments.length < 2) {
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'process.dlopen needs at least 2 arguments');
  }
  if (!Number.isInteger(flags)) throw invalidArgType('flags', 'integer', flags);
  const { exports } = target;
  if (exports === undefined || exports === null) {
    throw invalidArgType('module.exports', 'Object', exports);
  }
  const path = `${filename}`;
  checkImports(path);
  const library = native.open(path, flags | 0);
  if (typeof library === 'string') throw failed(library);
  const result = native.start(library, pathToFileURL(path).href, Object(exports));
  if (result !== exports) target.exports = result;
}

module.exports = { dlopen };
