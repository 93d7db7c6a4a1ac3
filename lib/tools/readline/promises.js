'use strict';

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType } = require('../../base/errors.js');
const { sequences } = require('../../io/tty/ansi.js');
const { ask, basePrototype, initialize } = require('./interface.js');
const { validateBoolean, validateInteger } = require('../../base/validate.js');

class Interface {
  /** @param {...any} args `(options)` or `(input, output, completer, terminal)`. */
  constructor(...args) {
    initialize(this, args);
  }

  /**
   * @this {any}
   * @param {string} query
   * @param {{ signal?: object }} [options]
   * @returns {Promise<string>}
   */
  question(query, options) {
    return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
  }
}
Object.setPrototypeOf(Interface.prototype, basePrototype);

/** Collects cursor movements and erasures, to write them together. */
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  /**
   * @param {any} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options) {
    if (typeof stream?.write !== 'function' || !stream.writable) {
      throw invalidArgType('stream', 'Writable', stream);
    }
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    validateBoolean(this.#autoCommit, 'options.autoCommit');
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (!this.#autoCommit) this.#pending += sequence;
    else if (sequence !== '') nextTick(() => this.#stream.write(sequence));
    return this;
  }

  /**
   * @param {number} x
   * @param {number} [y]
   */
  cursorTo(x, y) {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(sequences.moveTo(x, y));
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(sequences.moveBy(dx, dy));
  }

  /** @param {-1 | 0 | 1} dir */
  clearLine(dir) {
    validateInteger(dir, 'dir', -1, 1);
    return this.#add(sequences.eraseLine(dir));
  }

  clearScreenDown() {
    return this.#add(sequences.eraseBelow);
  }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

/** @param {...any} args */
function createInterface(...args) {
  return new Interface(...args);
}

module.exports = { Interface, Readline, createInterface };
