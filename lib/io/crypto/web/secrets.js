'use strict';

const { Secret } = require('../material.js');
const { perform } = require('./errors.js');
const { leadingBits } = require('./registry.js');

/** @param {number} length In bits. */
function randomSecret(length) {
  return perform(() => {
    const bytes = new Uint8Array(Math.ceil(length / 8));
    return {
      start: (done) => binding('crypto').fillRandom(bytes, done),
      finish: () => new Secret(leadingBits(bytes, length)),
    };
  });
}

module.exports = { randomSecret };
