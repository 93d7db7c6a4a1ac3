'use strict';

// Loads and runs CommonJS modules. Every step goes through a property of Module, because
// transpilers, mocks and tracers replace them. Nothing here catches a module's exception.

const { invalidArgValue } = require('../../base/errors.js');
const { readText } = require('../../io/fs/loader-files.js');
const { defineLazyExports } = require('../../base/lazy.js');
const { option } = require('../../base/options.js');
const { basename, dirname } = require('../../base/path/posix.js');
const { validateString } = require('../../base/validate.js');
const { builtinModules, handedOut, isBuiltin, loadBuiltin } = require('./builtins.js');
const resolver = require('./cjs-resolve.js');
const { compileCommonJs, plainSource, sourceUnit } = require('./compile.js');
const { Module, adopt, defineOwn, parents } = require('./module.js');
const { declaredFormat, findScope, stripBom } = require('./package-json.js');
const { settings } = require('./settings.js');

/** @typedef {import('./module.js').CommonJsModule} CommonJsModule */

/**
 * What is already known about a file that is about to be loaded.
 * @typedef {object} Prefetched
 * @property {string} source
 * @property {string} [format]
 * @property {Function} [body] the source, compiled
 * @property {boolean} [isRouted] whether its require() goes through module.register()'s hooks
 */

const { apply } = Reflect;
const { parse } = JSON;
// For the steps after a module has run, when it may have replaced any built-in method.
const { delete: mapDelete } = Map.prototype;
const { has: weakSetHas } = WeakSet.prototype;
const { indexOf, splice } = Array.prototype;

const WRAPPER_START = '(function (exports, require, module, __filename, __dirname) { ';
const WRAPPER_END = '\n});';

/** @type {Map<string, Prefetched>} */
const prefetched = new Map();

/** @type {Map<string, string>} A directory and a request made there, to the file it gave. */
const resolutions = new Map();

/** @type {WeakSet<CommonJsModule>} Modules that were required again while still running. */
const inCycle = new WeakSet();

/** @type {WeakSet<CommonJsModule>} Those that stand for an ES module, and so allow no cycle. */
const esModules = new WeakSet();

let isPreloading = false;
let { stat } = resolver;

/**
 * Reads through node:fs once the program has it, as tools patch readFileSync to alter modules.
 * @param {string} filename
 * @returns {string}
 */
function readSource(filename) {
  const fs = handedOut.get('fs');
  return fs ? fs.readFileSync(filename, 'utf8') : readText(filename);
}

/**
 * @param {CommonJsModule} cached
 * @param {CommonJsModule | null | undefined} parent
 */
function reuse(cached, parent) {
  adopt(parent, cached);
  if (cached.loaded === false && !inCycle.has(cached)) {
    if (esModules.has(cached)) {
      const { cycleError } = require('./esm/require.js');
      throw cycleError(`require() ES Module ${cached.filename}`, parents.get(cached)?.filename);
    }
    inCycle.add(cached);
    require('./cycles.js').watchUnfinished(cached.exports);
  }
  return cached.exports;
}

/**
 * Loads a module whose file is known, unless it is in the cache.
 * @param {string} filename
 * @param {CommonJsModule | null | undefined} parent
 * @param {boolean} [isMain]
 * @param {Prefetched} [known]
 */
function loadFile(filename, parent, isMain, known) {
  const cached = Module._cache[filename];
  if (cached !== undefined) return reuse(cached, parent);

  const loading = new Module(filename, parent);
  if (isMain) {
    loading.id = '.';
    process.mainModule = loading;
  }
  Module._cache[filename] = loading;
  if (known) prefetched.set(filename, known);
  let failed = true;
  try {
    loading.load(filename);
    failed = false;
  } finally {
    apply(mapDelete, prefetched, [filename]);
    if (apply(weakSetHas, inCycle, [loading])) require('./cycles.js').unwatch(loading.exports);
    if (failed) {
      delete Module._cache[filename];
      const index = parent?.children ? apply(indexOf, parent.children, [loading]) : -1;
      if (index !== -1) apply(splice, parent?.children, [index, 1]);
    }
  }
  return loading.exports;
}

/**
 * @param {string} request
 * @param {CommonJsModule | null} [parent]
 * @param {boolean} [isMain]
 */
