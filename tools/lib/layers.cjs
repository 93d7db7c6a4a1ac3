'use strict';

// dependency-cruiser's rules for lib/: a file imports only from its own layer and those below.

const LAYERS = ['base', 'prelude', 'core', 'io', 'protocols', 'loader', 'tools', 'node', 'boot'];

// The imports that point upward. Each is made inside a function, when its feature is first used.
const UPWARD = {
  // Error messages show the value that was received.
  'base/errors.js': 'core/inspect/inspect.js',
  // A blob's URL holds a random UUID.
  'core/buffer/object-urls.js': 'io/crypto/random.js',
  // util.getCallSites has a `sourceMap` option.
  'core/util/call-sites.js': 'loader/modules/source-maps.js',
  // Two CryptoKeys are equal if their key material is.
  'core/util/equality.js': 'io/crypto/material.js',
  // FileHandle.readLines returns a readline interface.
  'io/fs/file-handle.js': 'tools/readline/index.js',
};

const exactly = (path) => `^lib/${RegExp.escape(path)}$`;

function above(layer) {
  return `^lib/(${LAYERS.slice(LAYERS.indexOf(layer) + 1).join('|')})/`;
}

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule('outside-the-layers', { pathNot: `^lib/(${LAYERS.join('|')})/` }, {}),
    rule('missing-file', {}, { couldNotResolve: true, pathNot: '^vendor:' }),
    ...LAYERS.slice(0, -1).map((layer) => rule(`upward-from-${layer}`,
      { path: `^lib/${layer}/`, pathNot: Object.keys(UPWARD).map(exactly) },
      { path: above(layer) })),
    ...Object.entries(UPWARD).map(([from, to]) => rule('upward-beyond-its-exception',
      { path: exactly(from) },
      { path: above(from.split('/')[0]), pathNot: exactly(to) })),
  ],
  options: { exclude: '^lib/tools/trace/page/', detectJSDocImports: false },
};
