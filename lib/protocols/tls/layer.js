'use strict';

// A transport that encrypts what goes to another, and decrypts what comes from it. Nothing that
// the socket writes is sent, and nothing is read for it, until the peer has been accepted.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { socketClosed } = require('../../io/net/errors.js');
const { QUEUED } = require('../../io/net/transport.js');
const { toBuffer } = require('./bytes.js');
const { takeError } = require('./errors.js');

const native = binding('tlsConnection');

/** @typedef {import('../../io/net/transport.js').Status} Status */
/** @typedef {(status: Status) => void} Done */

/**
 * @typedef {object} Handshaker Decides what the layer cannot. Any of these may close the layer.
 * @property {(resume: () => void) => void} onClientHello
 * @property {(resume: () => void) => void} onHandshake Resumes only if the peer is accepted.
 * @property {() => void} onSecure
 * @property {(name: string, bytes?: Buffer, id?: Buffer) => void} onNotice
 * @property {() => Error} hangUpError For a peer that leaves before the handshake is over.
 */

// What a step gives when it has not succeeded, as in src/modules/tls/connection.cc.
const NEEDS_INPUT = 0;
const NEEDS_ANSWER = -1;
const ENDED = -2;

const LARGEST_RECORD = 16 * 1024;

/** A long write is encrypted as the peer takes it, this much at a time. */
const WRITE_SLICE = 4 * LARGEST_RECORD;

/** Room for a slice once encrypted, or for one read of the transport and a record begun before. */
const SPACE_SIZE = 5 * LARGEST_RECORD;

/** Every layer decrypts to here. */
const clearSpace = Buffer.allocUnsafeSlow(SPACE_SIZE);

/** OpenSSL copies its input at once, so a transport that can reads to here. */
const cipherSpace = Buffer.allocUnsafeSlow(4 * LARGEST_RECORD);

/** For long output, whose garbage would pile up faster than it is collected. @type {Buffer?} */
let spareSpace = null;

const NOTHING = new Uint8Array(0);

/** A peer that has gone is the reading side's news. */
function ignoreOutcome() {}

/** @param {number} size */
function copyOut(size) {
  const chunk = Buffer.allocUnsafeSlow(size);
  chunk.set(clearSpace.subarray(0, size));
  return chunk;
}

/** @param {WriteEntry} entry */
const bytesOf = ({ chunk, encoding }) =>
  (typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk);

class TlsLayer {
  /** @type {import('../../io/net/transport.js').Receiver | null} */
  receiver = null;

  bytesRead = 0;
  bytesWritten = 0;

  /** @type {NetHandle} */
  #below;
  #connection;
  #handshaker;

  /**
   * While `waiting`, the handshaker has yet to resume.
   * @type {'unstarted' | 'handshaking' | 'waiting' | 'secure' | 'closed'}
   */
  #stage = 'unstarted';

  #wantsInput = false;
  #inputEnded = false;

  /** The write or shutdown that came before the handshake was over. @type {(() => void) | null} */
  #held = null;

  /** What is left to encrypt of the write in flight. @type {Uint8Array} */
  #unsent = NOTHING;

  /**
   * @param {NetHandle} below
   * @param {NativeTlsConnection} connection
   * @param {Handshaker} handshaker
   */
  constructor(below, connection, handshaker) {
    this.#below = below;
    this.#connection = connection;
    this.#handshaker = handshaker;
    below.receiver = {
      onData: (/** @type {Buffer} */ chunk) => this.#onCiphertext(chunk),
      onEnd: (/** @type {Status} */ status) => this.#endInput(status),
    };
    below.readInto?.(cipherSpace, (/** @type {number} */ count) => {
      this.#onCiphertext(cipherSpace.subarray(0, count));
    });
  }