function load(request, parent, isMain) {
  const mocked = settings.mocks?.mockedRequire(request, parent);
  if (mocked) return mocked.value;
  if (settings.hooks) return settings.hooks.requireWithHooks(request, parent, isMain);
  if (request.startsWith('node:')) return loadBuiltin(request);

  const key = parent ? `${parent.path}\0${request}` : '';
  const earlier = resolutions.get(key);
  if (earlier !== undefined && Module._cache[earlier] !== undefined) {
    return reuse(Module._cache[earlier], parent);
  }
  const filename = Module._resolveFilename(request, parent, isMain);
  if (isBuiltin(filename) && Module._cache[filename] === undefined) return loadBuiltin(filename);
  if (parent) resolutions.set(key, filename);
  return loadFile(filename, parent, isMain);
}

/**
 * The longest ending of a file name that has a handler, such as '.test.js' before '.js'.
 * @param {string} filename
 */
function handledExtension(filename) {
  const name = basename(filename);
  for (let dot = name.indexOf('.', 1); dot !== -1; dot = name.indexOf('.', dot + 1)) {
    if (Module._extensions[name.slice(dot)]) return name.slice(dot);
  }
  return prefetched.get(filename)?.format === 'json' ? '.json' : '.js';
}

/** @param {CommonJsModule} owner */
function makeRequire(owner) {
  // The name shows in stack traces; the method form keeps it from hiding this file's require.
  const made = {
    /** @param {string} id */
    require(id) {
      return owner.require(id);
    },
  }.require;

  /**
   * @param {string} request
   * @param {CommonJs.ResolveOptions} [options]
   */
  function resolve(request, options) {
    validateString(request, 'request');
    if (settings.hooks) return settings.hooks.resolveRequired(request, owner, false, options).id;
    return Module._resolveFilename(request, owner, false, options);
  }

  resolve.paths = function paths(/** @type {string} */ request) {
    validateString(request, 'request');
    return Module._resolveLookupPaths(request, owner);
  };

  defineOwn(made, 'resolve', resolve);
  defineOwn(made, 'main', process.mainModule);
  defineOwn(made, 'extensions', Module._extensions);
  defineOwn(made, 'cache', Module._cache);
  return made;
}

