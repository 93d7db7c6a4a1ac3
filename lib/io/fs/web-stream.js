'use strict';

// filehandle.readableWebStream().

const { ReadableStream } = /** @type {any} */ (require('../../core/web/streams.js'));
const { invalidState } = require('../../base/errors.js');
const { validateBoolean, validateObject } = require('../../base/validate.js');
const { CLOSING, streamed } = require('./file-handle.js');

/** @typedef {import('./file-handle.js').FileHandle} FileHandle */

const CHUNK_SIZE = 16384;

/**
 * @param {FileHandle} handle
 * @param {any} options
 */
function readableWebStream(handle, options) {
  if (handle.fd === -1) throw invalidState('The FileHandle is closed');
  if (handle[CLOSING]) throw invalidState('The FileHandle is closing');
  if (streamed.has(handle)) throw invalidState('The FileHandle is locked');
  validateObject(options, 'options');
  const { type = 'bytes', autoClose = false } = options;
  validateBoolean(autoClose, 'options.autoClose');
  streamed.add(handle);
  if (type !== 'bytes') {
    process.emitWarning(
      'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
      'ExperimentalWarning',
    );
  }

  let ended = false;
  /** @param {any} controller */
  function end(controller) {
    if (ended) return;
    ended = true;
    controller.close();
    controller.byobRequest?.respond(0);
  }

  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: CHUNK_SIZE,
    /** @param {any} controller */
    start(controller) {
      handle.once('close', () => end(controller));
    },
    /** @param {any} controller */
    async pull(controller) {
      const { bytesRead } = await handle.read(controller.byobRequest.view);
      if (ended) return;
      if (bytesRead > 0) controller.byobRequest.respond(bytesRead);
      else if (autoClose) await handle.close();
      else end(controller);
    },
    async cancel() {
      ended = true;
      if (autoClose) await handle.close();
    },
  });
}

module.exports = { readableWebStream };
