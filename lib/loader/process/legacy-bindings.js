'use strict';

// The parts of the deprecated process.binding() that packages still read.

const { publicModules } = require('../../base/builtins.js');
const { unsupported } = require('../../base/errors.js');
const { wantsPendingDeprecations } = require('../../base/options.js');
const { warnOnce } = require('../../base/warn-once.js');

/** Node has these too. They are its C++ classes, for which gyre has no equivalent. */
const LACKING = new Set([
  'cares_wrap', 'contextify', 'fs', 'fs_event_wrap', 'icu', 'inspector', 'js_stream', 'os',
  'pipe_wrap', 'process_wrap', 'stream_wrap', 'tcp_wrap', 'tls_wrap', 'tty_wrap', 'udp_wrap',
  'zlib',
]);

/** @type {Record<string, () => object>} */
const BINDINGS = {
  // For safer-buffer.
  buffer() {
    const { kMaxLength, kStringMaxLength } = require('../../core/buffer/index.js');
    return { kMaxLength, kStringMaxLength };
  },
  config: () => ({ bits: 64, hasIntl: true, hasNodeOptions: true, hasOpenSSL: true }),
  constants: () => ({
    os: require('../../base/os-constants.js'),
    fs: require('../../io/fs/index.js').constants,
    crypto: require('../../io/crypto/index.js').constants,
    zlib: require('../../io/zlib/index.js').constants,
  }),
  // Yarn 1 and tap list its keys. On Node, the values are the modules' source.
  natives: () => Object.defineProperties({}, Object.fromEntries(publicModules.map((name) => [name, {
    enumerable: true,
    get() { throw unsupported(`The source of the built-in module '${name}'`); },
  }]))),
  // nyc and tap wrap its `spawn`, to pass their settings on to every child.
  spawn_sync: () => require('../../io/child/sync.js').launcher,
  util: () => ({ ...require('../../base/types.js') }),
  uv() {
    const { getSystemErrorMap, getSystemErrorName } = require('../../core/util/index.js');
    const codes = [...getSystemErrorMap()].map(([code, [name]]) => [`UV_${name}`, code]);
    return {
      errname: getSystemErrorName, getErrorMap: getSystemErrorMap, ...Object.fromEntries(codes),
    };
  },
};

/** @type {Map<string, object>} */
const made = new Map();

/** @param {unknown} given */
function legacyBinding(given) {
  const name = String(given);
  if (wantsPendingDeprecations()) {
    warnOnce('process.binding() is deprecated. Please use public APIs instead.',
      'DeprecationWarning', 'DEP0111');
  }
  if (LACKING.has(name)) throw unsupported(`process.binding('${name}')`);
  if (!Object.hasOwn(BINDINGS, name)) throw new Error(`No such module: ${name}`);
  if (!made.has(name)) made.set(name, BINDINGS[name]());
  return made.get(name);
}

module.exports = { binding: legacyBinding };
