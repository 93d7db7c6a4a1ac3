'use strict';

// repl.REPLServer: the public face of a session.

const { Interface } = require('../readline/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { streamWantsColor } = require('../../core/inspect/color-support.js');
const { deprecate } = require('../../base/deprecate.js');
const { codedError } = require('../../base/errors.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { wantsPendingDeprecations } = require('../../base/options.js');
const { commonPrefix } = require('../readline/completion.js');
const { internalsOf } = require('../readline/interface.js');
const { validateFunction } = require('../../base/validate.js');
const { defineCommands } = require('./commands.js');
const { Completer } = require('./completion.js');
const { defineUnderscores, makeContext } = require('./context.js');
const { Keyboard } = require('./keyboard.js');
const { REPL_MODE_SLOPPY, Session } = require('./session.js');

/**
 * @typedef {REPLServer} Repl
 * @typedef {import('./evaluator.js').Done} Done
 * @typedef {{ help?: string, action: Function }} Command
 */

/** The option by which the command line makes its own kind of session. */
const kSession = Symbol('session');

/** @param {unknown} value */
const writer = (value) => inspect(value, writer.options);
writer.options = { .../** @type {any} */ (inspect).defaultOptions, showProxy: true };

/**
 * @param {any[]} args The options, or some of them one by one.
 * @returns {Record<string | symbol, any>}
 */
function readOptions([first, stream, evaluate, useGlobal, ignoreUndefined, replMode]) {
  const options =
    typeof first === 'object' && first !== null
      ? { ...first }
      : { prompt: first, stream, eval: evaluate, useGlobal, ignoreUndefined, replMode };
  if (options.breakEvalOnSigint && options.eval) {
    const message = 'Cannot specify both "breakEvalOnSigint" and "eval" for REPL';
    throw codedError(TypeError, 'ERR_INVALID_REPL_EVAL_CONFIG', message);
  }
  if (options.handleError !== undefined)
    validateFunction(options.handleError, 'options.handleError');
  const both = options.stream ?? options.socket ?? process;
  options.input ??= both.stdin ?? both;
  options.output ??= both.stdout ?? both;
  options.terminal = Boolean(options.terminal ?? options.output.isTTY);
  return options;
}

/** @param {Repl} repl */
function hasOwnTerminal({ input, output, terminal }) {
  if (!terminal || !input.isTTY || !output.isTTY || process.env.TERM === 'dumb') return false;
  return input === process.stdin && output === process.stdout;
}

/**
 * Holds lines, and the end of the input, while an entry awaits.
 * @param {Session} session
 */
function listen(session) {
  const { backlog, repl } = session;
  const { _onLine } = repl;
  repl._onLine = (line) => backlog.run(() => repl.closed || _onLine.call(repl, line));
  repl._onEnd = () =>
    backlog.run(() => {
      const rest = repl.terminal ? repl.line : internalsOf(repl).unfinished;
      if (rest !== '') repl._onLine(rest);
      backlog.run(() => repl.close());
    });
  repl.on('line', (line) => {
    if (repl.editorMode) session.buffer += `${line}\n`;
    else session.takeTurn(() => session.read(line ?? ''));
  });
  repl.on('close', () => repl.emit('exit'));
}

const Base = /** @type {new (options: object) => ReadlineInterface} */ (
  /** @type {unknown} */ (Interface)
);

class REPLServer extends Base {
  editorMode = false;
  /** @type {Record<string, Command>} */
  commands = Object.create(null);
  /** @type {string[]} What `.save` saves. */
  lines = [];
  /** @type {any} */
  context = undefined;
  /** @type {unknown} */
  last = undefined;
  /** @type {unknown} */
  lastError = undefined;
  underscoreAssigned = false;
  underscoreErrAssigned = false;
  /** @type {(code: string, context: object, name: string, done: Done) => void} */
  eval;
  /** @type {Session} */
  #session;

  /** @param {...any} args */
  constructor(...args) {
    const options = readOptions(args);
    const { input, output, terminal, prompt, historySize, completer } = options;
    super({ input, output, terminal, prompt, historySize, completer });
    const session = (this.#session = options[kSession]?.(this) ?? new Session(this));
    session.handleError = options.handleError;
    this.allowBlockingCompletions = Boolean(options.allowBlockingCompletions);
    this.useColors = Boolean(options.useColors ?? (terminal && streamWantsColor(output)));
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.eval = options.eval ?? session.defaultEval;
    /** @type {(value: unknown) => string} */
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;

    this.resetContext();
    defineCommands(session);
    listen(session);
    this.#equip(options.preview ?? true);
    this.displayPrompt();
  }

  /**
   * Sets up completion and the keys, as far as the streams allow.
   * @param {boolean} showsHints
   */
  #equip(showsHints) {
    const session = this.#session;
    const completer = new Completer(session);
    const keyboard = this.terminal ? new Keyboard(session) : undefined;
    const isPersonal = keyboard !== undefined && hasOwnTerminal(this);
    /** @type {(text: string, callback: Function) => void} */
    const defaultCompleter = (text, callback) => {
      if (isPersonal) return callback(null, completer.suggest(text, this.allowBlockingCompletions));
      const reply = this.editorMode ? this.completeOnEditorMode(callback) : callback;
      return reply(null, completer.complete(text));
    };
    const hasOwnCompleter = this.completer !== undefined;
    this.completer ??= defaultCompleter;
    if (!isPersonal) return;

    const { Composer } = require('./composer.js');
    const { Display } = require('./display.js');
    const composer = new Composer(session, completer, showsHints && !hasOwnCompleter);
    keyboard.firstRefusal = (chord, text) => composer.press(chord, text);
    session.display = new Display(this);
  }

  /**
   * @param {unknown} config
   * @param {Function} [callback]
   */
  setupHistory(config, callback) {
    require('./setup-history.js').setupHistory(this, config, callback);
  }

  clearBufferedCommand() {
    this.#session.buffer = '';
  }

  /** Closes on the next tick, so that the entry that asked for it ends first. */
  close() {
    nextTick(() => super.close());
  }

  createContext() {
    return makeContext(this);
  }

  resetContext() {
    this.context = this.createContext();
    this.lines = [];
    defineUnderscores(this);
    this.emit('reset', this.context);
  }

  /** @param {boolean} [preserveCursor] */
  displayPrompt(preserveCursor) {
    this.#session.showPrompt(preserveCursor);
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#session.prompt = prompt;
    super.setPrompt(prompt);
  }

  /** @param {...unknown} args The text, and a callback. */
  complete(...args) {
    Reflect.apply(this.completer, this, args);
  }

  /**
   * Wraps a completer's callback, so that it is given only what all candidates start with.
   * @param {Function} callback
   * @returns {(error: unknown, answer: [string[], string]) => void}
   */
  completeOnEditorMode(callback) {
    return (error, answer) => {
      if (error) return callback(error);
      const prefix = commonPrefix(answer[0].filter((word) => word !== ''));
      return callback(null, [answer[1] !== '' && prefix !== '' ? [prefix] : [], answer[1]]);
    };
  }

  /**
   * @param {string} keyword
   * @param {Command | Function} command
   */
  defineCommand(keyword, command) {
    if (typeof command !== 'function') validateFunction(command?.action, 'cmd.action');
    this.commands[keyword] = typeof command === 'function' ? { action: command } : command;
  }
}

/**
 * @template {Function} F
 * @param {F} fn
 * @param {string} message
 * @param {string} code
 */
function deprecateIfAsked(fn, message, code) {
  return wantsPendingDeprecations() ? deprecate(fn, message, code) : fn;
}

for (const name of ['input', 'output']) {
  const message =
    'repl.inputStream and repl.outputStream are deprecated. Use repl.input and repl.output instead';
  Object.defineProperty(REPLServer.prototype, `${name}Stream`, {
    configurable: true,
    get: deprecateIfAsked(
      /** @this {any} */ function () {
        return this[name];
      },
      message,
      'DEP0141',
    ),
    set: deprecateIfAsked(
      /** @this {any} */ function (/** @type {unknown} */ stream) {
        this[name] = stream;
      },
      message,
      'DEP0141',
    ),
  });
}

module.exports = { REPLServer, deprecateIfAsked, kSession, writer };
