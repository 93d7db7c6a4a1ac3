'use strict';

// The read, evaluate and print steps of a REPLServer, and the state that its users do not see.

const { invalidState } = require('../../base/errors.js');
const { internalsOf } = require('../readline/interface.js');
const { CONTINUATION_PROMPT } = require('../readline/screen.js');
const { Backlog } = require('./backlog.js');
const { Recoverable, Thrown, describeUncaught, interruption, trimFrames } = require('./errors.js');
const { Evaluator } = require('./evaluator.js');

const { isNativeError } = binding('values');

const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
const REPL_MODE_STRICT = Symbol('repl-strict');

const COMMAND = /^\s*\.([^\s.\d]\S*)\s*([^]*?)\s*$/;

/**
 * @typedef {import('./server.js').Repl} Repl
 * @typedef {import('./evaluator.js').Done} Done
 */

let entryCount = 0;

/** A REPL that a program has started. That of the command line refines it. */
class Session {
  backlog = new Backlog();
  evaluator = new Evaluator(this);
  /** The lines of an unfinished entry, each with its newline. */
  buffer = '';
  /** @type {Done | undefined} Ends the entry that is awaiting. */
  pending = undefined;
  /** @type {import('./display.js').Display | undefined} At the process's own terminal. */
  display = undefined;
  /** @type {((error: unknown) => unknown) | undefined} The option of that name. */
  handleError = undefined;
  allowsRedeclaring = false;
  isLoadingFile = false;
  /** Whether to say why a file could not be used. Node does not. */
  namesCauses = false;
  /** The frame of an entry's top level, which tells nothing. */
  needlessFrame = /^ +at REPL\d+:\d+:\d+$/;

  /** @type {(code: string, context: object, name: string, done: Done) => void} */
  defaultEval = (code, context, name, done) => this.evaluator.evaluate(code, context, name, done);

  /** @param {Repl} repl */
  constructor(repl) {
    this.repl = repl;
    this.prompt = repl.getPrompt();
  }

  get isStrict() {
    return this.repl.replMode === REPL_MODE_STRICT;
  }

  /** Whether entries are known to be JavaScript. */
  get evaluatesJavaScript() {
    return this.repl.eval === this.defaultEval;
  }

  /** @param {string} text */
  write(text) {
    this.repl.output.write(text);
  }

  /**
   * What to add to a message that says a file could not be used.
   * @param {any} error
   */
  causeOf(error) {
    if (!this.namesCauses) return '';
    return ` (${error.errno ? binding('systemErrors').message(error.errno) : error.message})`;
  }

  /** @param {boolean} [preserveCursor] */
  showPrompt(preserveCursor) {
    const { repl } = this;
    if (repl.closed) return;
    repl._prompt = this.buffer === '' ? this.prompt : CONTINUATION_PROMPT;
    const { screen } = internalsOf(repl).editor;
    const isFreshRow = repl.terminal && !this.display && repl.line === '' && screen.isBlank;
    if (this.buffer !== '' && isFreshRow) screen.append(CONTINUATION_PROMPT);
    else repl.prompt(preserveCursor);
  }

  /**
   * Runs what one entry calls for.
   * @param {() => void} task
   */
  takeTurn(task) {
    task();
  }

  /**
   * Runs `task` so that an exception in what it schedules comes back to this REPL.
   * @param {() => void} task
   */
  own(task) {
    require('./ownership.js').runOwnedBy(this, task);
  }

  /**
   * Runs `task` with the terminal as a shell leaves it, so that Ctrl-C is a signal.
   * @param {() => void} task
   * @returns {boolean} False if the signal stopped it.
   */
  runUntilSigint(task) {
    const { repl } = this;
    const isRaw = repl.terminal && repl.input.isRaw;
    try {
      const watched = () => {
        if (isRaw) repl._setRawMode(false);
        task();
      };
      return binding('watchdog').guard(watched, undefined, true) === undefined;
    } finally {
      if (isRaw && !repl.closed) repl._setRawMode(true);
    }
  }

  /**
   * @template T
   * @param {() => T} task
   * @returns {T}
   */
  interruptibly(task) {
    if (!this.repl.breakEvalOnSigint) return task();
    let result;
    if (!this.runUntilSigint(() => (result = task()))) throw interruption();
    return /** @type {T} */ (result);
  }

