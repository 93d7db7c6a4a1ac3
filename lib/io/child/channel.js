'use strict';

// The message channel between a parent and its child. Both ends work alike: they give their target,
// a ChildProcess or `process`, its `send`, `disconnect`, `connected` and `channel`.

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType, missingArgs } = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { PipeHandle } = require('../net/handles.js');
const { QUEUED } = require('../net/transport.js');
const { errnoError } = require('../../base/system-errors.js');
const { validateObject } = require('../../base/validate.js');
const { alreadyDisconnected, channelClosed } = require('./errors.js');
const { createFraming } = require('./framing.js');

/** @typedef {InstanceType<typeof PipeHandle>} Pipe */
/** @typedef {import('./passing.js').Parcel} Parcel */
/** @typedef {{ data: string | Buffer, parcel: Parcel | null, done: ErrorCallback }} Outgoing */

/** `send` returns false with more than this waiting. */
const BACKLOG_LIMIT = 128 * 1024;

const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];

function ignore() {}

/** @param {any} message */
const isInternal = (message) => typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd);

/** What programs see as `channel`. */
class Control extends EventEmitter {
  #channel;

  /** @param {Channel} channel */
  constructor(channel) {
    super();
    this.#channel = channel;
  }

  ref() {
    this.#channel.setReferenced(true);
  }

  unref() {
    this.#channel.setReferenced(false);
  }

  /** Undocumented, but execa counts the messages that it awaits with these two. */
  refCounted() {
    this.#channel.countUses(1);
  }

  unrefCounted() {
    this.#channel.countUses(-1);
  }

  get fd() {
    return this.#channel.fd;
  }
}

class Channel {
  #target;
  #pipe;
  #framing;
  #onClosed;

  /** @type {InstanceType<typeof import('./passing.js').HandlePassing> | undefined} */
  #handlePassing;

  /** Handles that arrived ahead of the end of their messages. @type {Parcel['handle'][]} */
  #arrived = [];

  /** The handle that the other end has yet to acknowledge. @type {Parcel | null} */
  #unacknowledged = null;

  /** What waits behind it. @type {Outgoing[]} */
  #backlog = [];

  #writesInFlight = 0;

  /** Messages that came before any listener. @type {[unknown, unknown][]} */
  #unheard = [];

  /** Set by `ref` and `unref`. @type {boolean | undefined} */
  #referenced;

  /** Whether it otherwise keeps the loop alive. */
  #needed = true;
  #uses = 0;

  /** How many of a cluster's servers get their connections through it. */
  #servers = 0;

  #closed = false;

