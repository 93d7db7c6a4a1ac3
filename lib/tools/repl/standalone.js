'use strict';

// The session of the command line. It owns the process: each entry is a callback of the loop with
// its own checkpoint, Ctrl-C stops any part of that, and no exception ends the process.

const { abandonLoads } = require('../../base/builtins.js');
const { Buffer } = require('../../core/buffer/index.js');
const { checkpoint } = require('../../prelude/checkpoint.js');
const { setContext } = require('../../prelude/context.js');
const { capture, reportUncaught } = require('../../prelude/exceptions.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { closeBatch } = require('../../prelude/microtask-queue.js');
const { cancelTicks } = require('../../prelude/ticks.js');
const { reasonBehind } = require('../../loader/process/rejection-report.js');
const { interruption } = require('./errors.js');
const { Session } = require('./session.js');

/**
 * Ends the write, if any, that a stream was making when the script was stopped.
 * @param {any} stream
 */
function finishStoppedWrite({ _writableState: state, isTTY }) {
  if (isTTY && state.writing) state.onwrite();
}

class StandaloneSession extends Session {
  allowsRedeclaring = true;
  namesCauses = true;
  /** In an entry of many lines, the line number is worth showing. */
  needlessFrame = /^ +at REPL\d+:1:\d+$/;
  /** Starting up is the first turn. */
  #isInTurn = true;
  /** @type {{ preserveCursor?: boolean } | undefined} Shown at the turn's end. */
  #owedPrompt = undefined;

  /** @param {import('./server.js').Repl} repl */
  constructor(repl) {
    super(repl);
    capture.others.push((error) => {
      return (
        process.listenerCount('uncaughtException') === 0 && this.failLater(reasonBehind(error))
      );
    });
  }

  /** Shows the first prompt, once the code given on the command line has run. */
  begin() {
    if (this.display) this.#watchCallbacks(this.display);
    this.takeTurn(() => {});
  }

  /**
   * Lets Ctrl-C stop a callback that runs between turns, such as a timer's.
   * @param {import('./display.js').Display} display
   */
  #watchCallbacks(display) {
    const interruptKey = binding('interruptKey');
    const { input } = this.repl;
    const deliverInput = () => {
      const bytes = interruptKey.takeInput();
      if (bytes.length > 0) input.emit('data', Buffer.from(bytes));
    };
    // What was read during a callback came before anything that the stream reads after it.
    input.prependListener('data', deliverInput);
    interruptKey.watch((wasStopped) => {
      if (wasStopped) {
        this.#recoverFromStop();
        display.recover();
      }
      deliverInput();
    });
  }

  /** @param {() => void} task */
  takeTurn(task) {
    this.backlog.hold();
    const replEntry = () => {
      this.#runTurn(task);
      this.backlog.release();
    };
    setImmediate(replEntry);
  }

  /** @param {() => void} task */
  #runTurn(task) {
    this.#isInTurn = true;
    let step = task;
    // What an exception or Ctrl-C leaves queued still runs before the prompt.
    while (!this.#attempt(step)) step = () => {};
    this.#isInTurn = false;
    const owed = this.#owedPrompt;
    this.#owedPrompt = undefined;
    if (owed && !this.pending) this.showPrompt(owed.preserveCursor);
  }

  /**
   * @param {() => void} step
   * @returns {boolean} Whether it and its checkpoint ran to their end.
   */
  #attempt(step) {
    try {
      const withCheckpoint = () => {
        step();
        checkpoint();
      };
      if (this.runUntilSigint(withCheckpoint)) return true;
      // The terminal has echoed ^C.
      if (this.repl.terminal) this.write('\n');
      this.#recoverFromStop();
    } catch (error) {
      reportUncaught(error);
      if (!this.repl.terminal) return false;
    } finally {
      setContext(undefined);
    }
    this.#owedPrompt ??= {};
    return false;
  }

  /** Puts things in order after Ctrl-C has stopped a script, which runs no `finally` block. */
  #recoverFromStop() {
    abandonLoads();
    // The engine has dropped the microtasks. Ticks may be endless too, but streams need theirs.
    closeBatch();
    cancelTicks((callback) => !binding('values').scriptOf(callback)?.startsWith('node:'));
    finishStoppedWrite(process.stdout);
    finishStoppedWrite(process.stderr);
    this.buffer = '';
    this.isLoadingFile = false;
    if (this.repl.terminal) this.backlog.discard();
    if (this.pending) this.interrupt();
    else this.report(interruption());
  }

  /** @param {boolean} [preserveCursor] */
  showPrompt(preserveCursor) {
    // A program on the other end of a pipe expects Node's order, with the prompt first.
    if (this.#isInTurn && this.repl.terminal) this.#owedPrompt = { preserveCursor };
    else super.showPrompt(preserveCursor);
  }

  /** @param {() => void} task */
  own(task) {
    task();
  }

  /**
   * The whole turn already is.
   * @template T
   * @param {() => T} task
   */
  interruptibly(task) {
    return task();
  }

  /** @param {unknown} error */
  fail(error) {
    if (!process.emit('uncaughtException', error, 'uncaughtException')) this.report(error);
  }
}

module.exports = { StandaloneSession };
