'use strict';

const { StringDecoder } = require('../../core/text/string-decoder.js');
const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { KeyDecoder } = require('./keys.js');

const ESCAPE_TIMEOUT = 500;

/** @type {WeakSet<object>} */
const decodedStreams = new WeakSet();

/**
 * Makes `stream` emit 'keypress' for as long as anything listens for it.
 * @param {any} stream
 * @param {{ escapeCodeTimeout?: number, isCompletionEnabled?: boolean }} [rl] Told whether each key
 *   is the last of its chunk: those before it were pasted, and a Tab among them is only a tab.
 */
function emitKeypressEvents(stream, rl = {}) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const text = new StringDecoder('utf8');
  const decoder = new KeyDecoder();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let escapeTimer;

  /** @param {import('./keys.js').Key} key */
  const emit = (key) =>
    stream.emit('keypress', key.sequence?.startsWith('\x1b') ? undefined : key.sequence, key);

  /** @param {Uint8Array | string} chunk */
  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    clearTimeout(escapeTimer);
    const keys = decoder.decode(text.write(chunk));
    if (decoder.holdsEscape) {
      const delay = rl.escapeCodeTimeout ?? ESCAPE_TIMEOUT;
      escapeTimer = setTimeout(() => emit(decoder.releaseEscape()), delay);
    }
    try {
      for (let i = 0; i < keys.length; i++) {
        rl.isCompletionEnabled = i === keys.length - 1;
        emit(keys[i]);
      }
    } finally {
      rl.isCompletionEnabled = true;
    }
  }

  /** @param {string} event */
  function onNewListener(event) {
    if (event !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { ESCAPE_TIMEOUT, emitKeypressEvents };