  /** Begins the handshake, if it has not begun. */
  start() {
    if (this.#stage === 'unstarted') this.#enter('handshaking');
  }

  /** @param {'handshaking' | 'waiting' | 'secure'} stage */
  #enter(stage) {
    if (this.#stage === 'closed') return;
    this.#stage = stage;
    if (stage === 'handshaking') this.#shakeHands();
    const status = this.#regulateInput();
    if (status) this.#endInput(status);
  }

  /** @returns {Status} */
  #regulateInput() {
    if (this.#stage === 'closed') return 0;
    const isWanted =
      this.#stage === 'handshaking' || (this.#stage === 'secure' && this.#wantsInput);
    return isWanted && !this.#inputEnded ? this.#below.readStart() : this.#below.readStop();
  }

  /** @param {Buffer} chunk */
  #onCiphertext(chunk) {
    if (this.#stage === 'closed' || this.#inputEnded) return;
    if (!native.putInput(this.#connection, chunk)) this.#endInput(takeError());
    else if (this.#stage === 'handshaking') this.#shakeHands();
    else if (this.#stage === 'secure') this.#decrypt();
  }

  #shakeHands() {
    const result = native.handshake(this.#connection);
    const failure = result < ENDED ? takeError() : 0;
    this.#flush(ignoreOutcome);
    this.#passNotices();
    if (result === NEEDS_INPUT || this.#stage === 'closed') return;
    if (result <= ENDED) {
      this.#endInput(failure);
      return;
    }
    this.#stage = 'waiting';
    if (result === NEEDS_ANSWER) this.#handshaker.onClientHello(() => this.#enter('handshaking'));
    else this.#handshaker.onHandshake(() => this.#becomeSecure());
    if (this.#stage === 'waiting') this.#below.readStop();
  }

  #becomeSecure() {
    this.#enter('secure');
    if (this.#stage !== 'secure') return;
    const held = this.#held;
    this.#held = null;
    this.#handshaker.onSecure();
    if (this.#stage === 'secure') held?.();
    // Records may have come with the last of the handshake.
    this.#decrypt();
  }

  #passNotices() {
    for (let notice; this.#stage !== 'closed' && (notice = native.takeNotice(this.#connection));) {
      this.#handshaker.onNotice(notice[0], toBuffer(notice[1]), toBuffer(notice[2]));
    }
  }

  #decrypt() {
    for (let result = 1; result > 0 && this.#stage === 'secure' && !this.#inputEnded;) {
      let size = 0;
      while (size < clearSpace.length) {
        result = native.read(this.#connection, clearSpace, size);
        if (result <= 0) break;
        size += result;
      }
      const failure = result < ENDED ? takeError() : 0;
      const chunk = size > 0 ? copyOut(size) : null;
      this.bytesRead += size;
      this.#flush(ignoreOutcome);
      this.#passNotices();
      if (chunk) this.receiver?.onData(chunk);
      if (result <= ENDED) this.#endInput(failure);
    }
  }

  /** @param {Status} status */
  #endInput(status) {
    if (this.#inputEnded) return;
    this.#inputEnded = true;
    if (this.#stage === 'closed') return;
    this.#below.readStop();
    this.receiver?.onEnd(status || (this.#stage === 'secure' ? 0 : this.#handshaker.hangUpError()));
  }

  /**
   * @param {Done} done
   * @returns {Status}
   */
  #flush(done) {
    const size = native.outputSize(this.#connection);
    if (size === 0) return 0;
    const reuses = size > LARGEST_RECORD && size <= SPACE_SIZE && !this.#below.keepsChunks;
    const space = reuses ? (spareSpace ?? Buffer.allocUnsafeSlow(SPACE_SIZE)) : null;
    const output = space?.subarray(0, size) ?? Buffer.allocUnsafe(size);
    native.takeOutput(this.#connection, output);
    if (space === null) return this.#below.write(output, 'buffer', done);
    spareSpace = null;
    const status = this.#below.write(output, 'buffer', (/** @type {Status} */ outcome) => {
      // A write that failed may not have let go.
      if (!outcome) spareSpace = space;
      done(outcome);
    });
    if (status === 0) spareSpace = space;
    return status;
  }

  /**
   * @param {Done} done
   * @returns {Status}
   */
  #encryptUnsent(done) {
    /** @type {Done} */
    const goOn = (outcome) => {
      const status = outcome || this.#encryptUnsent(done);
      if (status !== QUEUED) done(status);
    };
    while (this.#unsent.length > 0) {
      if (this.#stage === 'closed') return socketClosed();
      if (native.write(this.#connection, this.#unsent.subarray(0, WRITE_SLICE)) <= 0) {
        return takeError();
      }
      const isLast = this.#unsent.length <= WRITE_SLICE;
      this.#unsent = isLast ? NOTHING : this.#unsent.subarray(WRITE_SLICE);
      const status = this.#flush(goOn);
      if (status) return status;
    }
    return 0;
  }

  /**
   * @param {() => Status} operation
   * @param {Done} done
   * @returns {Status}
   */
  #onceSecure(operation, done) {
    if (this.#stage === 'secure') return operation();
    this.#held = () => {
      const status = this.#stage === 'secure' ? operation() : socketClosed();
      if (status !== QUEUED) done(status);
    };
    nextTick(() => this.start());
    return QUEUED;
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {Done} done
   */
  write(chunk, encoding, done) {
    this.#unsent = bytesOf({ chunk, encoding });
    this.bytesWritten += this.#unsent.length;
    return this.#onceSecure(() => this.#encryptUnsent(done), done);
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {Done} done
   */
  writev(entries, done) {
    return this.write(Buffer.concat(entries.map(bytesOf)), 'buffer', done);
  }

  /** @param {Done} done */
  shutdown(done) {
    return this.#onceSecure(() => {
      native.shutdown(this.#connection);
      this.#flush(ignoreOutcome);
      return this.#below.shutdown(done);
    }, done);
  }

  readStart() {
    this.#wantsInput = true;
    return this.#regulateInput();
  }

  readStop() {
    this.#wantsInput = false;
    return this.#regulateInput();
  }

  /** @param {() => void} [done] */
  close(done) {
    this.#stage = 'closed';
    this.receiver = null;
    if (this.#held) nextTick(this.#held);
    this.#held = null;
    this.#below.close(done);
  }

  get writeQueueSize() {
    return this.#unsent.length + (this.#below.writeQueueSize ?? 0);
  }

  get fd() {
    return this.#below.fd;
  }

  static {
    const PASSED_DOWN = [
      'ref', 'unref', 'hasRef', 'getsockname', 'getpeername', 'setNoDelay', 'setKeepAlive',
      'setTypeOfService', 'getTypeOfService',
    ];
    for (const name of PASSED_DOWN) {
      /** @type {(this: TlsLayer, ...args: unknown[]) => unknown} */
      const passDown = function(...args) {
        return this.#below[name]?.(...args);
      };
      Reflect.set(TlsLayer.prototype, name, passDown);
    }
  }
}

module.exports = { TlsLayer };
