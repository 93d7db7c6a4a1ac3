'use strict';

const native = binding('os');

/**
 * @param {[string, number][]} entries
 * @returns {Record<string, number>}
 */
function table(entries) {
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

const { UV_UDP_REUSEADDR, ...priorities } = table(native.libuvConstants());

const constants = {
  UV_UDP_REUSEADDR,
  dlopen: table(native.loaderFlags()),
  errno: table(native.errors()),
  signals: Object.freeze(table(native.signals())),
  priority: table(Object.entries(priorities).map(([name, n]) => [name.slice('UV_'.length), n])),
};
Object.setPrototypeOf(constants, null);

module.exports = constants;
