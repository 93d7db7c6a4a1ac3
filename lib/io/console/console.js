'use strict';

const { now } = require('../../prelude/clock.js');
const { codedError, incompatibleOptions, invalidThis } = require('../../base/errors.js');
const { withoutPatches } = require('../../base/pristine.js');
const {
  validateArray, validateInteger, validateObject, validateOneOf,
} = require('../../base/validate.js');
const { publish } = require('./channels.js');
const { Outlet } = require('./outlet.js');

/**
 * @typedef {object} State
 * @property {Outlet} out
 * @property {Outlet} err
 * @property {string} indent
 * @property {number} indentStep
 * @property {Map<string, number>} counts
 * @property {Map<string, number>} times
 */

/** @type {WeakMap<object, State>} */
const states = new WeakMap();
const findState = states.get.bind(states);

/** @param {object} console */
function stateOf(console) {
  const state = findState(console);
  if (state === undefined) throw invalidThis('Console');
  return state;
}

/**
 * @param {State} state
 * @param {Outlet} outlet
 * @param {string} text
 */
function writeLine({ indent }, outlet, text) {
  const lines = indent === '' ? text : withoutPatches(() => text.replaceAll('\n', `\n${indent}`));
  outlet.write(`${indent}${lines}\n`);
}

/**
 * @param {object} console
 * @param {string} method
 * @param {'out' | 'err'} side
 * @param {unknown[]} args
 */
function print(console, method, side, args) {
  publish(method, args);
  const state = stateOf(console);
  writeLine(state, state[side], state[side].format(args));
}

/** @param {number} ms */
function durationText(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  const seconds = ((ms / 1000) % 60).toFixed(3);
  if (ms < 60_000) return `${seconds}s`;
  const minutes = Math.floor(ms / 60_000);
  const tail = seconds.padStart(6, '0');
  if (minutes < 60) return `${minutes}:${tail} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${tail} (h:mm:ss.mmm)`;
}

/**
 * @param {typeof methods} console
 * @param {string} method
 * @param {string} label
 * @param {unknown[]} extra
 */
function logElapsed(console, method, label, extra) {
  const start = stateOf(console).times.get(label);
  if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, durationText(now() - start), ...extra);
}

