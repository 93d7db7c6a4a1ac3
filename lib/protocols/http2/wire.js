'use strict';

// Joins a socket to an engine. What the engine reports is handed on in the order in which it
// happened, and output leaves once the input that caused it has been handled, or in the next check
// phase. One write is in flight at a time.

const { Buffer } = require('../../core/buffer/index.js');
const { checkpointIfNeeded } = require('../../prelude/checkpoint.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { nextTick } = require('../../prelude/ticks.js');
const { QUEUED, kTakeInput } = require('../../io/net/transport.js');

const native = binding('http2');

/** @typedef {InstanceType<typeof import('./body.js').Body>} Body */
/** @typedef {(events: Http2Events, at: number, input: Buffer) => void} OnEvent */
/** @typedef {{ events: Http2Events, at: number, input: Buffer, written: Body[] }} Batch */

const EVENT_SIZE = 6;
const HOLE = 1;
const CLOSE = 5;

/** The engine stops at this much output. */
const OUTPUT_GOAL = 1024 * 1024;

/** In the order of Block in src/modules/http2/binding.cc. */
const BLOCKS = { request: 0, response: 1, information: 2, promise: 3, trailers: 4 };

const NO_BYTES = Buffer.alloc(0);

class Wire {
  /** Of the streams that the engine has. @type {Map<number, Body>} */
  #bodies = new Map();

  /** Those with news for the engine. @type {Body[]} */
  #listed = [];

  /** What has yet to be handed on, oldest first. @type {Batch[]} */
  #batches = [];

  #isDispatching = false;
  #hasNews = false;
  #isScheduled = false;
  #isWriting = false;

  /** Set once the engine is closed, to run when the socket is free. @type {(() => void) | null} */
  #farewell = null;

  #context = getContext();
  #socket;
  #onEvent;

  /**
   * @param {NativeHttp2} engine
   * @param {NetSocket} socket Or any Duplex.
   * @param {OnEvent} onEvent
   */
  constructor(engine, socket, onEvent) {
    this.engine = engine;
    this.#socket = socket;
    this.#onEvent = onEvent;
  }

  startReading() {
    const socket = this.#socket;
    // What the socket has read already comes at once, and so from beneath its new owner.
    let hasCaughtUp = false;
    /** @param {Buffer} chunk */
    const receive = (chunk) => this.#receive(chunk, hasCaughtUp && socket._handle?.isFedByLoop);
    if (socket[kTakeInput] && socket._handle?.receiver) {
      socket[kTakeInput](receive);
      hasCaughtUp = true;
    } else {
      socket.on('data', receive);
    }
    socket.resume();
  }

  /** How much of the write in flight the socket still holds. */
  get backlog() {
    return this.#isWriting ? (this.#socket._handle?.writeQueueSize ?? 0) : 0;
  }

  /**
   * @param {Buffer} input
   * @param {boolean} isOutermost Whether no other JavaScript is beneath this call.
   */
  #receive(input, isOutermost) {
    if (this.#farewell !== null) return;
    const bytes = Buffer.isBuffer(input) ? input : Buffer.from(input);
    const events = native.receive(this.engine, bytes);
    this.#batches.push({ events, at: 0, input: bytes, written: [] });
    this.#hasNews = true;
    if (isOutermost) this.#pump(true);
    else nextTick(() => this.#pump(false));
  }

  /** @param {boolean} isOutermost */
  #pump(isOutermost) {
    if (this.#isDispatching) return;
    this.#isDispatching = true;
    try {
      this.#dispatch(isOutermost);
      if (this.#hasNews && this.#farewell === null) this.#flush();
      this.#dispatch(isOutermost);
    } finally {
      this.#isDispatching = false;
      // Batches are left if a listener has thrown.
      if (this.#batches.length > 0 || (this.#hasNews && !this.#isWriting)) this.#schedule();
    }
  }

  /** @param {boolean} isOutermost Each event is then a callback of its own, as in Node. */
  #dispatch(isOutermost) {
    for (let batch; (batch = this.#batches[0]) !== undefined; this.#batches.shift()) {
      const { events, input, written } = batch;
      while (batch.at < events.length && this.#farewell === null) {
        const { at } = batch;
        batch.at += EVENT_SIZE;
        if (events[at] === HOLE) continue;
        if (events[at] === CLOSE) this.#bodies.delete(events[at + 1]);
        setContext(this.#context);
        this.#onEvent(events, at, input);
        if (isOutermost) checkpointIfNeeded();
      }
      for (let body; (body = written.pop()) !== undefined;) body.finishWrite();
      if (isOutermost) checkpointIfNeeded();
    }
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#pump(true);
    });
  }

  /** Call after giving the engine anything to send. */
  noteNews() {
    this.#hasNews = true;
    if (!this.#isDispatching) this.#schedule();
  }

  /**
   * @param {keyof typeof BLOCKS} kind
   * @param {number} id
   * @param {import('./headers.js').Block} block
   * @param {boolean} [ends]
   * @returns {number} A new stream's id, 0, or an error of nghttp2's.
   */
  sendHeaders(kind, id, { texts, sensitive }, ends = false) {
    this.noteNews();
    return native.submitHeaders(this.engine, BLOCKS[kind], id, texts, sensitive, ends);
  }

  /** @param {Body} body */
  add(body) {
    this.#bodies.set(body.id, body);
  }

  /** @param {Body} body One that has more data, or has ended. */
  offer(body) {
    if (!body.isListed) this.#listed.push(body);
    body.isListed = true;
    this.noteNews();
  }

  #tellOfBodies() {
    for (const body of this.#listed) {
      body.isListed = false;
      // So the last data and the end of the stream share a frame.
      body.hasEnded ||= body.owner.isLastWrite();
      native.offer(this.engine, body.id, body.unoffered, body.hasEnded, body.wantsTrailers);
      body.unoffered = 0;
    }
    this.#listed = [];
  }

  /** @returns {{ output: Buffer, events: Http2Events, written: Body[] }} */
  #takeOutput() {
    const [memory, events] = native.send(this.engine);
    const output = memory === undefined ? NO_BYTES : Buffer.from(memory);
    const written = [];
    for (let at = 0; at < events.length; at += EVENT_SIZE) {
      if (events[at] !== HOLE) continue;
      const body = /** @type {Body} */ (this.#bodies.get(events[at + 1]));
      body.fill(output, events[at + 2], events[at + 3]);
      if (body.unsent === 0) written.push(body);
    }
    return { output, events, written: written.reverse() };
  }

  #flush() {
    this.#tellOfBodies();
    if (this.#isWriting) return;
    const { output, events, written } = this.#takeOutput();
    this.#hasNews = output.length >= OUTPUT_GOAL;
    /** @type {Batch} */
    const batch = { events, at: 0, input: NO_BYTES, written: [] };
    this.#batches.push(batch);
    const isDone = this.#write(output, () => {
      this.#batches.push({ events: [], at: 0, input: NO_BYTES, written });
      this.#farewell?.();
      this.#pump(false);
    });
    if (isDone) batch.written = written;
  }

  /**
   * A failure to write is left for the reading side to find, after what the peer has sent.
   * @param {Buffer} output
   * @param {() => void} done Called only if the result is false.
   * @returns {boolean} Whether it is done already.
   */
  #write(output, done) {
    const socket = this.#socket;
    if (output.length === 0 || socket.destroyed || socket.writableEnded) return true;
    const finish = () => {
      this.#isWriting = false;
      done();
    };
    this.#isWriting = true;
    if (socket._handle?.receiver && socket.writableLength === 0) {
      this.#isWriting = socket._handle.write(output, 'buffer', finish) === QUEUED;
      return !this.#isWriting;
    }
    socket.write(output, finish);
    return false;
  }

  /**
   * Sends what can be sent now and a last GOAWAY, and frees the engine.
   * @param {number} code
   * @param {() => void} done Called when the socket has it all, which may be at once.
   */
  close(code, done) {
    this.#tellOfBodies();
    const { output, written } = this.#takeOutput();
    native.terminate(this.engine, code);
    const last = Buffer.concat([output, this.#takeOutput().output]);
    native.close(this.engine);
    this.#hasNews = false;
    const finish = () => {
      this.#batches.push({ events: [], at: 0, input: NO_BYTES, written });
      if (written.length > 0) this.#schedule();
      done();
    };
    this.#farewell = () => {
      this.#farewell = () => {};
      if (this.#write(last, finish)) finish();
    };
    if (!this.#isWriting) this.#farewell();
  }
}

module.exports = { Wire };
