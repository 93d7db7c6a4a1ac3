'use strict';

// Packages import much that they never call, so a module that gyre lacks still has its exports.

const { unsupported } = require('./errors.js');

/**
 * An object with a function for each name. Each can be extended, and throws when it is called or
 * constructed.
 * @param {string} owner such as 'wasi'
 * @param {string[]} names
 * @returns {Record<string, () => never>}
 */
function unavailable(owner, names) {
  return Object.fromEntries(names.map((name) => {
    /** @returns {never} */
    function refuse() {
      throw unsupported(`${owner}.${name}`);
    }
    return [name, Object.defineProperty(refuse, 'name', { value: name })];
  }));
}

module.exports = { unavailable };
