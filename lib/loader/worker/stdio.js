'use strict';

// A worker's standard streams, as both threads see them. They are messages on the control channel:
// ['data', fd, bytes], with null for the end, and ['more', fd] when the reader has room again.

const { thread } = require('../../base/thread.js');
const { Buffer } = require('../../core/buffer/index.js');
const { Readable, Writable } = require('../../core/stream/classes.js');

/**
 * @typedef {object} Link
 * @property {(message: unknown[]) => void} post
 * @property {(change: 1 | -1) => void} hold Counts the reasons to keep this thread alive.
 */

/**
 * Copies, since a chunk's own memory cannot be given away.
 * @param {{ chunk: any, encoding: string }[]} entries
 */
function toArrayBuffers(entries) {
  return entries.map(({ chunk, encoding }) =>
    new Uint8Array(typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk).buffer);
}

class ReadableWorkerStdio extends Readable {
  #link;
  #fd;
  #mayHold;
  #holds = false;

  /**
   * @param {Link} link
   * @param {number} fd
   * @param {boolean} holdsWhileRead Whether reading it keeps the thread alive until it ends.
   */
  constructor(link, fd, holdsWhileRead) {
    super();
    this.#link = link;
    this.#fd = fd;
    this.#mayHold = holdsWhileRead;
  }

  _read() {
    if (this.#mayHold) this.#link.hold(1);
    this.#holds ||= this.#mayHold;
    this.#mayHold = false;
    this.#link.post(['more', this.#fd]);
  }

  /**
   * @param {ReadableWorkerStdio} stream
   * @param {ArrayBuffer[] | null} chunks
   */
  static accept(stream, chunks) {
    if (stream._readableState.ended) return;
    for (const chunk of chunks ?? []) stream.push(Buffer.from(chunk));
    if (chunks !== null) return;
    if (stream.#holds) stream.#link.hold(-1);
    stream.#mayHold = stream.#holds = false;
    stream.push(null);
  }
}

class WritableWorkerStdio extends Writable {
  #link;
  #fd;
  /** @type {(() => void) | null} Of the write that waits for the reader. */
  #done = null;

  /**
   * @param {Link} link
   * @param {number} fd
   */
  constructor(link, fd) {
    super({ decodeStrings: false });
    this.#link = link;
    this.#fd = fd;
  }

  /**
   * @param {{ chunk: any, encoding: string }[]} entries
   * @param {() => void} done
   */
  _writev(entries, done) {
    const chunks = toArrayBuffers(entries).filter((bytes) => bytes.byteLength > 0);
    if (chunks.length > 0) this.#link.post(['data', this.#fd, chunks]);
    // The parent of the hooks' thread may be waiting for it, and so cannot ask for more.
    if (chunks.length === 0 || process._exiting || thread.isInternal) {
      done();
    } else {
      this.#done = done;
      this.#link.hold(1);
    }
  }

  /** @param {() => void} done */
  _final(done) {
    this.#link.post(['data', this.#fd, null]);
    done();
  }

  /** @param {WritableWorkerStdio} stream Its reader has room. */
  static release(stream) {
    const done = stream.#done;
    if (done === null) return;
    stream.#done = null;
    stream.#link.hold(-1);
    done();
  }

  /** @param {WritableWorkerStdio} stream Sends what waits in it, as the thread ends. */
  static flush(stream) {
    const chunks = toArrayBuffers(stream.writableBuffer);
    if (chunks.length > 0) stream.#link.post(['data', stream.#fd, chunks]);
  }
}

/**
 * Any number of workers may write to one stream without a warning of a leak.
 * @param {ReadableWorkerStdio} source
 * @param {any} destination
 */
function pipeQuietly(source, destination) {
  const limit = destination._maxListeners;
  destination._maxListeners = 0;
  source.pipe(destination, { end: false });
  destination._maxListeners = limit;
}

/**
 * For the hooks' thread, whose output may be followed by the process's end with no tick between.
 * @param {number} fd
 * @param {ArrayBuffer[] | null} chunks
 */
function printAtOnce(fd, chunks) {
  const stream = fd === 1 ? process.stdout : process.stderr;
  for (const chunk of chunks ?? []) stream.write(Buffer.from(chunk));
}

module.exports = { ReadableWorkerStdio, WritableWorkerStdio, pipeQuietly, printAtOnce };
