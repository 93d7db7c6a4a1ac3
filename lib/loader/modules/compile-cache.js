'use strict';

// module.enableCompileCache(): keeps V8's compiled code for each module on disk between runs. An
// entry is checked against its source and its own checksum when used, so a stale or damaged one
// only costs a compilation.

const fs = require('../../io/fs/index.js');
const { onShutdown } = require('../../prelude/exit.js');
const { invalidArgType } = require('../../base/errors.js');
const { join, relative, resolve } = require('../../base/path/posix.js');
const { toPathOrHref } = require('./href.js');
const { settings } = require('./settings.js');

const compiler = binding('compiler');

/** Raised when the layout of the directory or of an entry changes. */
const FORMAT_VERSION = 1;

const Status = Object.freeze({
  __proto__: null,
  FAILED: 0,
  ENABLED: 1,
  ALREADY_ENABLED: 2,
  DISABLED: 3,
});

const constants = Object.freeze({ __proto__: null, compileCacheStatus: Status });

const { mkdirSync, readFileSync, renameSync, writeFileSync, existsSync } = fs;

class CompileCache {
  #portable;
  /** @type {Map<string, { compiled: Function | CompiledModule, source: string }>} By cache file. */
  #unsaved = new Map();

  /**
   * @param {string} directory
   * @param {boolean} portable whether entries stay valid when moved along with the project
   */
  constructor(directory, portable) {
    this.directory = directory;
    this.#portable = portable;
  }

  /**
   * @template {Function | CompiledModule} T
   * @param {SourceUnit} unit
   * @param {string} format
   * @param {(unit: SourceUnit) => T} compile
   */
  compile(unit, format, compile) {
    const path = toPathOrHref(unit.filename);
    const name = this.#portable ? relative(this.directory, path) : path;
    const file = join(this.directory, compiler.checksum(`${format} ${name}`).toString(16));
    try {
      if (existsSync(file)) unit.cachedData = readFileSync(file);
    } catch {
      // An unreadable entry is a miss.
    }
    const compiled = compile(unit);
    // Saving waits, so that the entry includes the functions that are compiled on first call.
    if (unit.cachedDataRejected !== false) {
      this.#unsaved.set(file, { compiled, source: unit.source });
    }
    unit.cachedData = undefined;
    return compiled;
  }

  flush() {
    for (const [file, { compiled, source }] of this.#unsaved) {
      const partial = `${file}.${process.pid}`;
      try {
        writeFileSync(partial, new Uint8Array(compiler.createCodeCache(compiled, source)));
        renameSync(partial, file);
      } catch {
        // The cache is only an optimisation: a full or read-only disk must not fail the program.
      }
    }
    this.#unsaved.clear();
  }
}

/** @param {string | { directory?: string, portable?: boolean }} [options] */
function enableCompileCache(options = {}) {
  const { env } = process;
  const {
    directory = env.NODE_COMPILE_CACHE ||
      join(require('../../io/os/index.js').tmpdir(), 'gyre-compile-cache'),
    portable = env.NODE_COMPILE_CACHE_PORTABLE === '1',
  } = typeof options === 'object' && options !== null ? options : { directory: options };
  if (typeof directory !== 'string') throw invalidArgType('options.directory', 'string', directory);

  if (env.NODE_DISABLE_COMPILE_CACHE) {
    return { status: Status.DISABLED, message: 'Disabled by NODE_DISABLE_COMPILE_CACHE' };
  }
  if (settings.compileCache) {
    return { status: Status.ALREADY_ENABLED, directory: settings.compileCache.directory };
  }
  const tag = compiler.codeCacheVersion().toString(16);
  const name = `gyre${FORMAT_VERSION}-${process.arch}-${tag}-${process.getuid()}`;
  const own = resolve(directory, name);
  try {
    // The entries are code that will run, so no other user may write them.
    mkdirSync(resolve(directory), { recursive: true });
    mkdirSync(own, { recursive: true, mode: 0o700 });
    if (fs.statSync(own).uid !== process.geteuid()) throw new Error(`another user owns ${own}`);
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    return { status: Status.FAILED, message: `Cannot create cache directory: ${reason}` };
  }
  settings.compileCache = new CompileCache(own, Boolean(portable));
  onShutdown(flushCompileCache);
  return { status: Status.ENABLED, directory: resolve(directory) };
}

function flushCompileCache() {
  settings.compileCache?.flush();
}

function getCompileCacheDir() {
  return settings.compileCache?.directory;
}

module.exports = {
  CompileCache,
  constants,
  enableCompileCache,
  flushCompileCache,
  getCompileCacheDir,
};
