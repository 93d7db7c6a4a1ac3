'use strict';

// What this build is and what it can do.

const { defineLazy, defineLazyExports } = require('../../base/lazy.js');
const { option } = require('../../base/options.js');

/** A set that nothing can change: it answers from another, which no script can reach. */
class FlagSet extends Set {
  #flags;

  /** @param {string[]} flags */
  constructor(flags) {
    super();
    this.#flags = new Set(flags);
    Object.freeze(this);
  }

  /** @param {unknown} flag It may have underscores for dashes, no leading dashes, or a value. */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    if (name.startsWith('-')) return this.#flags.has(name.replace(/=.*/s, ''));
    return this.#flags.has(`--${name}`) || this.#flags.has(`-${name}`);
  }

  get size() { return this.#flags.size; }
  keys() { return this.#flags.keys(); }
  values() { return this.#flags.values(); }
  entries() { return this.#flags.entries(); }
  [Symbol.iterator]() { return this.#flags.values(); }

  /** @param {Function} callback @param {unknown} [receiver] */
  forEach(callback, receiver) {
    for (const flag of this.#flags) callback.call(receiver, flag, flag, this);
  }

  add() { return this; }
  delete() { return false; }
  clear() {}
}

const ENGINE_FLAGS = [
  '--disallow-code-generation-from-strings', '--expose-gc', '--jitless', '--max-old-space-size',
  '--max-semi-space-size', '--perf-basic-prof', '--perf-prof', '--stack-trace-limit',
];

const native = binding('process');
const versions = {};
for (const [name, value] of native.versions()) {
  Object.defineProperty(versions, name, { value, enumerable: true, configurable: true });
}
defineLazy(versions, 'cldr', native.cldrVersion);
defineLazy(versions, 'tz', native.timeZonesVersion);
defineLazyExports(versions, [[() => require('vendor:versions'), ['acorn', 'amaro', 'undici']]]);

module.exports = {
  versions,
  release: { name: 'node' },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({
      host_arch: 'x64', node_use_amaro: true, target_arch: 'x64', v8_enable_i18n_support: 1,
    }),
  }),
  features: {
    inspector: true,
    debug: false,
    uv: true,
    ipv6: true,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: true,
    tls: true,
    openssl_is_boringssl: false,
    cached_builtins: true,
    require_module: !option('--no-require-module'),
    dtls: false,
    quic: false,
    typescript: !option('--no-strip-types') && 'strip',
  },
  allowedNodeEnvironmentFlags:
    new FlagSet([...binding('commandLine').environmentFlags(), ...ENGINE_FLAGS]),
};