  /**
   * Holds input until the function that this returns is called.
   * @param {Done} done
   * @returns {Done}
   */
  waitFor(done) {
    /** @type {Done} */
    const finish = (error, value) => {
      if (this.pending !== finish) return;
      this.pending = undefined;
      try {
        done(error, value);
      } finally {
        this.backlog.release();
      }
    };
    this.pending = finish;
    this.backlog.hold();
    return finish;
  }

  /** Gives up the entry that is awaiting, and with it what was typed meanwhile. */
  interrupt() {
    if (this.repl.terminal) this.backlog.discard();
    this.pending?.(interruption());
  }

  /**
   * @param {string} line
   * @returns {{ action: Function, argument: string } | undefined}
   */
  commandIn(line) {
    const match = COMMAND.exec(line);
    const command = match && this.repl.commands[match[1]];
    return command ? { action: command.action, argument: match[2] } : undefined;
  }

  /** @param {string} line */
  read(line) {
    const command = this.commandIn(line);
    if (command) {
      Reflect.apply(command.action, this.repl, [command.argument]);
    } else if (this.buffer === '' && COMMAND.test(line)) {
      this.write('Invalid REPL keyword\n');
      this.repl.displayPrompt();
    } else {
      this.evaluate(`${this.buffer}${line}\n`);
    }
  }

  /**
   * @param {string} code
   * @param {boolean} [isWhole] Whether no more lines can come.
   */
  evaluate(code, isWhole = false) {
    const { repl } = this;
    /** @type {(...outcome: any[]) => void} */
    const done = (...outcome) => {
      const error = outcome[0];
      const needsMore = error instanceof Recoverable;
      this.buffer = needsMore && !isWhole ? code : '';
      if (!error) this.#succeed(code, outcome.length > 1, outcome[1]);
      else if (error instanceof Thrown) this.fail(error.value);
      else if (!needsMore) this.#failEntry(code, error);
      else if (isWhole) this.fail(error.err);
      repl.displayPrompt();
    };
    this.own(() => {
      try {
        repl.eval(code, repl.context, `REPL${++entryCount}`, done);
      } catch (error) {
        done(Thrown.wrap(error));
      }
    });
  }

  /**
   * @param {string} code
   * @param {boolean} hasValue
   * @param {unknown} value
   */
  #succeed(code, hasValue, value) {
    const { repl } = this;
    if (code.trim() !== '') repl.lines.push(code.replace(/\n$/, ''));
    if (!hasValue || (repl.ignoreUndefined && value === undefined)) return;
    if (!repl.underscoreAssigned) repl.last = value;
    try {
      if (isNativeError(value)) trimFrames(value);
      this.write(`${repl.writer(value)}\n`);
    } catch (error) {
      this.fail(error);
    }
  }

  /**
   * @param {string} code
   * @param {unknown} error
   */
  #failEntry(code, error) {
    if (/^npm \w/.test(code) && isNativeError(error) && error.name === 'SyntaxError') {
      this.write('npm should be run outside of the Node.js REPL, in your normal shell.\n');
      this.write('(Press Ctrl+D to exit.)\n');
    } else {
      this.fail(error);
    }
  }

  /**
   * Deals with an exception of an entry.
   * @param {unknown} error
   */
  fail(error) {
    if (!this.report(error)) require('./ownership.js').throwUnowned(error);
  }

  /**
   * Deals with an exception from a callback that an entry scheduled.
   * @param {unknown} error
   * @returns {boolean} False if it is left to the process.
   */
  failLater(error) {
    if (!this.report(error)) return false;
    if (!this.display && !this.pending) this.repl.displayPrompt(true);
    return true;
  }

  /**
   * @param {unknown} error
   * @returns {boolean} False if it is left to the process.
   */
  report(error) {
    const { repl } = this;
    const verdict = this.handleError ? this.handleError(error) : 'print';
    if (verdict === 'ignore' || verdict === 'unhandled') return verdict === 'ignore';
    if (verdict !== 'print') {
      throw invalidState(
        'External REPL error handler must return either "ignore", "print", or "unhandled", ' +
          `but received: ${String(verdict)}`,
      );
    }
    if (!repl.underscoreErrAssigned) repl.lastError = error;
    let text;
    try {
      text = describeUncaught(error, (value) => repl.writer(value), this.needlessFrame);
    } catch {
      // A getter or a custom inspector threw. The engine can describe a value without them.
      text = `Uncaught ${binding('engine').describeValue(error)}\n`;
    }
    this.write(text);
    return true;
  }
}

module.exports = { REPL_MODE_SLOPPY, REPL_MODE_STRICT, Session };