  /**
   * @param {ChannelTarget} target
   * @param {Pipe} pipe
   * @param {string | undefined} serialization
   * @param {() => void} onClosed
   */
  constructor(target, pipe, serialization, onClosed) {
    this.#target = target;
    this.#pipe = pipe;
    this.#framing = createFraming(serialization);
    this.#onClosed = onClosed;

    target.channel = new Control(this);
    target.send = (message, subject, options, callback) =>
      this.#send(message, subject, options, callback);
    target.connected = true;
    target.disconnect = () => this.#disconnect();
    target.on('newListener', (/** @type {string} */ event) => {
      if (event === 'message' && this.#unheard.length > 0) nextTick(() => this.#emitUnheard());
    });
    pipe.receiver = this;
    // Only the pipe of a child that failed to start can refuse.
    if (pipe.readStart() < 0) nextTick(() => this.onEnd());
  }

  get fd() {
    return this.#closed ? undefined : this.#pipe.fd;
  }

  get #passing() {
    this.#handlePassing ??= new (require('./passing.js').HandlePassing)((note) => {
      this.#enqueue({ data: this.#framing.encode(note), parcel: null, done: ignore });
    });
    return this.#handlePassing;
  }

  /** @param {boolean} referenced */
  setReferenced(referenced) {
    this.#referenced = referenced;
    this.#updateReference();
  }

  /** @param {number} change From now on the channel is needed only while it has uses. */
  countUses(change) {
    this.#uses += change;
    this.#needed = this.#uses > 0;
    this.#updateReference();
  }

  /** @param {number} change */
  countServers(change) {
    this.#servers += change;
    this.#updateReference();
  }

  #updateReference() {
    const isWanted = this.#referenced ?? (this.#needed || this.#unacknowledged !== null);
    if (isWanted || this.#servers > 0) this.#pipe.ref();
    else this.#pipe.unref();
  }

  /**
   * @param {unknown} message
   * @param {unknown} subject A server or socket to send along.
   * @param {any} options
   * @param {unknown} callback
   * @returns {boolean}
   */
  #send(message, subject, options, callback) {
    if (typeof subject === 'function') return this.#send(message, undefined, undefined, subject);
    if (typeof options === 'function') return this.#send(message, subject, undefined, options);
    if (options !== undefined) validateObject(options, 'options');
    /** @type {ErrorCallback} */
    const done = (error) => {
      if (typeof callback === 'function') callback(error);
      else if (error && !options?.swallowErrors) this.#target.emit('error', error);
    };
    if (!this.#target.connected) {
      nextTick(done, channelClosed());
      return false;
    }
    if (message === undefined) throw missingArgs('message');
    if (!MESSAGE_TYPES.includes(typeof message)) {
      throw invalidArgType('message', MESSAGE_TYPES, message);
    }
    // Encoded first, so that a message that cannot be does not cost the caller a socket.
    let data = this.#framing.encode(message);
    const parcel = subject ? this.#passing.pack(subject, Boolean(options?.keepOpen)) : null;
    if (parcel) {
      const { type, key } = parcel;
      data = this.#framing.encode({ cmd: 'NODE_HANDLE', type, msg: message, key });
    }
    this.#enqueue({ data, parcel, done });
    return this.#backlog.length <= 1 && this.#pipe.writeQueueSize < BACKLOG_LIMIT;
  }

  /** @param {Outgoing} outgoing */
  #enqueue(outgoing) {
    if (this.#unacknowledged === null) this.#write(outgoing);
    else this.#backlog.push(outgoing);
  }

  /** @param {Outgoing} outgoing */
  #write({ data, parcel, done }) {
    /** @param {number} status */
    const toError = (status) => (status < 0 ? errnoError(status, 'write') : null);
    /** @param {number} status */
    const onWritten = (status) => {
      this.#writesInFlight--;
      this.#closeIfFinished();
      // A peer that goes away mid-message is reported as 'disconnect', not as an error.
      done(status < 0 && this.#closed ? null : toError(status));
    };
    const status = parcel
      ? this.#pipe.writeWithHandle(data, parcel.handle, onWritten)
      : this.#pipe.write(data, 'utf8', onWritten);
    if (status === QUEUED) this.#writesInFlight++;
    else if (done !== ignore) nextTick(done, toError(status));
    if (parcel === null) return;
    this.#unacknowledged = parcel;
    this.#updateReference();
    if (status < 0) this.#onAcknowledged();
  }

  #onAcknowledged() {
    if (this.#unacknowledged?.isGivenAway) this.#unacknowledged.handle.close();
    this.#unacknowledged = null;
    this.#updateReference();
    for (const outgoing of this.#backlog.splice(0)) this.#enqueue(outgoing);
    this.#closeIfFinished();
  }

  /** @param {Buffer} chunk */
  onData(chunk) {
    for (let handle; (handle = this.#pipe.takeHandle()); ) this.#arrived.push(handle);
    for (const frame of this.#framing.split(chunk)) {
      let message;
      try {
        message = this.#framing.decode(frame);
      } catch (cause) {
        const error = new Error('The IPC channel carried data that is not a message', { cause });
        nextTick(() => this.#target.emit('error', error));
        continue;
      }
      if (isInternal(message)) this.#onInternal(message);
      else nextTick(() => this.#emitMessage(message));
    }
  }

  /** @param {import('./passing.js').Note & { msg?: unknown }} note */
  #onInternal(note) {
    nextTick(() => this.#target.emit('internalMessage', note));
    if (note.cmd === 'NODE_HANDLE_ACK' || note.cmd === 'NODE_HANDLE_NACK') {
      this.#onAcknowledged();
    } else if (note.cmd === 'NODE_HANDLE') {
      // Past the backlog, or two ends that each sent a handle would wait for each other.
      const data = this.#framing.encode({ cmd: 'NODE_HANDLE_ACK' });
      this.#write({ data, parcel: null, done: ignore });
      const handle = this.#arrived.shift();
      const subject = handle && this.#passing.unpack(note, handle);
      nextTick(() => this.#emitMessage(note.msg, subject));
    } else if (note.cmd.startsWith('NODE_SOCKET_')) {
      this.#passing.onNote(note);
    }
  }

  /**
   * Each message has a tick of its own, so that a listener's throw loses no other.
   * @param {unknown} message
   * @param {unknown} [subject]
   */
  #emitMessage(message, subject) {
    const target = this.#target;
    if (isInternal(message)) target.emit('internalMessage', message, subject);
    else if (target.listenerCount('message') > 0) target.emit('message', message, subject);
    else this.#unheard.push([message, subject]);
  }

  #emitUnheard() {
    for (const [message, subject] of this.#unheard.splice(0)) this.#emitMessage(message, subject);
  }

  onEnd() {
    const wasOpen = !this.#closed;
    this.#target.connected = false;
    this.#close();
    // So a child that has exited already has its 'close' before its 'disconnect'.
    if (wasOpen) this.#noteClosed();
  }

  #noteClosed() {
    const onClosed = this.#onClosed;
    this.#onClosed = ignore;
    onClosed();
  }

  #disconnect() {
    if (!this.#target.connected) {
      this.#target.emit('error', alreadyDisconnected());
      return;
    }
    this.#target.connected = false;
    this.#closeIfFinished();
  }

  /** What was sent before `disconnect` still goes out. */
  #closeIfFinished() {
    const busy = this.#writesInFlight > 0 || this.#unacknowledged !== null;
    if (!this.#target.connected && !busy) this.#close();
  }

  #close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#target.channel = null;
    for (const handle of this.#arrived.splice(0)) handle.close();
    for (const { parcel, done } of this.#backlog.splice(0)) {
      if (parcel?.isGivenAway) parcel.handle.close();
      nextTick(done, channelClosed());
    }
    this.#onAcknowledged();
    nextTick(() => {
      this.#pipe.close();
      this.#handlePassing?.onDisconnect();
      this.#target.emit('disconnect');
      this.#noteClosed();
    });
  }
}

/**
 * @param {ChannelTarget} child
 * @param {Pipe} pipe
 * @param {string} serialization
 * @param {() => void} onClosed
 */
function connectToChild(child, pipe, serialization, onClosed) {
  return new Channel(child, pipe, serialization, onClosed);
}

/** Opens the channel that NODE_CHANNEL_FD names. It holds the process only while listened to. */
function connectToParent() {
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: serialization } = process.env;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const pipe = new PipeHandle(true);
  const status = /^\d{1,9}$/.test(`${fd}`) ? pipe.open(Number(fd)) : pipe.fd;
  if (status < 0) throw errnoError(status, 'open', `NODE_CHANNEL_FD=${fd}`);

  const channel = new Channel(process, pipe, serialization, ignore);
  const events = ['message', 'disconnect'];
  channel.countUses(0);
  process.on('newListener', (/** @type {string} */ event) => {
    if (events.includes(event)) channel.countUses(1);
  });
  process.on('removeListener', (/** @type {string} */ event) => {
    if (events.includes(event)) channel.countUses(-1);
  });
  if (process.env.NODE_UNIQUE_ID) require('../cluster/worker-side.js').join(channel);
}

module.exports = { connectToChild, connectToParent };
