'use strict';

const { builtinModules } = require('../../loader/modules/builtins.js');
const { Recoverable } = require('./errors.js');
const { REPLServer, deprecateIfAsked, writer } = require('./server.js');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT } = require('./session.js');
const { isValidSyntax } = require('./syntax.js');

/** @param {...unknown} args */
function start(...args) {
  return new REPLServer(...args);
}

module.exports = {
  start,
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  isValidSyntax,
};

let names = builtinModules.filter((name) => !/^(_|node:)/.test(name));

for (const [name, code] of [['builtinModules', 'DEP0191'], ['_builtinLibs', 'DEP0142']]) {
  const message = `repl.${name} is deprecated. Check module.builtinModules instead`;
  Object.defineProperty(module.exports, name, {
    configurable: true,
    get: deprecateIfAsked(() => names, message, code),
    set: deprecateIfAsked((/** @type {string[]} */ value) => (names = value), message, code),
  });
}