/** @param {string} source */
function wrap(source) {
  return Module.wrapper[0] + source + Module.wrapper[1];
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {string | undefined} format
 * @returns {Function | undefined} undefined for an ES module
 */
function moduleBody(source, filename, format) {
  if (format === 'module') return undefined;
  const wrapped = compileRewrapped(source, filename);
  if (wrapped) return binding('compiler').runScript(wrapped, undefined);
  const known = prefetched.get(filename);
  if (known?.body && known.source === source) return known.body;
  return compileCommonJs(source, filename, format === undefined);
}

/**
 * Gives nothing unless the program has changed how modules are wrapped.
 * @param {string} source
 * @param {string} filename
 */
function compileRewrapped(source, filename) {
  const { wrapper } = Module;
  if (Module.wrap === wrap && wrapper[0] === WRAPPER_START && wrapper[1] === WRAPPER_END) {
    return undefined;
  }
  const wrapped = Module.wrap(source.replace(/^#!/, '//'));
  return binding('compiler').compileScript(sourceUnit(wrapped, filename));
}

/**
 * @this {CommonJsModule}
 * @param {string} content
 * @param {string} filename
 * @param {string} [contentFormat]
 */
function compile(content, filename, contentFormat) {
  validateString(content, 'content');
  const name = `${filename}`;
  if (contentFormat === 'module-typescript' && !settings.requireModule) {
    throw require('./esm/require.js').requireDisabled(name, parents.get(this)?.filename);
  }
  const { source, format } = plainSource(stripBom(content), name, contentFormat);
  const body = moduleBody(source, name, format);
  if (body) {
    const { exports } = this;
    const args = [exports, makeRequire(this), this, filename, dirname(name)];
    if (this === process.mainModule) settings.beforeEntry?.();
    return apply(body, exports, args);
  }
  if (this === process.mainModule && !this.loaded) {
    process.mainModule = undefined;
    delete Module._cache[name];
    require('./esm/main.js').runMainModule(name);
  } else {
    esModules.add(this);
    this.exports = require('./esm/require.js').requireModule(name, source, parents.get(this));
  }
  return undefined;
}

/** @type {CommonJs.ModuleConstructor['_extensions']} */
const extensions = Object.assign(Object.create(null), {
  '.js'(/** @type {CommonJsModule} */ target, /** @type {string} */ filename) {
    const known = prefetched.get(filename);
    const format = known?.format ?? declaredFormat(filename);
    target._compile(known?.source ?? readSource(filename), filename, format);
  },

  '.json'(/** @type {CommonJsModule} */ target, /** @type {string} */ filename) {
    target.exports = parseJson(prefetched.get(filename)?.source ?? readSource(filename), filename);
  },

  '.node'(/** @type {CommonJsModule} */ target, /** @type {string} */ filename) {
    process.dlopen(target, filename);
  },
});

/**
 * @param {string} text
 * @param {string} name of the file or URL, for the error message
 */
function parseJson(text, name) {
  try {
    return parse(stripBom(text));
  } catch (error) {
    const invalid = /** @type {Error} */ (error);
    const { message, stack } = invalid;
    invalid.message = `${name}: ${message}`;
    if (typeof stack === 'string') invalid.stack = stack.replace(message, () => invalid.message);
    throw invalid;
  }
}

/**
 * Whether the entry file is for the ES module loader before its syntax has been seen.
 * @param {string | false} filename
 */
function startsAsModule(filename) {
  if (option('--import') || option('--loader') || option('--entry-url')) return true;
  if (!filename) return false;
  if (filename.endsWith('.wasm')) return true;
  const format = declaredFormat(filename) ?? findScope(dirname(filename))?.type;
  return format?.startsWith('module') === true;
}

/** @param {string} [main] */
function runMain(main = process.argv[1]) {
  const filename = main[0] === '/' && Module._findPath(main, null, true);
  if (startsAsModule(filename)) require('./esm/main.js').runMainModule(filename || main);
  else Module._load(main, null, true);
}

/** @param {string[]} requests */
function preloadModules(requests) {
  if (!Array.isArray(requests) || requests.length === 0) return;
  const parent = new Module('internal/preload', null);
  parent.path = require('./href.js').workingDirectory();
  parent.paths = Module._nodeModulePaths(parent.path);
  isPreloading = true;
  try {
    for (const request of requests) parent.require(request);
  } finally {
    isPreloading = false;
  }
}

Object.defineProperty(Module.prototype, 'isPreloading', { get: () => isPreloading });

/** @param {string} filename */
Module.prototype.load = function (filename) {
  settings.onLoading?.(filename);
  this.filename = filename;
  this.paths = Module._nodeModulePaths(dirname(filename));
  Module._extensions[handledExtension(filename)](this, filename);
  this.loaded = true;
};

/** @param {string} id */
Module.prototype.require = function (id) {
  validateString(id, 'id');
  if (id === '') throw invalidArgValue('id', id, 'must be a non-empty string');
  const channel = settings.requireChannel;
  if (!channel?.hasSubscribers) return Module._load(id, this, false);
  const context = { parentFilename: this.filename, id };
  return channel.traceSync(Module._load, context, Module, id, this, false);
};

Module.prototype._compile = compile;

Object.defineProperties(Module, {
  _stat: {
    get: () => stat,
    set(replacement) {
      require('../../base/warn-once.js').warnExperimental('Module._stat');
      stat = replacement;
    },
    configurable: true,
  },
  wrap: { value: wrap, writable: true, configurable: true },
  wrapper: { value: [WRAPPER_START, WRAPPER_END], writable: true, configurable: true },
});

Object.assign(Module, {
  _cache: Object.create(null),
  _pathCache: Object.create(null),
  _extensions: extensions,
  _findPath: resolver.findPath,
  _nodeModulePaths: resolver.nodeModulePaths,
  _resolveLookupPaths: resolver.resolveLookupPaths,
  _resolveFilename: resolver.resolveFilename,
  _initPaths: resolver.initPaths,
  _load: load,
  _preloadModules: preloadModules,
  globalPaths: [],
  builtinModules,
  isBuiltin,
  runMain,
  Module,
});

/**
 * The rest of node:module. It is put here because `module.constructor` reaches it too.
 * @type {[() => Record<string, unknown>, string[]][]}
 */
const LAZY_API = [
  [() => require('./api.js'), ['createRequire', 'findPackageJSON', 'syncBuiltinESMExports']],
  [() => require('./typescript.js'), ['stripTypeScriptTypes']],
  [() => require('./async-hooks/client.js'), ['register']],
  [() => require('./hooks.js'), ['registerHooks']],
  [
    () => require('./compile-cache.js'),
    ['constants', 'enableCompileCache', 'flushCompileCache', 'getCompileCacheDir'],
  ],
  [
    () => require('./source-maps.js'),
    ['SourceMap', 'findSourceMap', 'getSourceMapsSupport', 'setSourceMapsSupport'],
  ],
];
defineLazyExports(Module, LAZY_API);

module.exports = {
  Module, compileRewrapped, loadFile, makeRequire, parseJson, prefetched, readSource,
};
