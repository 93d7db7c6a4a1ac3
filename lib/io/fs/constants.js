'use strict';

/** @type {Readonly<Record<string, number>>} */
const constants = Object.create(null);
for (const [name, value] of binding('fs').constants()) {
  Object.defineProperty(constants, name, { value, enumerable: true });
}

module.exports = { constants };
