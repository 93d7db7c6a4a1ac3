'use strict';

// Loads the scripts embedded in the binary, each once. C++ runs this file first, with a bare
// object as `process`, the uncached loader of bindings as `binding`, and no `require`.

const { call } = Function.prototype;
const { apply } = Reflect;
/** @type {(text: string, start: number, end?: number) => string} */
const slice = call.bind(String.prototype.slice);
/** @type {(text: string, part: string) => number} */
const lastIndexOf = call.bind(String.prototype.lastIndexOf);
/** @type {(text: string, prefix: string) => boolean} */
const startsWith = call.bind(String.prototype.startsWith);

/** @typedef {{ exports: any, path?: string, isLoading?: boolean }} Script */

/** @type {Record<string, any>} */
const bindings = { __proto__: null };
/** @type {Record<string, Script>} */
const scripts = /** @type {any} */ ({ __proto__: null });

/** @type {typeof binding} */
const cachedBinding = (name) => bindings[name] ??= binding(name);
const image = cachedBinding('builtins');

const pinnedNames = image.pinnedGlobals();
const pinnedGlobals = pinnedNames.map((name) => Reflect.get(globalThis, name));
/** @type {(code: () => void) => void} */
let withoutPatches = (code) => code();
/** @type {(start: number, count: number, ...items: unknown[]) => unknown[]} */
const spliceIntoPinned = Array.prototype.toSpliced.bind(pinnedGlobals);

/** @param {string} path */
function parentOf(path) {
  const slash = lastIndexOf(path, '/');
  return slash === -1 ? '' : slice(path, 0, slash);
}

/**
 * Bare names come from the npm bundles, which ask for Node's modules.
 * @param {string} specifier
 * @param {string} from
 */
function resolve(specifier, from) {
  if (startsWith(specifier, 'vendor:')) return `vendor/${slice(specifier, 'vendor:'.length)}.js`;
  if (startsWith(specifier, 'node:')) return `node/${slice(specifier, 'node:'.length)}.js`;
  if (!startsWith(specifier, '.')) return `node/${specifier}.js`;
  let folder = parentOf(from);
  let rest = startsWith(specifier, './') ? slice(specifier, 2) : specifier;
  for (; startsWith(rest, '../'); rest = slice(rest, 3)) folder = parentOf(folder);
  return folder === '' ? rest : `${folder}/${rest}`;
}

/** @param {string} path Relative to lib/. */
function load(path) {
  if (path in scripts) return scripts[path];
  const body = image.compile(path);
  /** @type {Record<string, Script>} */
  const required = /** @type {any} */ ({ __proto__: null });
  /** @param {string} specifier */
  const require = (specifier) => (required[specifier] ??= load(resolve(specifier, path))).exports;
  /** @type {Script} */
  const script = scripts[path] = { exports: {}, path, isLoading: true };
  try {
    withoutPatches(() => apply(body, undefined,
      spliceIntoPinned(0, 0, script.exports, require, script, process, cachedBinding)));
  } catch (error) {
    // A stack overflow can strike any first use, and must not spoil the next.
    delete scripts[path];
    throw error;
  }
  script.isLoading = false;
  return script;
}

const pristine = load('base/pristine.js').exports;
withoutPatches = pristine.withoutPatches;
pinnedNames.forEach((name, i) => {
  pinnedGlobals[i] = pristine.standIns[name] ?? pinnedGlobals[i];
});

/** The names of the public modules, without `node:`. */
const publicModules = image.list('node/').map((file) => slice(file, 0, -'.js'.length)).sort();

/** @param {string} name One of `publicModules`. */
function loadPublic(name) {
  return load(`node/${name}.js`).exports;
}

/** @param {string} path A script's `module.path`. */
function loadScript(path) {
  return load(path).exports;
}

/** For after a script was stopped, which runs no `catch`: its first uses start again next time. */
function abandonLoads() {
  pristine.restorePatches();
  for (const path in scripts) {
    if (scripts[path].isLoading) delete scripts[path];
  }
}

module.exports = { abandonLoads, publicModules, loadPublic, loadScript };
scripts['base/builtins.js'] = module;
/** @type {any} */ (module).hooks = load('boot/main.js').exports;
