'use strict';

// The Module constructor and the family tree of modules. cjs.js gives it its methods.

const { wantsPendingDeprecations } = require('../../base/options.js');
const { dirname } = require('../../base/path/posix.js');
const { warnOnce } = require('../../base/warn-once.js');

/** @typedef {CommonJs.Module} CommonJsModule */

/** @type {WeakMap<object, CommonJsModule | null | undefined>} */
const parents = new WeakMap();

/**
 * @param {CommonJsModule | null | undefined} parent
 * @param {CommonJsModule} child
 */
function adopt(parent, child) {
  const children = parent?.children;
  if (children && !children.includes(child)) children.push(child);
}

/**
 * Assignment would run a setter that someone has put on Object.prototype.
 * @param {object} target
 * @param {string} name
 * @param {unknown} value
 */
function defineOwn(target, name, value) {
  const descriptor = { value, writable: true, enumerable: true, configurable: true };
  Object.defineProperty(target, name, descriptor);
}

/**
 * @this {CommonJsModule}
 * @param {string} [id]
 * @param {CommonJsModule | null} [parent]
 */
function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = dirname(id);
  defineOwn(this, 'exports', {});
  this.filename = null;
  this.loaded = false;
  this.children = [];
  parents.set(this, parent);
  parent?.children?.push(this);
}

function warnAboutParent() {
  if (!wantsPendingDeprecations()) return;
  warnOnce(
    'module.parent is deprecated due to accuracy issues. ' +
      'Please use require.main to find program entry point instead.',
    'DeprecationWarning',
    'DEP0144',
  );
}

Object.defineProperty(Module.prototype, 'parent', {
  get() {
    warnAboutParent();
    return parents.get(this);
  },
  set(parent) {
    warnAboutParent();
    parents.set(this, parent);
  },
});

/**
 * The file of a module, then of the one that first required it, and so on.
 * @param {CommonJsModule | null | undefined} innermost
 */
function requireStack(innermost) {
  /** @type {Set<CommonJsModule>} */
  const chain = new Set();
  for (let link = innermost; link && !chain.has(link); link = parents.get(link)) chain.add(link);
  return [...chain].map((link) => link.filename || link.id);
}

module.exports = {
  Module: /** @type {CommonJs.ModuleConstructor} */ (/** @type {unknown} */ (Module)),
  parents,
  adopt,
  defineOwn,
  requireStack,
};
