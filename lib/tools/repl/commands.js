'use strict';

// The commands that start with a dot.

const fs = require('../../io/fs/index.js');
const { TextDecoder } = require('../../core/text/codecs.js');
const { asMeant } = require('./syntax.js');

/** @typedef {import('./session.js').Session} Session */

const NO_FILE = 'The "file" argument must be specified\n';

/**
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
function wrapWords(text, width) {
  return text.match(new RegExp(`\\S.{0,${Math.max(width, 10) - 1}}(?= |$)|\\S+`, 'gm')) ?? [''];
}

/** @param {Session} session */
function help({ repl }) {
  const width = Math.min(repl.columns, 1000);
  const names = Object.keys(repl.commands).sort();
  const indent = Math.max(...names.map((name) => name.length)) + 4;
  const rows = names.map((name) => {
    const lines = wrapWords(repl.commands[name].help ?? '', width - indent);
    return (`.${name}`.padEnd(indent) + lines.join(`\n${' '.repeat(indent)}`)).trimEnd();
  });
  const keys = 'Press Ctrl+C to abort current expression, Ctrl+D to exit the REPL';
  return `${rows.join('\n')}\n\n${wrapWords(keys, width).join('\n')}\n`;
}

/**
 * A path as people type it: perhaps in quotes, or from `~`.
 * @param {string} text
 */
function pathIn(text) {
  const path = text.replace(/^(['"])(.*)\1$/, '$2');
  return path.replace(/^~(?=\/)/, () => require('../../io/os/index.js').homedir());
}

/**
 * The entries so far, kept apart where one would otherwise continue the one before.
 * @param {Session} session
 */
function asScript({ evaluatesJavaScript, repl }) {
  if (!evaluatesJavaScript) return repl.lines.join('\n');
  return repl.lines
    .map(asMeant)
    .map((entry, i) => (i > 0 && /^\s*([([`+-]|\/[^/*])/.test(entry) ? `;${entry}` : entry))
    .join('\n');
}

/**
 * @param {Session} session
 * @param {string} file
 */
function save(session, file) {
  if (file === '') return NO_FILE;
  try {
    fs.writeFileSync(pathIn(file), asScript(session));
    return `Session saved to: ${file}\n`;
  } catch (error) {
    return `Failed to save: ${file}${session.causeOf(error)}\n`;
  }
}

/**
 * @param {Session} session
 * @param {string} file
 * @returns {string | undefined} What went wrong.
 */
function load(session, file) {
  if (file === '') return NO_FILE;
  let code;
  try {
    if (!fs.statSync(pathIn(file)).isFile()) return `Failed to load: ${file} is not a valid file\n`;
    code = new TextDecoder().decode(fs.readFileSync(pathIn(file)));
  } catch (error) {
    return `Failed to load: ${file}${session.causeOf(error)}\n`;
  }
  if (session.repl.terminal && !session.display) session.write(`${code}\n`);
  session.isLoadingFile = true;
  session.evaluate(`${code}\n`, true);
  session.isLoadingFile = false;
  return undefined;
}

/** @param {Session} session */
function defineCommands(session) {
  const { repl } = session;
  /**
   * @param {string} name
   * @param {string} text
   * @param {(argument: string) => string | undefined} run Gives what to print before the prompt,
   *   or undefined for no prompt.
   */
  const define = (name, text, run) => {
    const action = (argument = '') => {
      const message = run(argument);
      if (message) session.write(message);
      if (message !== undefined) repl.displayPrompt();
    };
    repl.defineCommand(name, { help: text, action });
  };
  const abandon = () => {
    repl.clearBufferedCommand();
    return '';
  };

  define('break', 'Sometimes you get stuck, this gets you out', abandon);
  if (repl.useGlobal) {
    define('clear', 'Alias for .break', abandon);
  } else {
    define('clear', 'Break, and also clear the local context', () => {
      session.write('Clearing context...\n');
      repl.resetContext();
      return abandon();
    });
  }
  define('exit', 'Exit the REPL', () => void repl.close());
  define('help', 'Print this help message', () => help(session));
  define('save', 'Save all evaluated commands in this REPL session to a file', (file) => {
    return save(session, file);
  });
  define('load', 'Load JS from a file into the REPL session', (file) => load(session, file));
  if (!repl.terminal) return;
  define('editor', 'Enter editor mode', () => {
    repl.editorMode = true;
    session.write('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n');
    repl._prompt = '';
    return session.display ? '' : undefined;
  });
}

module.exports = { defineCommands };
