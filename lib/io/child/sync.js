'use strict';

// The forms that wait for the child. Nothing else of the program's runs meanwhile.

const { Buffer } = require('../../core/buffer/index.js');
const { invalidArgType } = require('../../base/errors.js');
const { signalName } = require('../../base/signals.js');
const { spawnError } = require('./errors.js');
const checks = require('./options.js');
const { planStdio } = require('./stdio.js');

const native = binding('children');

/**
 * @param {unknown} input
 * @param {string | undefined} encoding
 */
function toInputBytes(input, encoding) {
  if (ArrayBuffer.isView(input)) return input;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  throw invalidArgType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** @param {LaunchOptions} options */
function spawn(options) {
  const killSignal = checks.killSignalOf(options);
  const encoding = options.encoding && options.encoding !== 'buffer' ? options.encoding : undefined;
  /** @type {(ArrayBufferView | number | null)[]} */
  const descriptors = planStdio(options.stdio, true).map(({ use }) => {
    if (use === 'pipe') return new Uint8Array(0);
    return typeof use === 'number' ? use : null;
  });
  if (options.input) descriptors[0] = toInputBytes(options.input, encoding);
  const maxBuffer = 'maxBuffer' in options ? options.maxBuffer : checks.DEFAULT_MAX_BUFFER;

  const [errno, pid, code, signal, collected] = native.run(
    checks.toNativeCommand(options),
    descriptors,
    options.timeout ?? 0,
    maxBuffer || Infinity,
    killSignal,
  );
  const output = collected.map((bytes) => {
    if (bytes === undefined) return null;
    return encoding ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);
  });
  return {
    ...(errno < 0 && { error: spawnError(errno, 'spawnSync', options.file, options.args ?? []) }),
    status: pid === 0 || signal !== 0 ? null : code,
    signal: signalName(signal) ?? null,
    output: pid === 0 ? null : output,
    pid,
    stdout: output[1],
    stderr: output[2],
  };
}

/** This is process.binding('spawn_sync'). */
const launcher = { spawn };

/**
 * @param {string} file
 * @param {string[] | ChildOptions} [args]
 * @param {ChildOptions} [givenOptions]
 */
function spawnSync(file, args, givenOptions) {
  const options = checks.toLaunchOptions(file, args, givenOptions);
  checks.validateLimits(options);
  return launcher.spawn(options);
}

/**
 * @param {string} file
 * @param {string[]} args
 * @param {ChildOptions} options
 */
function runForOutput(file, args, options) {
  const result = spawnSync(file, args, options);
  const { error, status, stdout, stderr } = result;
  if (!options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!error && status === 0) return stdout;
  const commandLine = [options.argv0 || file, ...args].join(' ');
  const detail = stderr?.length ? `\n${stderr}` : '';
  throw Object.assign(error ?? new Error(`Command failed: ${commandLine}${detail}`), result);
}

/**
 * @param {string} file
 * @param {...unknown} rest `[args][, options]`
 */
function execFileSync(file, ...rest) {
  const { args, options } = checks.sortExecArgs(rest);
  return runForOutput(file, args, options);
}

/**
 * @param {string} command
 * @param {ChildOptions} [options]
 */
function execSync(command, options) {
  return runForOutput(command, [], checks.shellOptions(command, options));
}

module.exports = { spawnSync, execFileSync, execSync, launcher };
