'use strict';

const fs = require('node:fs');
const { describe } = require('node:test');
const { promisify } = require('node:util');

const STYLES = {
  sync: (name) => async (...args) => fs[`${name}Sync`](...args),
  callback: (name) => async (...args) => promisify(fs[name])(...args),
  promise: (name) => fs.promises[name],
};

// Declares the tests once for each style. Every function of `io` returns a promise.
function inEachStyle(declare) {
  for (const [style, adapt] of Object.entries(STYLES)) {
    describe(style, () => declare(new Proxy({}, { get: (_, name) => adapt(name) })));
  }
}

const text = (file) => fs.readFileSync(file, 'utf8');

module.exports = { inEachStyle, text };
