'use strict';

// What this build is and what it can do.

const { option } = require('../options.js');

/** Node accepts a flag here with underscores for dashes, with no leading dashes, or with a value. */
class FlagSet extends Set {
  /** @param {string[]} flags */
  constructor(flags) {
    super();
    for (const flag of flags) super.add(flag);
    Object.freeze(this);
  }

  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    if (name.startsWith('-')) return super.has(name.replace(/=.*/s, ''));
    return super.has(`--${name}`) || super.has(`-${name}`);
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

const ENGINE_FLAGS = [
  '--disallow-code-generation-from-strings', '--expose-gc', '--jitless', '--max-old-space-size',
  '--max-semi-space-size', '--perf-basic-prof', '--perf-prof', '--stack-trace-limit',
];

const versions = {};
for (const [name, value] of binding('process').versions()) {
  Object.defineProperty(versions, name, { value, enumerable: true, configurable: true });
}

module.exports = {
  versions,
  release: { name: 'node' },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({ host_arch: 'x64', target_arch: 'x64', v8_enable_i18n_support: 1 }),
  }),
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: true,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: false,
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
