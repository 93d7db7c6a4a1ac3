'use strict';

// exec and execFile: spawn, with the output collected and one callback at the end.

const { Buffer } = require('../../core/buffer/index.js');
const { setTimeout, clearTimeout } = require('../../prelude/timers.js');
const { outputTooLong } = require('./errors.js');
const checks = require('./options.js');
const { spawn } = require('./spawn.js');

const systemErrors = binding('systemErrors');

const SPAWN_OPTIONS = [
  'argv0', 'cwd', 'env', 'gid', 'killSignal', 'shell', 'signal', 'uid', 'windowsHide',
  'windowsVerbatimArguments',
];

/** Keeps what one stream gives, up to a limit. */
class Collector {
  /** Strings or Buffers, as the stream gives. @type {any[]} */
  #chunks = [];
  #size = 0;
  #stream;
  #encoding;

  /**
   * @param {NetSocket | null | undefined} stream
   * @param {string | null} encoding
   * @param {number} limit
   * @param {() => void} onOverflow
   */
  constructor(stream, encoding, limit, onOverflow) {
    this.#stream = stream;
    this.#encoding = encoding;
    if (encoding) stream?.setEncoding(encoding);
    stream?.on('data', (/** @type {string | Buffer} */ chunk) => {
      const room = limit - this.#size;
      this.#size += Buffer.byteLength(chunk, stream.readableEncoding);
      if (room > 0) this.#chunks.push(this.#size > limit ? chunk.slice(0, room) : chunk);
      if (this.#size > limit) onOverflow();
    });
  }

  get output() {
    const isText = this.#encoding || this.#stream?.readableEncoding;
    return isText ? this.#chunks.join('') : Buffer.concat(this.#chunks);
  }
}

/**
 * @param {ChildProcessObject} child
 * @param {string} commandLine
 * @param {ChildOptions} options
 * @param {ExecCallback} [callback]
 */
function supervise(child, commandLine, options, callback) {
  const encoding = Buffer.isEncoding(options.encoding) ? String(options.encoding) : null;
  /** @type {Error | null} */
  let failure = null;
  let stopped = false;
  let reported = false;

  const closeOutput = () => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const stop = () => {
    stopped = true;
    closeOutput();
    child.kill(checks.killSignalOf(options));
  };
  const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map(
    (name) =>
      new Collector(child[name], encoding, options.maxBuffer ?? Infinity, () => {
        failure = outputTooLong(name);
        stop();
      }),
  );
  const timer = options.timeout ? setTimeout(stop, options.timeout) : undefined;

  /**
   * @param {number | null} [code]
   * @param {string | null} [signal]
   */
  const report = (code, signal) => {
    if (reported) return;
    reported = true;
    clearTimeout(timer);
    const errorOutput = stderr.output;
    if (code !== 0 || signal !== null) {
      failure ??= Object.assign(new Error(`Command failed: ${commandLine}\n${errorOutput}`), {
        code: code && code < 0 ? systemErrors.name(code) : code,
        killed: child.killed || stopped,
        signal,
      });
    }
    callback?.(failure && Object.assign(failure, { cmd: commandLine }), stdout.output, errorOutput);
  };
  child.on('close', report);
  child.on('error', (/** @type {Error} */ error) => {
    failure = error;
    closeOutput();
    report();
  });
}

/**
 * @param {string} file
 * @param {...unknown} rest `[args][, options][, callback]`
 */
function execFile(file, ...rest) {
  const { args, options: given, callback } = checks.sortExecArgs(rest);
  const defaults = { encoding: 'utf8', maxBuffer: checks.DEFAULT_MAX_BUFFER };
  /** @type {ChildOptions} */
  const options = Object.assign(Object.create(null), defaults, given);
  checks.validateLimits(options);
  checks.killSignalOf(options);
  const passedOn = Object.entries(options).filter(([name]) => SPAWN_OPTIONS.includes(name));
  const child = spawn(file, args, Object.fromEntries(passedOn));
  supervise(child, [file, ...args].join(' '), options, callback);
  return child;
}

/**
 * @param {string} command
 * @param {ChildOptions | ExecCallback} [options]
 * @param {ExecCallback} [callback]
 * @returns {ChildProcessObject}
 */
function exec(command, options, callback) {
  if (typeof options === 'function') {
    return exec(command, undefined, /** @type {ExecCallback} */ (options));
  }
  const withShell = checks.shellOptions(command, options);
  // Through the module, since tools that watch child processes replace execFile there.
  return require('./index.js').execFile(command, withShell, callback);
}

/** @param {(...args: any[]) => ChildProcessObject} start */
function definePromiseForm(start) {
  /** @param {...unknown} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {ExecCallback} */
    const settle = (error, stdout, stderr) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    };
    return Object.assign(promise, { child: start(...args, settle) });
  };
  Object.defineProperty(promised, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
}

definePromiseForm(exec);
definePromiseForm(execFile);

module.exports = { exec, execFile };
