'use strict';

// module.enableCompileCache(): keeps each module's compiled code, and its TypeScript without the
// types, on disk between runs. An entry is checked against its source and its own checksum when
// used, so a stale or damaged one only costs a compilation.

const fs = require('../../io/fs/index.js');
const { onShutdown } = require('../../prelude/exit.js');
const { invalidArgType } = require('../../base/errors.js');
const { join, relative, resolve } = require('../../base/path/posix.js');
const { thread } = require('../../base/thread.js');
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

/** @type {Record<string, string>} */
const KIND_NAMES = { commonjs: 'CommonJS', module: 'ESM', typescript: 'StrippedTypeScript' };

/**
 * @typedef {object} Entry
 * @property {string} file
 * @property {string} label what it is, for the log
 * @property {() => string | Uint8Array} [content] absent if the file is up to date
 */

const isLogging = /(^|,)COMPILE_CACHE(,|$)/i.test(process.env.NODE_DEBUG_NATIVE ?? '');

/** @param {string} line */
function log(line) {
  if (isLogging) binding('engine').printError(`[compile cache] ${line}\n`);
}

/** @param {string} text */
function fingerprint(text) {
  return `${text.length}:${compiler.checksum(text)}`;
}

class CompileCache {
  #portable;
  /** @type {Map<string, Entry>} Those used since the last flush, by file. */
  #entries = new Map();

  /**
   * @param {string} directory
   * @param {boolean} portable whether entries stay valid when moved along with the project
   */
  constructor(directory, portable) {
    this.directory = directory;
    this.#portable = portable;
  }

  /**
   * @param {string} filename
   * @param {string} kind
   * @returns {[Entry, stored: Buffer | undefined]}
   */
  #open(filename, kind) {
    const path = toPathOrHref(filename);
    const name = this.#portable ? relative(this.directory, path) : path;
    const file = join(this.directory, compiler.checksum(`${kind} ${name}`).toString(16));
    const entry = { file, label: `${KIND_NAMES[kind]} ${filename}` };
    try {
      return [entry, existsSync(file) ? readFileSync(file) : undefined];
    } catch {
      // An unreadable entry is a miss.
      return [entry, undefined];
    }
  }

  /**
   * @param {Entry} entry
   * @param {boolean} wasStored
   * @param {boolean} fits
   */
  #note(entry, wasStored, fits) {
    const mismatch = wasStored ? 'code hash mismatch: other source, or damage' : 'no such entry';
    log(`reading cache from ${entry.file} for ${entry.label}... ${fits ? 'success' : mismatch}`);
    this.#entries.set(entry.file, entry);
  }

  /**
   * @template {Function | CompiledModule} T
   * @param {SourceUnit} unit
   * @param {string} format
   * @param {(unit: SourceUnit) => T} compile
   */
  compile(unit, format, compile) {
    const [entry, stored] = this.#open(unit.filename, format);
    unit.cachedData = stored;
    let compiled;
    try {
      compiled = compile(unit);
    } finally {
      unit.cachedData = undefined;
      if (!compiled) log(`skip persisting ${entry.label} because the cache was not initialized`);
    }
    const fits = unit.cachedDataRejected === false;
    this.#note(entry, stored !== undefined, fits);
    log(`V8 code cache for ${entry.label} was ` +
      `${fits ? 'accepted, keeping' : 'not initialized, initializing'} the in-memory entry`);
    // Saving waits, so that the entry includes the functions that are compiled on first call.
    const { source } = unit;
    if (!fits) entry.content = () => new Uint8Array(compiler.createCodeCache(compiled, source));
    return compiled;
  }

  /**
   * An entry is a line that identifies the source and the result, and then the result.
   * @param {string} source TypeScript
   * @param {string} filename
   * @param {() => string} strip
   */
  transpile(source, filename, strip) {
    const [entry, stored] = this.#open(filename, 'typescript');
    const toContent = (/** @type {string} */ code) => (
      `${fingerprint(source)} ${fingerprint(code)}\n${code}`);
    const text = stored?.toString() ?? '';
    const storedCode = text.slice(text.indexOf('\n') + 1);
    const fits = text === toContent(storedCode);
    const code = fits ? storedCode : strip();
    this.#note(entry, stored !== undefined, fits);
    log(fits
      ? `retrieving transpile cache for ${entry.label}... success`
      : `saving transpilation cache for ${entry.label}`);
    if (!fits) entry.content = () => toContent(code);
    return code;
  }

  flush() {
    for (const { file, label, content } of this.#entries.values()) {
      if (content === undefined) {
        log(`skip persisting ${label} because cache was the same`);
        continue;
      }
      const partial = `${file}.${process.pid}.${thread.id}`;
      try {
        writeFileSync(partial, content());
        renameSync(partial, file);
        log(`writing cache for ${label} to ${file}... success`);
      } catch (error) {
        // The cache is only an optimisation: a full or read-only disk must not fail the program.
        log(`writing cache for ${label} to ${file}... ${error}`);
      }
    }
    this.#entries.clear();
  }
}

/** @param {string | { directory?: string, portable?: boolean }} [options] */
function enableCompileCache(options = {}) {
  const { env } = process;
  const {
    directory = env.NODE_COMPILE_CACHE ||
      join(require('../../io/os/index.js').tmpdir(), 'node-compile-cache'),
    portable = env.NODE_COMPILE_CACHE_PORTABLE === '1',
  } = typeof options === 'object' && options !== null ? options : { directory: options };
  if (typeof directory !== 'string') throw invalidArgType('options.directory', 'string', directory);

  if (env.NODE_DISABLE_COMPILE_CACHE) {
    const message = 'Disabled by NODE_DISABLE_COMPILE_CACHE';
    log(message);
    return { status: Status.DISABLED, message };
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
  onShutdown(() => settings.compileCache?.flush());
  return { status: Status.ENABLED, directory: resolve(directory) };
}

function flushCompileCache() {
  log('module.flushCompileCache() requested.');
  settings.compileCache?.flush();
  log('module.flushCompileCache() finished.');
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
