'use strict';

// process.stdin, process.stdout and process.stderr: each is the kind of stream that suits what its
// descriptor turns out to be.

const { Buffer } = require('../../core/buffer/index.js');
const { onShutdown } = require('../../prelude/exit.js');
const { nextTick } = require('../../prelude/ticks.js');
const { endDirectWrites } = require('../../base/stdio-write.js');
const { Readable, Writable } = require('../../core/stream/classes.js');
const { fileError } = require('../../base/system-errors.js');

const stdio = binding('stdio');

/** @type {NetStream[]} */
const streams = [];

/** @param {WriteEntry} entry */
function toBytes({ chunk, encoding }) {
  return typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
}

/** Output to a file, which is always synchronous (S46). */
class SyncWriteStream extends Writable {
  /** @type {Error | null} */
  #failure = null;

  /** @param {number} fd */
  constructor(fd) {
    super({ decodeStrings: false });
    this.fd = fd;
    this.readable = false;
    this.autoClose = false;
    onShutdown(() => this.#confirmWritten());
  }

  /** The console ignores errors, and process.exit() forestalls them, but a full disk must show. */
  #confirmWritten() {
    if (this.#failure === null || this.listenerCount('error') > 0) return true;
    const name = this.fd === 1 ? 'stdout' : 'stderr';
    stdio.writeText(2, `gyre: output to ${name} was lost: ${this.#failure.message}\n`);
    return false;
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {ErrorCallback} callback
   */
  _write(chunk, encoding, callback) {
    const status =
      typeof chunk === 'string' && encoding === 'utf8'
        ? stdio.writeText(this.fd, chunk)
        : stdio.writeBytes(this.fd, toBytes({ chunk, encoding }));
    if (status < 0) this.#failure = fileError(status, 'write');
    callback(status < 0 ? this.#failure : null);
  }
}

/**
 * @param {number} fd
 * @param {object} options
 * @returns {NetSocket}
 */
function openSocket(fd, options) {
  const { Socket } = require('../net/socket.js');
  require('../tty/restore.js').restoreStdioOnExit();
  // The channel to a parent may sit on a standard descriptor, and one descriptor has one reader.
  if (process.channel?.fd === fd) return new Socket(options);
  return new Socket({ ...options, fd });
}

/**
 * Writes, without running any callback, the output that a slow reader has left queued.
 * @param {NetSocket} socket
 * @param {number} fd
 */
function writeQueuedOutput(socket, fd) {
  const { stateOf } = require('../net/socket.js');
  const unsent = socket._handle?.writeQueueSize ?? 0;
  if (unsent > 0) {
    const inFlight = Buffer.concat(stateOf(socket).inFlight.map(toBytes));
    if (stdio.writeBytes(fd, inFlight.subarray(-unsent)) < 0) return;
  }
  for (const entry of socket.writableBuffer) {
    if (stdio.writeBytes(fd, toBytes(entry)) < 0) return;
  }
}

/**
 * @param {number} fd
 * @returns {NetStream}
 */
function openOutput(fd) {
  switch (stdio.descriptorKind(fd)) {
    case 'TTY': {
      const { WriteStream } = require('../tty/index.js');
      const terminal = new WriteStream(fd);
      process.on('SIGWINCH', () => terminal._refreshSize());
      return Object.assign(terminal, { _type: 'tty' });
    }
    case 'FILE':
      return Object.assign(new SyncWriteStream(fd), { _type: 'fs' });
    case 'PIPE':
    case 'TCP': {
      const socket = openSocket(fd, { readable: false, writable: true });
      if (socket._handle === null) break;
      onShutdown(() => writeQueuedOutput(socket, fd));
      return Object.assign(socket, { _type: 'pipe' });
    }
  }
  return new Writable({
    write: (/** @type {unknown} */ _, /** @type {string} */ __, /** @type {() => void} */ done) =>
      done(),
  });
}

/**
 * Standard output outlives `destroy()`: a pipeline that fails must not silence the program.
 * @this {NetStream}
 * @param {Error | null} error
 * @param {ErrorCallback} callback
 */
function surviveDestroy(error, callback) {
  callback(error);
  this._undestroy();
  if (!this._writableState.emitClose) nextTick(() => this.emit('close'));
}

/** @param {number} fd */
function createOutput(fd) {
  const stream = openOutput(fd);
  endDirectWrites(fd);
  return Object.assign(stream, {
    fd,
    _isStdio: true,
    destroySoon: stream.destroy,
    _destroy: surviveDestroy,
  });
}

/**
 * A paused stdin stops reading, so that it lets the process end and leaves input to others.
 * @param {NetSocket} socket
 */
function readOnlyWhileFlowing(socket) {
  const { stopReading } = require('../net/socket.js');
  socket.on('pause', () =>
    nextTick(() => {
      if (!socket.readableFlowing) stopReading(socket);
    }),
  );
  return socket;
}

/** @returns {NetStream} */
function openInput() {
  switch (stdio.descriptorKind(0)) {
    case 'TTY':
      return readOnlyWhileFlowing(new (require('../tty/index.js').ReadStream)(0));
    case 'FILE':
      return new (require('../fs/index.js').ReadStream)(null, { fd: 0, autoClose: false });
    case 'PIPE':
    case 'TCP':
      return readOnlyWhileFlowing(
        openSocket(0, { readable: true, writable: false, manualStart: true }),
      );
    default: {
      const empty = new Readable({ read() {} });
      empty.push(null);
      return empty;
    }
  }
}

const getStdin = () => (streams[0] ??= Object.assign(openInput(), { fd: 0 }));
const getStdout = () => (streams[1] ??= createOutput(1));
const getStderr = () => (streams[2] ??= createOutput(2));

module.exports = { getStdin, getStdout, getStderr };
