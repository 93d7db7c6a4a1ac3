'use strict';

// Runs gyre on a pseudo-terminal, which util-linux's `script` provides. Tests wait for what the
// screen shows, never for a time.

const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const { project } = require('../project.js');
const { Screen } = require('./screen.js');

const KEYS = {
  enter: '\r',
  altEnter: '\x1b\r',
  tab: '\t',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) - 0x60),
  paste: (text) => `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`,
};

/** Only so that a failure ends with a picture of the screen. */
const GIVE_UP_MS = 60_000;

// The shell outlives gyre to report how it left the terminal, and so must outlive Ctrl-C.
const SHELL_SCRIPT = `trap : INT; stty cols $WIDTH rows $HEIGHT; before=$(stty -g)
  "$GYRE" $ARGUMENTS; status=$?
  [ "$before" = "$(stty -g)" ] && modes=restored || modes=changed
  echo; echo "ended $status $modes"`;

class Terminal extends EventEmitter {
  /** Everything written, escape sequences included. */
  raw = '';
  #child;

  constructor(t, { columns = 80, rows = 24, env = {}, home = project().dir, args = '' } = {}) {
    super();
    this.home = home;
    this.screen = new Screen(columns, rows);
    this.#child = spawn('script', ['--quiet', '--flush', '--command', SHELL_SCRIPT, '/dev/null'], {
      cwd: home,
      stdio: ['pipe', 'pipe', 'inherit'],
      env: {
        PATH: process.env.PATH,
        SHELL: '/bin/sh',
        TERM: 'xterm-256color',
        HOME: home,
        GYRE: process.execPath,
        ARGUMENTS: args,
        WIDTH: columns,
        HEIGHT: rows,
        ...env,
      },
    });
    this.#child.stdout.setEncoding('utf8').on('data', (chunk) => {
      this.raw += chunk;
      this.screen.write(chunk);
      this.emit('change');
    });
    t.after(() => this.#child.kill('SIGKILL'));
  }

  async until(isMet, description = isMet) {
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    while (!isMet()) {
      await once(this, 'change', { signal }).catch(() => {
        throw new Error(`waited in vain for ${description} in:\n${this.screen.text.slice(-2000)}`);
      });
    }
  }

  /** Waits until the screen matches a pattern, or ends with a text. */
  shows(expected) {
    const { screen } = this;
    const isText = typeof expected === 'string';
    return this.until(
      () => (isText ? screen.text.endsWith(expected) : expected.test(screen.text)),
      expected,
    );
  }

  /** Waits for an empty prompt below the given row. */
  prompts(row = -1) {
    const { screen } = this;
    const isReady = () =>
      screen.row > row && screen.lines[screen.row] === '>' && screen.column === 2;
    return this.until(isReady, 'a prompt');
  }

  send(...keys) {
    this.#child.stdin.write(keys.join(''));
  }

  /** Sends keys, and gives the lines between the cursor's row and the next prompt. */
  async answerTo(...keys) {
    const { screen } = this;
    const { row } = screen;
    this.send(...keys);
    await this.prompts(row);
    return screen.lines.slice(row + 1, screen.row).join('\n');
  }

  /** Runs an entry that fits on one row. */
  run(entry) {
    return this.answerTo(entry, KEYS.enter);
  }

  /** Waits for gyre to end. */
  async ending() {
    const pattern = /ended (\d+) (\w+)/;
    await this.shows(pattern);
    const [, status, modes] = pattern.exec(this.screen.text);
    return { status: Number(status), isRestored: modes === 'restored' && !this.screen.marksPastes };
  }
}

async function openRepl(t, options) {
  const terminal = new Terminal(t, options);
  await terminal.prompts();
  return terminal;
}

module.exports = { KEYS, Terminal, openRepl };
