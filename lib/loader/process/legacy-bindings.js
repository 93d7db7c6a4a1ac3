'use strict';

// The parts of the deprecated process.binding() that have a public equivalent.

const { unsupported } = require('../../base/errors.js');

/** @type {Record<string, () => object>} */
const BINDINGS = {
  constants: () => ({
    os: require('../../base/os-constants.js'),
    fs: require('../../io/fs/index.js').constants,
    zlib: require('../../io/zlib/index.js').constants,
  }),
  util: () => ({ ...require('../../base/types.js') }),
  uv() {
    const { getSystemErrorMap, getSystemErrorName } = require('../../core/util/index.js');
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
