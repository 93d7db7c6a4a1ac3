'use strict';

// Checks the arguments of `new Worker`, and works out what the thread inherits.

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { isAbsolute, resolve } = require('../../base/path/posix.js');
const { validateArray, validateString } = require('../../base/validate.js');
const { fileURLToPath, isURL } = require('../../core/url/file-url.js');

const native = binding('workers');

/** @typedef {[name: string, value?: string]} Flag */
/** @typedef {[kind: 'file' | 'url' | 'source', text: string] | ['hooks', any]} Entry */

const MEBIBYTE = 2 ** 20;
const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

/** These choose what the process runs. */
const NOT_INHERITED = /^--(eval|print|check|interactive|test|entry-url|env-file.*|title|watch.*)$/;
/** These watch or steer every loop of the process, whatever a worker's execArgv says. */
const ALWAYS_INHERITED =
  /^--(virtual-time|seed|replay|explore.*|trace-(loop|internals)|why-alive|warn-blocked)$/;
/** A thread cannot have these to itself. */
const PROCESS_WIDE =
  /^--(title|help|version|v8-options|tls-cipher-list|use-openssl-ca|zero-fill-buffers)$/;
/** The flags of V8's that Node takes for a worker. */
const ENGINE_FLAGS = /^--(stack[-_]trace[-_]limit|max[-_]old[-_]space[-_]size[-_]percentage)=/;
/** And those that it lets stand in a worker's NODE_OPTIONS, where they do nothing. */
const AMBIENT_ENGINE_FLAGS = new RegExp('^--(disallow-code-generation-from-strings|expose-gc|' +
  'interpreted-frames-native-stack|jitless|max-(heap|old-space|semi-space)-size|' +
  'perf-basic-prof(-only-functions)?|perf-prof(-unwinding-info)?)(=|$)');

/** @param {string} filename */
function badPath(filename) {
  const scheme = /^(file:\/\/|data:)/.exec(filename)?.[0];
  return codedError(TypeError, 'ERR_WORKER_PATH',
    'The worker script or module filename must be an absolute path or a relative path starting ' +
    `with './' or '../'.${scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : ''} ` +
    `Received "${filename}"`);
}

/**
 * @param {any} filename
 * @param {unknown} isSource
 * @returns {Entry}
 */
function toEntry(filename, isSource) {
  if (isSource) {
    if (typeof filename === 'string') return ['source', filename];
    const reason = "must be false when 'filename' is not a string";
    throw invalidArgValue('options.eval', isSource, reason);
  }
  if (isURL(filename)) {
    if (filename.protocol === 'data:') return ['url', `${filename}`];
    return ['file', fileURLToPath(filename)];
  }
  if (typeof filename !== 'string') throw invalidArgType('filename', ['string', 'URL'], filename);
  if (!isAbsolute(filename) && !/^\.\.?[\\/]/.test(filename)) throw badPath(filename);
  return ['file', resolve(filename)];
}

/**
 * @param {unknown} env
 * @returns {[string, string][] | null} Null to share the parent's.
 */
function toVariables(env) {
  if (env === SHARE_ENV) return null;
  if (typeof env !== 'object' && env !== undefined) {
    const expected = ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'];
    throw invalidArgType('options.env', expected, env);
  }
  return Object.entries(env ?? process.env).map(([name, value]) => [name, `${value}`]);
}

/**
 * @param {string} origin
 * @param {string[]} complaints
 */
function badFlags(origin, complaints) {
  const message = `Initiated Worker with invalid ${origin}: ${complaints.join(', ')}`;
  return codedError(Error, 'ERR_WORKER_INVALID_EXEC_ARGV', message);
}

/**
 * @param {string[]} words
 * @param {string} nodeOptions
 * @returns {{ flags: Flag[], complaints: string[] }}
 */
