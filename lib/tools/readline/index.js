'use strict';

const { EventEmitter } = require('../../core/events/emitter.js');
const {
  clearLine,
  clearScreenDown,
  cursorTo,
  moveCursor,
} = require('../../io/tty/ansi.js');
const { ask, basePrototype, initialize } = require('./interface.js');
const { emitKeypressEvents } = require('./keypress.js');
const promises = require('./promises.js');

/** @typedef {import('./interface.js').Readline} Readline */

/**
 * @this {any}
 * @param {...any} args `(options)` or `(input, output, completer, terminal)`.
 */
function Interface(...args) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
  initialize(this, args);
}
Object.setPrototypeOf(Interface, EventEmitter);
Object.setPrototypeOf(Interface.prototype, basePrototype);

/**
 * @this {Readline}
 * @param {string} query
 * @param {any} [options]
 * @param {(answer: string) => void} [callback]
 */
function question(query, options, callback) {
  const answer = typeof options === 'function' ? options : callback;
  if (typeof answer === 'function') ask(this, query, options?.signal, answer, () => {});
}

Object.assign(question, {
  [Symbol.for('nodejs.util.promisify.custom')]: promises.Interface.prototype.question,
});
Object.assign(Interface.prototype, { question });

/**
 * @param {...any} args
 * @returns {Readline}
 */
function createInterface(...args) {
  return Reflect.construct(Interface, args);
}

module.exports = {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
  promises,
};
