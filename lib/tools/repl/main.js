'use strict';

// The REPL of the command line.

const publicModule = require('./index.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { Module } = require('../../loader/modules/cjs.js');
const { exposeBuiltins } = require('../../loader/modules/builtins.js');
const { option } = require('../../base/options.js');
const { validateObject } = require('../../base/validate.js');
const { withoutFrames } = require('./errors.js');
const { defaultHistoryPath, keepHistory } = require('./history-file.js');
const { LoopReport } = require('./loop-report.js');
const { REPLServer, kSession, writer } = require('./server.js');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT } = require('./session.js');
const { StandaloneSession } = require('./standalone.js');

/** @typedef {import('./server.js').Repl} Repl */

const DEFAULT_HISTORY_SIZE = 1000;
const INVALID_ARGUMENT_STATUS = 9;

/** @param {StandaloneSession} session */
function loadHistory(session) {
  const { repl } = session;
  let path = process.env.NODE_REPL_HISTORY?.trim();
  if (!repl.terminal || path === '') return;
  /** @param {unknown} error */
  const warn = (error) => {
    const place = path === undefined ? '' : ` in ${path}`;
    process.stderr.write(`Warning: history will not be saved${place}${session.causeOf(error)}\n`);
  };
  try {
    path ??= defaultHistoryPath();
  } catch (error) {
    warn(error);
    return;
  }
  keepHistory(repl, path, warn);
}

/** Results are laid out for a narrow terminal, until the user chooses a width. */
function followWidth() {
  const widest = writer.options.breakLength;
  let chosen = widest;
  const follow = () => {
    if (writer.options.breakLength !== chosen) return;
    chosen = writer.options.breakLength = Math.min(process.stdout.columns || widest, widest);
  };
  follow();
  process.stdout.on('resize', follow);
}

/**
 * Away from a terminal, SIGINT ends an await, or else the process.
 * @param {StandaloneSession} session
 */
function handleSigint(session) {
  const onSigint = () => {
    if (session.pending) {
      session.interrupt();
    } else if (!session.repl.terminal && process.listenerCount('SIGINT') === 1) {
      process.off('SIGINT', onSigint).kill(process.pid, 'SIGINT');
    }
  };
  process.on('SIGINT', onSigint);
}

/**
 * Piped input may end with an entry unfinished, or leave nothing that could settle an await.
 * @param {StandaloneSession} session
 */
function handleEndOfInput(session) {
  process.on('beforeExit', () => {
    session.pending?.(withoutFrames(new Error('Nothing is left that could settle this await')));
  });
  session.repl.on('exit', () => {
    if (!session.repl.terminal && session.buffer !== '') session.evaluate(session.buffer, true);
    process.exit();
  });
}

/**
 * With nowhere to read or to print, reporting the error would only cause another.
 * @param {Repl} repl
 */
function handleBrokenStreams(repl) {
  const giveUp = () => process.exit(1);
  repl.on('error', giveUp);
  process.stdout.on('error', giveUp);
}

function start() {
  const { NODE_NO_READLINE, NODE_REPL_HISTORY_SIZE, NODE_REPL_MODE } = process.env;
  const historySize = Number(NODE_REPL_HISTORY_SIZE);
  const isStrict = NODE_REPL_MODE?.trim().toLowerCase() === 'strict';
  /** @type {StandaloneSession | undefined} */
  let session;
  const repl = new REPLServer({
    [kSession]: (/** @type {Repl} */ server) => (session = new StandaloneSession(server)),
    terminal: Boolean(process.stdin.isTTY && process.stdout.isTTY && !Number(NODE_NO_READLINE)),
    historySize: historySize > 0 ? historySize : DEFAULT_HISTORY_SIZE,
    replMode: isStrict ? REPL_MODE_STRICT : REPL_MODE_SLOPPY,
    useGlobal: true,
    breakEvalOnSigint: true,
    allowBlockingCompletions: true,
  });
  Object.assign(publicModule, { repl });
  return /** @type {StandaloneSession} */ (session);
}

function main() {
  if (option('--input-type') !== undefined) {
    process.stderr.write('Cannot specify --input-type for REPL\n');
    process.exit(INVALID_ARGUMENT_STATUS);
  }
  const replacement = process.env.NODE_REPL_EXTERNAL_MODULE;
  if (replacement) {
    Module._load(replacement, null, true);
    return;
  }
  process.stdout.write(
    `Welcome to gyre ${process.versions.gyre} (Node ${process.versions.node}).\n` +
      'Type ".help" for more information.\n',
  );
  followWidth();
  Object.defineProperty(inspect, 'replDefaults', {
    enumerable: true,
    configurable: true,
    get: () => writer.options,
    set(options) {
      validateObject(options, 'options');
      Object.assign(writer.options, options);
    },
  });

  const session = start();
  const { repl } = session;
  // Here, as with --eval, `crypto` is the module and not the web's smaller object.
  exposeBuiltins(globalThis);
  loadHistory(session);
  handleSigint(session);
  handleEndOfInput(session);
  handleBrokenStreams(repl);
  const report = new LoopReport();
  repl.defineCommand('loop', {
    help: 'List what is queued, and what keeps the loop alive',
    action() {
      session.write(report.describe());
      repl.displayPrompt();
    },
  });
  session.begin();
}

module.exports = { main };
