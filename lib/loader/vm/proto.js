'use strict';

const { codedError } = require('../../base/errors.js');
const { option } = require('../../base/options.js');

function refuse() {
  throw codedError(Error, 'ERR_PROTO_ACCESS',
    'The `Object.prototype.__proto__` accessor has been disabled');
}

/**
 * Does as --disable-proto says.
 * @param {any} realm The global object of a new context.
 */
function disableProto(realm) {
  // A sandbox may hide the realm's own Object.
  const compiler = binding('compiler');
  const unit = require('../modules/compile.js').sourceUnit('({})', '');
  const prototype = Object.getPrototypeOf(compiler.runScript(compiler.compileScript(unit), realm));
  if (option('--disable-proto') === 'delete') Reflect.deleteProperty(prototype, '__proto__');
  else Reflect.defineProperty(prototype, '__proto__', { get: refuse, set: refuse });
}

module.exports = { disableProto };
