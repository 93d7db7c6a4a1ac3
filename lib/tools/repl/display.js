'use strict';

// Shares the process's terminal between the entry being typed and whatever else is printed.

const { nextTick } = require('../../prelude/ticks.js');
const { sequences } = require('../../io/tty/ansi.js');
const { internalsOf } = require('../readline/interface.js');
const { TextDecoder } = require('../../core/text/codecs.js');

const stdio = binding('stdio');

const PASTE_MARKS_ON = '\x1b[?2004h';
const PASTE_MARKS_OFF = '\x1b[?2004l';

const UP_TO_ROW_START = /^[^]*(?:[\r\n]|\x1b\[1?G)/;

class Display {
  /** Where output has left its row unfinished, or 0. The prompt goes below, and output resumes. */
  #column = 0;
  #isDrawing = false;
  #marksPastes = false;
  #repl;
  #screen;

  /** @param {import('./server.js').Repl} repl */
  constructor(repl) {
    this.#repl = repl;
    this.#screen = internalsOf(repl).editor.screen;
    this.#intercept(process.stdout);
    if (process.stderr.isTTY) this.#intercept(process.stderr);

    const setRawMode = repl._setRawMode.bind(repl);
    repl._setRawMode = (isRaw) => {
      const wasRaw = setRawMode(isRaw);
      this.#markPastes(isRaw);
      return wasRaw;
    };
    repl._refreshLine = () => this.#draw();
    this.#markPastes(true);
  }

  /** @param {boolean} isOn Whether the terminal is to bracket pasted text. */
  #markPastes(isOn) {
    if (isOn === this.#marksPastes) return;
    this.#marksPastes = isOn;
    stdio.setRestoringText(isOn ? PASTE_MARKS_OFF : '');
    stdio.writeText(1, isOn ? PASTE_MARKS_ON : PASTE_MARKS_OFF);
  }

  /** @param {any} stream */
  #intercept(stream) {
    const { write } = stream;
    /** @type {(...args: any[]) => boolean} */
    const writeAbovePrompt = (...args) => {
      if (!this.#isDrawing && !this.#repl.closed) this.#makeRoom(args[0]);
      return Reflect.apply(write, stream, args);
    };
    Object.defineProperty(stream, 'write', {
      value: writeAbovePrompt,
      writable: true,
      configurable: true,
    });
    this.#repl.once('close', () => {
      if (stream.write === writeAbovePrompt) delete stream.write;
    });
  }

  /** @param {() => void} task */
  #drawing(task) {
    this.#isDrawing = true;
    try {
      task();
    } finally {
      this.#isDrawing = false;
    }
  }

  #draw() {
    this.#drawing(() => {
      if (!this.#screen.isAtRest && this.#column > 0) this.#repl.output.write('\r\n');
      this.#screen.draw();
    });
  }

  /** For when a script was stopped, perhaps in the middle of drawing. */
  recover() {
    this.#isDrawing = false;
    this.#draw();
  }

  /** @param {unknown} chunk About to be written. */
  #makeRoom(chunk) {
    const screen = this.#screen;
    const { columns, output } = this.#repl;
    if (screen.isAtRest) {
      this.#drawing(() => {
        screen.erase();
        this.#column %= columns;
        if (this.#column > 0) output.write(sequences.moveBy(this.#column, -1));
      });
      nextTick(() => {
        if (!screen.isAtRest && !this.#repl.closed) this.#draw();
      });
    }
    const text = ArrayBuffer.isView(chunk) ? new TextDecoder().decode(chunk) : chunk;
    if (typeof text !== 'string') return;
    const rest = text.replace(UP_TO_ROW_START, '');
    const { cols, rows } = screen.measure(rest === text ? ' '.repeat(this.#column) + rest : rest);
    this.#column = cols === 0 && rows > 0 ? columns : cols;
  }
}

module.exports = { Display };
