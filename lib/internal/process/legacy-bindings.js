'use strict';

// The parts of the deprecated process.binding() that have a public equivalent.

const { unsupported } = require('../errors.js');

/** @type {Record<string, () => object>} */
const BINDINGS = {
  constants: () => ({
    os: require('../os/constants.js'),
    fs: require('../../node/fs.js').constants,
    zlib: require('../../node/zlib.js').constants,
  }),
  util: () => ({ ...require('../../node/util/types.js') }),
  uv() {
    const { getSystemErrorMap, getSystemErrorName } = require('../../node/util.js');
    const codes = [...getSystemErrorMap()].map(([code, [name]]) => [`UV_${name}`, code]);
    return {
      errname: getSystemErrorName, getErrorMap: getSystemErrorMap, ...Object.fromEntries(codes),
    };
  },
};

/** @param {string} name */
function legacyBinding(name) {
  if (!Object.hasOwn(BINDINGS, name)) throw unsupported(`process.binding('${name}')`);
  return BINDINGS[name]();
}

module.exports = { binding: legacyBinding };