function parseFlags(words, nodeOptions) {
  const parsed = binding('workerFlags').parse(words, nodeOptions);
  if (typeof parsed === 'string') return { flags: [], complaints: [parsed] };
  const [flags, foreign] = parsed;
  const complaints = [
    ...foreign.filter((word) => !ENGINE_FLAGS.test(word)),
    ...flags.filter(([name]) => PROCESS_WIDE.test(name)).map((flag) => flag.join('=')),
  ];
  return { flags, complaints };
}

/**
 * @param {any} execArgv
 * @param {any} env
 * @returns {{ execArgv: string[], flags: string[][] }}
 */
function toFlags(execArgv, env) {
  const [, parentArgv, , parentFlags] = binding('engine').commandLine();
  const nodeOptions = `${(Object(env) === env ? env : process.env).NODE_OPTIONS ?? ''}`;
  /** @type {Flag[]} */
  let flags = parentFlags;
  if (execArgv || Object(env) === env) {
    if (execArgv) validateArray(execArgv, 'options.execArgv');
    const ambient = parseFlags([], nodeOptions);
    const strange =
      ambient.complaints.filter((word) => !AMBIENT_ENGINE_FLAGS.test(word.replaceAll('_', '-')));
    if (strange.length > 0 && nodeOptions !== process.env.NODE_OPTIONS) {
      throw badFlags('NODE_OPTIONS env variable', strange);
    }
    const typed = parseFlags(execArgv ? Array.from(execArgv, String) : parentArgv, '');
    if (execArgv && typed.complaints.length > 0) throw badFlags('execArgv flags', typed.complaints);
    const isKept = (/** @type {Flag} */ [name]) => ALWAYS_INHERITED.test(name);
    const own = [...ambient.flags, ...typed.flags].filter((flag) => !isKept(flag));
    flags = [...own, ...parentFlags.filter(isKept)];
  }
  return {
    execArgv: execArgv ? Array.from(execArgv, String).filter((word) => word !== '--') : parentArgv,
    flags: flags.filter(([name]) => !NOT_INHERITED.test(name))
      .map(([name, value]) => (value === undefined ? [name] : [name, value])),
  };
}

/** @param {any} given */
function toResourceLimits(given) {
  const [young, old, codeRange] = native.defaultLimits().map((bytes) => bytes / MEBIBYTE);
  /** @param {string} name @param {number} otherwise @param {number} [least] @returns {number} */
  function read(name, otherwise, least = 0) {
    const value = given?.[name];
    if (typeof value !== 'number' || !Number.isFinite(value)) return otherwise;
    return value > 0 || least > 0 ? Math.max(value, least) : otherwise;
  }
  return {
    maxYoungGenerationSizeMb: read('maxYoungGenerationSizeMb', young),
    // V8 cannot start in less.
    maxOldGenerationSizeMb: read('maxOldGenerationSizeMb', old, 2),
    codeRangeSizeMb: read('codeRangeSizeMb', codeRange),
    stackSizeMb: read('stackSizeMb', 4),
  };
}

/**
 * Makes the thread's handle, which is not started yet.
 * @param {Record<string, any>} options
 */
function prepareThread(options) {
  const { execArgv, flags } = toFlags(options.execArgv, options.env);
  if (options.argv) validateArray(options.argv, 'options.argv');
  const argv = Array.from(options.argv || [], String);
  const variables = toVariables(options.env);
  if (options.name) validateString(options.name, 'options.name');
  const name = options.name ? options.name.trim() : 'WorkerThread';
  const resourceLimits = toResourceLimits(options.resourceLimits);

  const handle = native.create(name, execArgv, flags);
  if (variables !== null) native.setEnvironment(handle, variables);
  const [young, old, codeRange, stack] = Object.values(resourceLimits)
    .map((size) => Math.ceil(Math.min(size * MEBIBYTE, 2 ** 46)));
  native.setLimits(handle, young, old, codeRange, stack);
  return { handle, argv, name, resourceLimits };
}

module.exports = { prepareThread, toEntry };
