'use strict';

// fs.watch.

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { validateBoolean } = require('../../base/validate.js');
const { toOptions, toPath } = require('./arguments.js');
const { decodeName, isUtf8, rawName } = require('./encoding.js');
const { codeOf } = require('./errors.js');
const { PathWatch, TreeWatch } = require('./watch-sources.js');

/**
 * @param {any} rule
 * @param {string} name
 * @returns {(file: string) => unknown}
 */
function toIgnoreTest(rule, name) {
  if (typeof rule === 'function') return rule;
  if (require('../../base/types.js').isRegExp(rule)) return (file) => file.search(rule) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw invalidArgValue(name, rule, 'must be a non-empty string');
  const glob = require('../../base/path/glob.js').compileGlob(rule, { matchBase: true });
  return (file) => glob.match(file);
}

/**
 * @param {unknown} ignore
 * @returns {(file: string) => boolean}
 */
function toIgnoreFilter(ignore) {
  if (ignore === undefined || ignore === null) return () => false;
  const tests = Array.isArray(ignore)
    ? ignore.map((rule, index) => toIgnoreTest(rule, `options.ignore[${index}]`))
    : [toIgnoreTest(ignore, 'options.ignore')];
  return (file) => tests.some((test) => test(file));
}

class FSWatcher extends EventEmitter {
  /** @type {PathWatch | TreeWatch | undefined} */
  #source;

  /**
   * @param {FsBinding.Path} path
   * @param {Readonly<Record<string, any>>} options
   */
  constructor(path, options) {
    super();
    const { encoding, recursive, persistent = true, throwIfNoEntry = true } = options;
    validateBoolean(recursive || false, 'options.recursive');
    const ignores = toIgnoreFilter(options.ignore);
    const raw = !isUtf8(encoding);
    /** @type {(error: Error) => unknown} */
    const onError = (error) => this.emit('error', error);
    /** @type {(type: string, name: FsBinding.Path) => unknown} */
    const onChange = (type, name) => this.emit('change', type, name);
    try {
      if (recursive) {
        /** @type {(type: string, name: string) => void} */
        const report = (type, name) => {
          onChange(type, raw ? decodeName(rawName(name), encoding) : name);
        };
        this.#source = new TreeWatch(`${path}`, ignores, report, onError);
      } else {
        /** @type {(type: string, name: string) => void} */
        const report = (type, name) => {
          if (!ignores(raw ? `${decodeName(name, 'buffer')}` : name))
            onChange(type, decodeName(name, encoding));
        };
        this.#source = new PathWatch(path, raw, report, onError);
      }
    } catch (error) {
      if (throwIfNoEntry || codeOf(error) !== 'ENOENT') throw error;
    }
    if (!persistent) this.unref();
  }

  /** Kept for old programs: a watcher is started from the first. */
  start() {}

  close() {
    if (this.#source === undefined) return;
    this.#source.close();
    this.#source = undefined;
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    this.#source?.setRef(true);
    return this;
  }

  unref() {
    this.#source?.setRef(false);
    return this;
  }
}

/**
 * @param {unknown} filename
 * @param {any} [options]
 * @param {any} [listener]
 */
function watch(filename, options, listener) {
  if (typeof options === 'function') listener = options;
  const settings = toOptions(options);
  const watcher = new FSWatcher(toPath(filename), settings);
  if (listener) watcher.on('change', listener);

  const { signal } = settings;
  if (signal?.aborted) {
    process.nextTick(() => watcher.close());
  } else if (signal) {
    const subscription = addAbortListener(signal, () => watcher.close());
    watcher.once('close', () => subscription[Symbol.dispose]());
  }
  return watcher;
}

module.exports = { watch };
