'use strict';

const { builtinModules } = require('../internal/modules/builtins.js');
const { Recoverable } = require('../internal/repl/errors.js');
const { REPLServer, deprecateIfAsked, writer } = require('../internal/repl/server.js');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT } = require('../internal/repl/session.js');
const { isValidSyntax } = require('../internal/repl/syntax.js');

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
