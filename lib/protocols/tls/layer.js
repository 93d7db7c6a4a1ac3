'use strict';

// A transport that encrypts what goes to another, and decrypts what comes from it. Nothing that
// the socket writes is sent, and nothing is read for it, until the peer has been accepted. The
// last flight of a handshake waits for that too, since it may hold a client's certificate.

const { Buffer } = require('../../core/buffer/index.js');
const { checkpointIfNeeded } = require('../../prelude/checkpoint.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { nextTick } = require('../../prelude/ticks.js');
const { QUEUED } = require('../../io/net/transport.js');
const { bytesOf, joinEntries, toBuffer } = require('./bytes.js');
const { takeError, writeCancelled, writeFailure } = require('./errors.js');

const native = binding('tlsConnection');

/** @typedef {import('../../io/net/transport.js').Status} Status */
/** @typedef {(status: Status) => void} Done */

/**
 * @typedef {object} Handshaker Decides what the layer cannot. Any of these may close the layer.
 * @property {() => void} start Starts the layer, when it is ready to.
 * @property {(resume: () => void) => void} onClientHello
 * @property {(resume: () => void) => void} onHandshake Resumes only if the peer is accepted.
 * @property {() => void} onSecure
 * @property {() => void} onRenegotiating Another handshake has begun.
 * @property {() => void} onRenegotiated It is over, and the peer must be judged again.
 * @property {(text: string | null) => void} [findKey] Asked for a pre-shared key.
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

class TlsLayer {
  /** @type {import('../../io/net/transport.js').Receiver | null} */
  receiver = null;

  bytesRead = 0;
  bytesWritten = 0;

  /** How many handshakes have followed the first. */
  handshakes = 0;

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

  #isRenegotiating = false;

  /** Whether the input at hand is a callback of the loop, with no other code beneath it. */
  #isOutermost = false;

  /**
   * The write or shutdown that waits for a handshake.
   * @type {{ operation: () => Status, done: Done } | null}
   */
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
    // Like any handle, it keeps the async context in which it was made.
    const context = getContext();
    /** @type {(step: (input: any) => void) => (input: any) => void} */
    const inContext = (step) => (input) => {
      const outer = getContext();
      setContext(context);
      step(input);
      setContext(outer);
    };
    below.receiver = {
      onData: inContext((chunk) => this.#onCiphertext(chunk)),
      onEnd: inContext((status) => this.#endInput(status)),
    };
    below.readInto?.(cipherSpace,
      inContext((count) => this.#onCiphertext(cipherSpace.subarray(0, count))));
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
    const wasOutermost = this.#isOutermost;
    this.#isOutermost = Boolean(this.#below.isFedByLoop);
    try {
      if (!native.putInput(this.#connection, chunk)) this.#endInput(takeError());
      else if (this.#stage === 'handshaking') this.#shakeHands();
      else if (this.#stage === 'secure') this.#decrypt();
    } finally {
      this.#isOutermost = wasOutermost;
    }
  }

  get isFedByLoop() {
    return this.#isOutermost;
  }

  /** The end of a handshake, and each record, is a callback of its own. */
  #runQueues() {
    if (!this.#isOutermost) return;
    const context = getContext();
    this.#isOutermost = false;
    checkpointIfNeeded();
    this.#isOutermost = true;
    setContext(context);
  }

  #shakeHands() {
    const result = native.handshake(this.#connection, this.#handshaker.findKey);
    const failure = result < ENDED ? takeError() : 0;
    this.#passNotices();
    if (result <= 0) this.#flush(ignoreOutcome);
    if (result === NEEDS_INPUT || this.#stage === 'closed') return;
    if (result <= ENDED) {
      this.#failHandshake(failure);
      return;
    }
    this.#stage = 'waiting';
    if (result === NEEDS_ANSWER) this.#handshaker.onClientHello(() => this.#enter('handshaking'));
    else this.#handshaker.onHandshake(() => this.#becomeSecure());
    if (this.#stage === 'waiting') this.#below.readStop();
  }

  /**
   * A write that was waiting reports the failure as its own: the EPROTO of an HTTPS request.
   * @param {Error | 0} failure
   */
  #failHandshake(failure) {
    const status = failure && this.#unsent.length > 0 ? writeFailure(failure) : failure;
    if (status !== failure) this.#releaseHeld(status);
    this.#endInput(status);
  }

  #becomeSecure() {
    this.#enter('secure');
    if (this.#stage !== 'secure') return;
    try {
      // A listener may still refuse the peer, by destroying the socket.
      this.#handshaker.onSecure();
      this.#runQueues();
    } catch (error) {
      // Should the program survive that, the connection goes on.
      nextTick(() => this.#carryOn());
      throw error;
    }
    this.#carryOn();
  }

  #carryOn() {
    this.#releaseHeld();
    this.#flush(ignoreOutcome);
    // Records may have come with the last of the handshake.
    this.#decrypt();
  }

  /** @param {Status} [failure] Otherwise the operation is tried. */
  #releaseHeld(failure) {
    const held = this.#held;
    if (held === null) return;
    this.#held = null;
    const status = failure || (this.#stage === 'secure' ? held.operation() : writeCancelled());
    if (status !== QUEUED) held.done(status);
  }

  #passNotices() {
    for (let notice; this.#stage !== 'closed' && (notice = native.takeNotice(this.#connection));) {
      const [name, bytes, id] = notice;
      if (name !== 'begun' && name !== 'finished') {
        this.#handshaker.onNotice(name, toBuffer(bytes), toBuffer(id));
      } else if (this.#stage === 'secure') {
        this.#followRenegotiation(name === 'begun');
      }
    }
  }

  /** @param {boolean} isUnderWay */
  #followRenegotiation(isUnderWay) {
    // A server that asks for a handshake hears of it twice.
    if (isUnderWay === this.#isRenegotiating) return;
    this.#isRenegotiating = isUnderWay;
    if (isUnderWay) this.handshakes++;
    if (isUnderWay) this.#handshaker.onRenegotiating();
    else this.#handshaker.onRenegotiated();
  }

  /** @returns {Status} */
  renegotiate() {
    if (!native.renegotiate(this.#connection)) return takeError();
    this.#passNotices();
    this.#flush(ignoreOutcome);
    return 0;
  }

  #decrypt() {
    for (let result = 1; result > 0 && this.#stage === 'secure' && !this.#inputEnded;) {
      let size = 0;
      // A full record is most likely part of a longer write, so the next may join it.
      do {
        result = native.read(this.#connection, clearSpace, size);
        size += Math.max(result, 0);
      } while (result === LARGEST_RECORD && size < clearSpace.length);
      const failure = result < ENDED ? takeError() : 0;
      const chunk = size > 0 ? copyOut(size) : null;
      this.bytesRead += size;
      this.#passNotices();
      this.#flush(ignoreOutcome);
      if (chunk) {
        this.receiver?.onData(chunk);
        this.#runQueues();
      }
      if (result <= ENDED) this.#endInput(failure);
    }
    this.#releaseHeld();
  }

  /** @param {Status} status */
  #endInput(status) {
    if (this.#inputEnded) return;
    this.#inputEnded = true;
    if (this.#stage === 'closed') return;
    this.#below.readStop();
    const isOrderly = this.#stage === 'secure' && this.#held === null;
    this.receiver?.onEnd(status || (isOrderly ? 0 : this.#handshaker.hangUpError()));
  }

  /**
   * @param {Done} done
   * @returns {Status}
   */
  #flush(done) {
    const size = native.outputSize(this.#connection);
    if (size === 0 || this.#stage === 'closed') return 0;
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
      if (this.#stage === 'closed') return writeCancelled();
      const result = native.write(this.#connection, this.#unsent.subarray(0, WRITE_SLICE));
      if (result < 0) return writeFailure(takeError());
      // The write may have finished a handshake, with a peer that has yet to be judged.
      if (this.#isRenegotiating) this.#passNotices();
      if (result === NEEDS_INPUT) {
        this.#flush(ignoreOutcome);
        this.#held = { operation: () => this.#encryptUnsent(done), done };
        return QUEUED;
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
    this.#held = { operation, done };
    nextTick(() => this.#handshaker.start());
    return QUEUED;
  }

  /**
   * As in Node, a write completes no sooner than the check phase. Those made meanwhile wait in the
   * socket, and then share a record.
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {Done} done
   */
  write(chunk, encoding, done) {
    this.#unsent = bytesOf({ chunk, encoding });
    this.bytesWritten += this.#unsent.length;
    /** @type {Done} */
    const finish = (outcome) => (outcome ? done(outcome) : void setImmediate(done, 0));
    const status = this.#onceSecure(() => this.#encryptUnsent(finish), finish);
    if (status === 0) finish(0);
    return status || QUEUED;
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {Done} done
   */
  writev(entries, done) {
    return this.write(joinEntries(entries), 'buffer', done);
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
    // A write that was waiting hears only after the 'error', which has the real cause.
    this.#below.close(() => {
      this.#releaseHeld();
      done?.();
    });
  }

  get writeQueueSize() {
    return this.#unsent.length + (this.#below.writeQueueSize ?? 0);
  }

  get isClosing() {
    return this.#stage === 'closed';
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
