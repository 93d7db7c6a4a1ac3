'use strict';

// ES modules that stand for something else: a built-in, a CommonJS file, JSON or WebAssembly.

/* global WebAssembly */

const { isUnloaded } = require('../../../base/lazy.js');
const { readText } = require('../../../io/fs/loader-files.js');
const { dirname, extname } = require('../../../base/path/posix.js');
const { loadBuiltin } = require('../builtins.js');
const { Module, loadFile, parseJson, prefetched } = require('../cjs.js');
const { sourceUnit } = require('../compile.js');
const { toPathOrHref } = require('../href.js');
const { settings } = require('../settings.js');
const { ModuleRecord } = require('./record.js');

/** @typedef {import('../cjs.js').Prefetched} Prefetched */

const { apply } = Reflect;
// For the steps after a module has run, when it may have replaced any built-in method.
const { delete: mapDelete } = Map.prototype;

const WASM_OPTIONS = {
  builtins: ['js-string'],
  importedStringConstants: 'wasm:js/string-constants',
};

/** A built-in's exports. A lazy one or a getter is read only once some importer may use it. */
class BuiltinFacade {
  #exports;
  /** @type {string[]} */
  #names;
  /** @type {Set<string>} */
  #unread;

  /** @param {string} url */
  constructor(url) {
    const exports = loadBuiltin(url);
    this.#exports = exports;
    this.#names = Object.keys(exports).filter((name) => name !== 'default');
    this.#unread = new Set(this.#names.filter((name) => {
      return isUnloaded(exports, name) ||
        Object.getOwnPropertyDescriptor(exports, name)?.get !== undefined;
    }));
    this.record = ModuleRecord.synthetic(url, [...this.#names, 'default'], (record) => {
      record.setExport('default', exports);
    });
    this.record.instantiate();
    this.sync();
  }

  /** @param {(name: string) => boolean} mayUse */
  provide(mayUse) {
    for (const name of this.#unread) {
      if (!mayUse(name)) continue;
      this.record.setExport(name, this.#exports[name]);
      this.#unread.delete(name);
    }
  }

  /** Copies the current properties of the CommonJS exports to the named exports. */
  sync() {
    for (const name of this.#names) {
      if (!this.#unread.has(name)) this.record.setExport(name, this.#exports[name]);
    }
  }
}

/** @type {Map<string, BuiltinFacade>} */
const builtinFacades = new Map();

/** @param {string} url */
function builtinFacade(url) {
  let facade = builtinFacades.get(url);
  if (!facade) builtinFacades.set(url, facade = new BuiltinFacade(url));
  return facade;
}

/**
 * Adds the names that a CommonJS file visibly exports, following its re-exports.
 * @param {string} filename
 * @param {string} source
 * @param {Set<string>} names
 * @param {Set<string>} visited
 */
function collectExportNames(filename, source, names, visited) {
  visited.add(filename);
  let found;
  try {
    found = require('vendor:cjs-module-lexer').parse(source);
  } catch {
    // The engine reports the syntax error better, when the file runs.
    return;
  }
  for (const name of found.exports) names.add(name);
  if (found.reexports.length === 0) return;

  const parent = new Module(filename);
  parent.filename = filename;
  parent.paths = Module._nodeModulePaths(dirname(filename));
  for (const request of found.reexports) {
    let target;
    try {
      target = Module._resolveFilename(request, parent);
    } catch {
      // The scan cannot tell whether this require() is ever reached.
      continue;
    }
    if (target[0] !== '/' || visited.has(target)) continue;
    if (!['.json', '.node'].includes(extname(target))) {
      collectExportNames(target, readText(target), names, visited);
    }
  }
}

/**
 * @param {string} filename
 * @param {Prefetched} known
 * @param {boolean} isMain
 */
function runCommonJs(filename, known, isMain) {
  /** @type {null | undefined} */
  const parent = isMain ? null : undefined;
  // Hooks have had their say on this file already.
  if (settings.hooks || filename[0] !== '/') return loadFile(filename, parent, isMain, known);
  prefetched.set(filename, known);
  try {
    return Module._load(filename, parent, isMain);
  } finally {
    apply(mapDelete, prefetched, [filename]);
  }
}

/**
 * @param {object} exports
 * @param {string} name
 */
function readOwnExport(exports, name) {
  try {
    return Object.hasOwn(exports, name) ? Reflect.get(exports, name) : undefined;
  } catch {
    // A getter that throws must not fail the importers that never asked for it.
    return undefined;
  }
}

/**
 * @param {string} url
 * @param {Prefetched} known
 * @param {{ isMain: boolean, defaultOnly: boolean }} use
 */
function commonJsFacade(url, known, { isMain, defaultOnly }) {
  const filename = toPathOrHref(url);
  /** @type {Set<string>} */
  const names = new Set(['default', 'module.exports']);
  if (!defaultOnly) collectExportNames(filename, known.source, names, new Set());
  const list = [...names];
  return ModuleRecord.synthetic(url, list, (record) => {
    const exports = known.isRouted
      ? require('../async-hooks/routed-require.js').runRouted(url, known.source, isMain)
      : runCommonJs(filename, known, isMain);
    for (let index = 0; index < list.length; index++) {
      const name = list[index];
      const isWhole = name === 'default' || name === 'module.exports';
      record.setExport(name, isWhole ? exports : readOwnExport(exports, name));
    }
  });
}

/**
 * @param {string} url
 * @param {unknown} value the default export, and the only one
 */
function valueFacade(url, value) {
  return ModuleRecord.synthetic(url, ['default'], (record) => record.setExport('default', value));
}

/**
 * JSON shares its value with require(), unless a query or fragment makes it another module.
 * @param {string} url
 * @param {string} text
 */
function jsonFacade(url, text) {
  const name = toPathOrHref(url);
  const value = name[0] === '/' && !/[?#]/.test(url)
    ? loadFile(name, undefined, false, { source: text, format: 'json' })
    : parseJson(text, name);
  return valueFacade(url, value);
}

/**
 * @param {WebAssembly.Module} compiled
 * @param {string} url
 */
function rejectReservedNames(compiled, url) {
  /** @param {string} role @param {string} name @param {RegExp} reserved */
  function check(role, name, reserved) {
    if (!reserved.test(name)) return;
    throw new WebAssembly.LinkError(`Invalid Wasm ${role} "${name}" in ${url}`);
  }
  for (const { module: specifier, name } of WebAssembly.Module.imports(compiled)) {
    check('import', specifier, /^wasm-js:/);
    check('import name', name, /^wasm(-js)?:/);
  }
  for (const { name } of WebAssembly.Module.exports(compiled)) {
    check('export name', name, /^wasm(-js)?:/);
  }
}

/**
 * WebAssembly imports other modules, so its facade is source text that imports them for it.
 * @param {string} url
 * @param {ArrayBuffer | ArrayBufferView} bytes
 */
function wasmFacade(url, bytes) {
  const compiled = new WebAssembly.Module(bytes, WASM_OPTIONS);
  rejectReservedNames(compiled, url);
  const specifiers = [...new Set(WebAssembly.Module.imports(compiled).map((item) => item.module))];
  const quote = JSON.stringify;
  const source = [
    ...specifiers.map((specifier, i) => `import * as from${i} from ${quote(specifier)};`),
    `const values = import.meta.instantiate([${specifiers.map((_, i) => `from${i}`)}]);`,
    ...WebAssembly.Module.exports(compiled).map(({ name, kind }, i) => {
      const value = `values[${quote(name)}]${kind === 'global' ? '.value' : ''}`;
      return `const export${i} = ${value}; export { export${i} as ${quote(name)} };`;
    }),
  ].join('\n');

  const record = ModuleRecord.fromSource(sourceUnit(source, url), (meta) => {
    meta.instantiate = (/** @type {object[]} */ namespaces) => {
      const imports = Object.fromEntries(specifiers.map((name, i) => [name, namespaces[i]]));
      return new WebAssembly.Instance(compiled, imports).exports;
    };
  });
  record.sourceObject = compiled;
  return record;
}

module.exports = {
  builtinFacade, builtinFacades, commonJsFacade, jsonFacade, valueFacade, wasmFacade,
};