const methods = {
  /** @param {...unknown} args */
  log(...args) {
    print(this, 'log', 'out', args);
  },

  /** @param {...unknown} args */
  info(...args) {
    print(this, 'info', 'out', args);
  },

  /** @param {...unknown} args */
  debug(...args) {
    print(this, 'debug', 'out', args);
  },

  /** @param {...unknown} args */
  warn(...args) {
    print(this, 'warn', 'err', args);
  },

  /** @param {...unknown} args */
  error(...args) {
    print(this, 'error', 'err', args);
  },

  /**
   * @param {unknown} value
   * @param {object} [options]
   */
  dir(value, options) {
    const state = stateOf(this);
    const settings = { customInspect: false, ...state.out.currentOptions(), ...options };
    writeLine(state, state.out, require('../../core/inspect/inspect.js').inspect(value, settings));
  },

  time(label = 'default') {
    const { times } = stateOf(this);
    const key = `${label}`;
    if (times.has(key)) process.emitWarning(`Label '${key}' already exists for console.time()`);
    else times.set(key, now());
  },

  timeEnd(label = 'default') {
    logElapsed(this, 'timeEnd', `${label}`, []);
    stateOf(this).times.delete(`${label}`);
  },

  /** @param {...unknown} extra */
  timeLog(label = 'default', ...extra) {
    logElapsed(this, 'timeLog', `${label}`, extra);
  },

  /** @param {...unknown} args */
  trace(...args) {
    const trace = { name: 'Trace', message: stateOf(this).err.format(args), stack: '' };
    Error.captureStackTrace(trace, methods.trace);
    this.error(trace.stack);
  },

  /**
   * @param {unknown} condition
   * @param {...unknown} args
   */
  assert(condition, ...args) {
    if (condition) return;
    if (typeof args[0] === 'string') this.warn(`Assertion failed: ${args.shift()}`, ...args);
    else this.warn('Assertion failed', ...args);
  },

  clear() {
    const { stream } = stateOf(this).out;
    if (stream.isTTY && process.env.TERM !== 'dumb') stream.write('\x1b[1;1H\x1b[0J');
  },

  count(label = 'default') {
    const { counts } = stateOf(this);
    const key = `${label}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    this.log(`${key}: ${counts.get(key)}`);
  },

  countReset(label = 'default') {
    if (stateOf(this).counts.delete(`${label}`)) return;
    process.emitWarning(`Count for '${label}' does not exist`);
  },

  /** @param {...unknown} label */
  group(...label) {
    if (label.length > 0) this.log(...label);
    const state = stateOf(this);
    state.indent += withoutPatches(() => ' '.repeat(state.indentStep));
  },

  groupEnd() {
    const state = stateOf(this);
    state.indent = withoutPatches(() => state.indent.slice(state.indentStep));
  },

  /**
   * @param {unknown} data
   * @param {string[]} [properties]
   */
  table(data, properties) {
    if (properties !== undefined) validateArray(properties, 'properties');
    if (typeof data !== 'object' || data === null) this.log(data);
    else
      this.log(
        require('./table.js').tableText(data, properties, stateOf(this).out.currentOptions()),
      );
  },
};

/**
 * Gives `console` its outputs, and methods that work when detached from it.
 * @param {any} console
 * @param {Outlet} out
 * @param {Outlet} err
 * @param {number} indentStep
 */
function initialize(console, out, err, indentStep) {
  const times = new Map();
  states.set(console, { out, err, indent: '', indentStep, counts: new Map(), times });
  for (const name of Object.keys(Console.prototype)) {
    const method = console[name] ?? /** @type {any} */ (Console.prototype)[name];
    console[name] = Object.defineProperty(method.bind(console), 'name', { value: name });
  }
  /** @param {Outlet} outlet */
  const streamOf = (outlet) => ({
    get: () => outlet.stream,
    set: (/** @type {object} */ stream) => (outlet.stream = stream),
    configurable: true,
  });
  Object.defineProperties(console, {
    _stdout: streamOf(out),
    _stderr: streamOf(err),
    _ignoreErrors: {
      get: () => out.ignoresErrors,
      set(value) {
        out.ignoresErrors = err.ignoresErrors = value;
      },
      configurable: true,
    },
    _times: { value: times, writable: true, configurable: true },
    [Symbol.toStringTag]: { value: 'console', configurable: true },
  });
}

/**
 * @param {any} stream
 * @param {string} name
 * @param {Record<string, any>} options
 */
function createOutlet(stream, name, { ignoreErrors = true, colorMode, inspectOptions }) {
  if (typeof stream?.write !== 'function') {
    const message = `Console expects a writable stream instance for ${name}`;
    throw codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
  }
  const outlet = new Outlet(stream);
  outlet.ignoresErrors = Boolean(ignoreErrors);
  if (colorMode !== undefined) {
    validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
    outlet.colorMode = colorMode;
  }
  if (inspectOptions === undefined) return outlet;
  validateObject(inspectOptions, 'options.inspectOptions');
  outlet.inspectOptions =
    inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions;
  if (outlet.inspectOptions?.colors !== undefined && colorMode !== undefined) {
    throw incompatibleOptions('options.inspectOptions.color', 'colorMode');
  }
  return outlet;
}

/**
 * Takes `(options)` or `(stdout, stderr, ignoreErrors)`, with or without `new`.
 * @constructor
 * @param {any} [stdout]
 * @param {...any} rest
 */
function Console(stdout, ...rest) {
  if (new.target === undefined) return Reflect.construct(Console, [stdout, ...rest]);
  const isPositional = !stdout || typeof stdout.write === 'function';
  const options = isPositional ? { stdout, stderr: rest[0], ignoreErrors: rest[1] } : stdout;
  const out = createOutlet(options.stdout, 'stdout', options);
  const err = createOutlet(options.stderr ?? options.stdout, 'stderr', options);
  const { groupIndentation = 2 } = options;
  validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  initialize(this, out, err, groupIndentation);
}
Object.assign(Console.prototype, methods, { dirxml: methods.log, groupCollapsed: methods.group });
// The global console is an instance too, though the standard gives it an empty prototype.
Object.defineProperty(Console, Symbol.hasInstance, {
  /** @param {object} value */
  value(value) {
    if (this === Console && states.has(value)) return true;
    return Object.prototype.isPrototypeOf.call(this.prototype, value);
  },
});

function createGlobalConsole() {
  const console = Object.create({});
  initialize(console, new Outlet(1), new Outlet(2), 2);
  return /** @type {typeof methods} */ (console);
}

/** @type {Record<string, unknown>} The global console's, before the program has replaced any. */
const builtInMethods = {};

module.exports = { Console, builtInMethods, createGlobalConsole };
