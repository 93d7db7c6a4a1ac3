'use strict';

// Lets TLS run over a stream that exists already: an accepted or upgraded socket, or any Duplex.

const { nextTick } = require('../../prelude/ticks.js');
const { codedError } = require('../../base/errors.js');
const { Socket } = require('../../io/net/socket.js');
const { QUEUED, kTakeInput } = require('../../io/net/transport.js');
const { bytesOf, joinEntries } = require('./bytes.js');
const { brokenPipe } = require('./errors.js');

/** @typedef {import('../../io/net/transport.js').Status} Status */

class StreamTransport {
  /** @type {import('../../io/net/transport.js').Receiver | null} */
  receiver = null;

  #stream;
  #isListening = false;
  #hasCaughtUp = false;
  #isShutDown = false;
  #hasClosed;

  /**
   * @param {NetStream} stream
   * @param {(error?: Error) => void} onBroken For a stream that fails, or is closed by another.
   */
  constructor(stream, onBroken) {
    this.#stream = stream;
    this.#hasClosed = stream.destroyed;
    // When output ends is now for the socket above to decide.
    stream.allowHalfOpen = true;
    stream.pause();
    stream.on('error', onBroken);
    stream.on('end', () => this.receiver?.onEnd(0));
    stream.on('close', () => {
      this.#hasClosed = true;
      // After an orderly end, what has been decrypted is still to be read.
      if (!(this.#isShutDown && stream.readableEnded)) onBroken();
    });
    if (stream.destroyed) nextTick(onBroken);
  }

  /** @param {unknown} chunk */
  #deliver(chunk) {
    if (chunk instanceof Uint8Array) return this.receiver?.onData(/** @type {Buffer} */ (chunk));
    const message = 'Stream has StringDecoder set or is in objectMode';
    return this.receiver?.onEnd(codedError(Error, 'ERR_STREAM_WRAP', message));
  }

  readStart() {
    const stream = this.#stream;
    stream.resume();
    if (this.#isListening) return 0;
    this.#isListening = true;
    const deliver = (/** @type {unknown} */ chunk) => this.#deliver(chunk);
    // Earlier listeners on a socket must not be shown the ciphertext.
    if (stream[kTakeInput]) stream[kTakeInput](deliver);
    else stream.on('data', deliver);
    this.#hasCaughtUp = true;
    return 0;
  }

  readStop() {
    this.#stream.pause();
    return 0;
  }

  /**
   * @param {string | Uint8Array} data
   * @param {string} encoding
   * @param {(status: Status) => void} done
   */
  write(data, encoding, done) {
    if (this.#isShutDown) return 0;
    // The program ended the stream itself. A record of TLS's own, such as a goodbye, is just lost.
    if (this.#stream.writableEnded) return brokenPipe();
    const bytes = bytesOf({ chunk: data, encoding });
    this.#stream.write(bytes, (/** @type {Error | null} */ error) => done(error ?? 0));
    return QUEUED;
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {(status: Status) => void} done
   */
  writev(entries, done) {
    return this.write(joinEntries(entries), 'buffer', done);
  }

  /** @param {(status: Status) => void} done */
  shutdown(done) {
    this.#isShutDown = true;
    this.#stream.end(() => done(0));
    return QUEUED;
  }

  /** @param {() => void} [done] */
  close(done = () => {}) {
    const stream = this.#stream;
    this.receiver = null;
    // A socket's 'close' comes from the close phase, and so must that of the socket above (S40).
    if (stream instanceof Socket && !this.#hasClosed) stream.once('close', () => done());
    // The second tick lets an 'error' come first.
    else nextTick(nextTick, done);
    stream.destroy();
  }

  /** Whether what is written may still be in use after its callback, as in a PassThrough. */
  get keepsChunks() {
    return !(this.#stream instanceof Socket);
  }

  /** What a socket had buffered comes from within `readStart`. */
  get isFedByLoop() {
    return this.#hasCaughtUp && Boolean(this.#stream._handle?.isFedByLoop);
  }

  get writeQueueSize() {
    return this.#stream._handle?.writeQueueSize;
  }

  get fd() {
    return this.#stream._handle?.fd;
  }

  ref() {
    this.#stream.ref?.();
  }

  unref() {
    this.#stream.unref?.();
  }

  static {
    const PASSED_DOWN = [
      'hasRef', 'getsockname', 'getpeername', 'setNoDelay', 'setKeepAlive', 'setTypeOfService',
      'getTypeOfService',
    ];
    for (const name of PASSED_DOWN) {
      /** @type {(this: StreamTransport, ...args: unknown[]) => unknown} */
      const passDown = function(...args) {
        return this.#stream._handle?.[name]?.(...args);
      };
      Reflect.set(StreamTransport.prototype, name, passDown);
    }
  }
}

module.exports = { StreamTransport };
