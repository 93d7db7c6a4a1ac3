'use strict';

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { MAX_DELAY, clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { invalidArgValue, outOfRange } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { Duplex } = require('../../core/stream/classes.js');
const { errnoError } = require('../../base/system-errors.js');
const { validateFunction, validateInt32, validateNumber } = require('../../base/validate.js');
const { normalizeConnectArgs, validateBlockList } = require('./arguments.js');
const errors = require('./errors.js');
const { handleForDescriptor } = require('./handles.js');
const { SocketInput, toError } = require('./input.js');
const { TcpOptions } = require('./tcp-options.js');
const { QUEUED, kTakeInput } = require('./transport.js');

/** @typedef {import('./transport.js').Status} Status */
/** @typedef {import('./transport.js').AddressInfo} AddressInfo */

const STREAM_MODES = ['objectMode', 'readableObjectMode', 'writableObjectMode'];

const kState = Symbol('state');

/** What a socket knows beyond its stream state and its public properties. */
class SocketState {
  /** @type {ReturnType<typeof setTimeout> | null} */
  idleTimer = null;

  /** The write that waits for a connection. @type {WriteEntry[]} */
  unsent = [];

  /** The write that the transport has queued. @type {WriteEntry[]} */
  inFlight = [];

  /** How much of it was left when the idle timer last looked. */
  lastQueueSize = 0;

  /** The totals of a handle that has been closed. */
  bytesRead = 0;
  bytesWritten = 0;

  peerEnded = false;
  resetOnClose = false;

  /**
   * @param {NetSocket} socket
   * @param {SocketOptions} options
   */
  constructor(socket, options) {
    this.tcp = new TcpOptions(options);
    this.input = new SocketInput(socket, options.onread);
    this.blockList = options.blockList;
  }
}

/**
 * @param {NetSocket} socket
 * @returns {SocketState}
 */
const stateOf = (socket) => socket[kState];

/**
 * @this {NetSocket}
 * @param {SocketOptions | number} [given]
 */
function Socket(given) {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [given]);
  /** @type {SocketOptions} */
  const options = typeof given === 'number' ? { fd: given } : { ...given };
  for (const mode of STREAM_MODES) {
    const value = Reflect.get(options, mode);
    if (value) throw invalidArgValue(`options.${mode}`, value, 'is not supported');
  }
  if (options.blockList) validateBlockList(options.blockList, 'options.blockList');

  this.connecting = false;
  this._hadError = false;
  this._parent = null;
  this._host = null;
  this._handle = null;
  this._sockname = null;
  this._peername = null;
  this.server = null;
  this._server = null;
  this[kState] = new SocketState(this, options);

  options.allowHalfOpen = Boolean(options.allowHalfOpen);
  options.autoDestroy = true;
  options.decodeStrings = false;
  // 'close' comes from the close phase, not from the stream (S40).
  options.emitClose = false;
  Duplex.call(this, options);
  open(this, options);
}

/**
 * @param {NetSocket} socket
 * @param {SocketOptions} options
 */
function open(socket, options) {
  socket.on('end', notePeerEnded);
  const handle = options.handle ?? (options.fd === undefined ? null : openDescriptor(options.fd));
  if (handle === null) return;
  if (handle.isBoundSocket) {
    attachHandle(socket, require('./bound-socket.js').adopt(handle));
    return;
  }
  attachHandle(socket, handle);
  if (options.readable === false) return;
  if (options.pauseOnCreate) socket._readableState.flowing = false;
  else if (!options.manualStart) socket.read(0);
}

/** @this {NetSocket} */
function notePeerEnded() {
  stateOf(this).peerEnded = !this.allowHalfOpen;
}

/** @param {number} fd */
function openDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  const handle = handleForDescriptor(fd);
  const status = handle.open(fd);
  if (status === 0) return handle;
  handle.close();
  throw errnoError(status, 'open');
}

/**
 * @param {NetSocket} socket
 * @param {NetHandle} handle
 */
function attachHandle(socket, handle) {
  const { input, tcp } = stateOf(socket);
  socket._handle = handle;
  socket._sockname = null;
  socket._peername = null;
  handle.owner = socket;
  input.attach(handle);
  tcp.applyReferenceTo(handle);
}

/**
 * Stops reading until the stream next asks for data.
 * @param {NetSocket} socket
 */
function stopReading(socket) {
  stateOf(socket).input.stop();
  socket._readableState.reading = false;
}

/**
 * @param {NetSocket} socket
 * @param {WriteEntry[]} entries
 * @param {ErrorCallback} callback
 */
function writeOnceConnected(socket, entries, callback) {
  const onClose = () => callback(errors.closedBeforeConnection());
  stateOf(socket).unsent = entries;
  socket.once('close', onClose).once('connect', () => {
    socket.off('close', onClose);
    stateOf(socket).unsent = [];
    writeEntries(socket, entries, callback);
  });
}

/**
 * @param {NetSocket} socket
 * @param {WriteEntry[]} entries
 * @param {ErrorCallback} callback
 */
function writeEntries(socket, entries, callback) {
  const handle = socket._handle;
  if (socket.connecting) return writeOnceConnected(socket, entries, callback);
  if (!handle) return callback(errors.socketClosed());
  socket._unrefTimer();
  const state = stateOf(socket);
  /** @param {Status} outcome */
  const done = (outcome) => {
    state.inFlight = [];
    state.lastQueueSize = 0;
    if (!socket.destroyed) socket._unrefTimer();
    callback(outcome ? toError(outcome, 'write') : null);
  };
  const status =
    entries.length === 1
      ? handle.write(entries[0].chunk, entries[0].encoding, done)
      : handle.writev(entries, done);
  if (status !== QUEUED) return callback(status ? toError(status, 'write') : null);
  state.inFlight = entries;
  state.lastQueueSize = handle.writeQueueSize ?? 0;
}

/** @param {WriteEntry[]} entries */
function totalBytes(entries) {
  return entries.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);
}

/** @param {number} milliseconds */
function validateTimeout(milliseconds, name = 'msecs') {
  validateNumber(milliseconds, name);
  if (milliseconds < 0 || !Number.isFinite(milliseconds)) {
    throw outOfRange(name, 'a non-negative finite number', milliseconds);
  }
  if (milliseconds <= MAX_DELAY) return milliseconds;
  process.emitWarning(
    `${milliseconds} does not fit into a 32-bit signed integer.\n` +
      `Timer duration was truncated to ${MAX_DELAY}.`,
    'TimeoutOverflowWarning',
  );
  return MAX_DELAY;
}

/**
 * The handle that takes TCP settings now. While connecting they are only remembered.
 * @param {NetSocket} socket
 */
const connectedHandle = (socket) => (socket.connecting ? null : socket._handle);

/**
 * @param {NetSocket} socket
 * @param {NetHandle} handle
 * @param {boolean} hadError
 */
function closeHandle(socket, handle, hadError) {
  const state = stateOf(socket);
  state.bytesRead = handle.bytesRead;
  state.bytesWritten = handle.bytesWritten;
  const emitClose = () => socket.emit('close', hadError);
  if (state.resetOnClose && handle.reset) handle.reset(emitClose);
  // A handle that is another socket's may have closed, and then that socket alone reports it.
  else if (handle.owner === socket || !handle.isClosing) handle.close(emitClose);
  state.resetOnClose = false;
  socket._handle = null;
  socket._sockname = null;
}

const SocketConstructor = inherit(Socket, Duplex, {
  /** @param {...unknown} args */
  connect(...args) {
    require('./connect.js').connect(this, ...normalizeConnectArgs(args));
    return this;
  },

  _read() {
    const { input } = stateOf(this);
    if (this.connecting || !this._handle) this.once('connect', () => input.start());
    else if (!(input.isDirect && this.readableFlowing === false)) input.start();
  },

  pause() {
    const { input } = stateOf(this);
    if (input.isDirect) input.stop();
    return Duplex.prototype.pause.call(this);
  },

  resume() {
    const { input } = stateOf(this);
    if (input.isDirect) input.start();
    return Duplex.prototype.resume.call(this);
  },

  /** @param {((chunk: Buffer) => void) | null} consumer */
  [kTakeInput](consumer) {
    stateOf(this).input.divert(consumer);
  },

  /**
   * @param {string | Uint8Array} chunk
   * @param {string | ErrorCallback} [encoding]
   * @param {ErrorCallback} [callback]
   */
  write(chunk, encoding, callback) {
    if (!stateOf(this).peerEnded || !this.writableEnded) {
      return Duplex.prototype.write.call(this, chunk, encoding, callback);
    }
    const error = errors.endedByPeer();
    const report = typeof encoding === 'function' ? encoding : callback;
    if (typeof report === 'function') nextTick(report, error);
    this.destroy(error);
    return false;
  },

  /**
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {ErrorCallback} callback
   */
  _write(chunk, encoding, callback) {
    this._writeGeneric(false, chunk, encoding, callback);
  },

  /**
   * @param {WriteEntry[]} entries
   * @param {ErrorCallback} callback
   */
  _writev(entries, callback) {
    this._writeGeneric(true, entries, '', callback);
  },

  /**
   * @param {boolean} isList
   * @param {any} data One chunk, or a list of entries.
   * @param {string} encoding
   * @param {ErrorCallback} callback
   */
  _writeGeneric(isList, data, encoding, callback) {
    writeEntries(this, isList ? data : [{ chunk: data, encoding }], callback);
  },

  /** @param {ErrorCallback} callback */
  _final(callback) {
    if (this.connecting) {
      this.once('connect', () => this._final(callback));
      return;
    }
    // A peer that has already gone is the reading side's news.
    const status = this._handle?.isClosing ? 0 : this._handle?.shutdown(() => callback());
    if (status === QUEUED) return;
    const failed = status && !errors.statusIs(status, 'ENOTCONN');
    callback(failed ? toError(status, 'shutdown') : null);
  },

  /**
   * @param {Error | null} error
   * @param {ErrorCallback} callback
   */
  _destroy(error, callback) {
    this.connecting = false;
    for (let /** @type {NetSocket | null} */ each = this; each; each = each._parent) {
      clearTimeout(stateOf(each)?.idleTimer);
    }
    const handle = this._handle;
    if (handle) closeHandle(this, handle, Boolean(error));
    callback(error);
    if (!handle) nextTick(() => this.emit('close'));
    if (this._server) {
      this._server._connections--;
      this._server._emitCloseIfDrained?.();
    }
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(errors.socketClosed());
    if (!this._handle.reset) throw errors.invalidHandleType();
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    stateOf(this).resetOnClose = true;
    return this.destroy();
  },

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (this.destroyed) return this;
    this.timeout = milliseconds;
    const delay = validateTimeout(milliseconds);
    const state = stateOf(this);
    clearTimeout(state.idleTimer);
    state.idleTimer = delay === 0 ? null : setTimeout(() => this._onTimeout(), delay).unref();
    if (callback === undefined) return this;
    validateFunction(callback, 'callback');
    return delay === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  },

  /** Notes activity, which restarts the idle timers. */
  _unrefTimer() {
    stateOf(this).idleTimer?.refresh();
    this._parent?._unrefTimer?.();
  },

  _onTimeout() {
    const state = stateOf(this);
    const queueSize = this._handle?.writeQueueSize ?? 0;
    // A long write that is making progress is not idleness.
    if (state.lastQueueSize > 0 && queueSize !== state.lastQueueSize) {
      state.lastQueueSize = queueSize;
      this._unrefTimer();
    } else {
      this.emit('timeout');
    }
  },

  setNoDelay(enable = true) {
    stateOf(this).tcp.setNoDelay(connectedHandle(this), Boolean(enable));
    return this;
  },

  /**
   * @param {boolean | KeepAliveOptions} [enable]
   * @param {number} [initialDelay]
   * @param {number} [interval]
   * @param {number} [count]
   */
  setKeepAlive(enable, initialDelay, interval, count) {
    const options = typeof enable === 'object' && enable !== null
      ? enable
      : { enable: Boolean(enable), initialDelay, interval, count };
    stateOf(this).tcp.setKeepAlive(connectedHandle(this), options);
    return this;
  },

  /** @param {number} value */
  setTypeOfService(value) {
    stateOf(this).tcp.setTypeOfService(connectedHandle(this), value);
    return this;
  },

  getTypeOfService() {
    return stateOf(this).tcp.getTypeOfService(connectedHandle(this));
  },

  ref() {
    stateOf(this).tcp.setReferenced(this._handle, true);
    return this;
  },

  unref() {
    stateOf(this).tcp.setReferenced(this._handle, false);
    return this;
  },

  address() {
    return this._getsockname();
  },

  _getsockname() {
    /** @type {AddressInfo} */
    const name = {};
    if (!this._sockname && this._handle?.getsockname?.(name) === 0) this._sockname = name;
    return this._sockname ?? name;
  },

  _getpeername() {
    /** @type {AddressInfo} */
    const name = {};
    if (!this._peername && connectedHandle(this)?.getpeername?.(name) === 0) this._peername = name;
    return this._peername ?? name;
  },

  get localAddress() {
    return this._getsockname().address;
  },

  get localPort() {
    return this._getsockname().port;
  },

  get localFamily() {
    return this._getsockname().family;
  },

  get remoteAddress() {
    return this._getpeername().address;
  },

  get remotePort() {
    return this._getpeername().port;
  },

  get remoteFamily() {
    return this._getpeername().family;
  },

  get _connecting() {
    return this.connecting;
  },

  get pending() {
    return !this._handle || this.connecting;
  },

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },

  get bytesRead() {
    return (this._handle ?? stateOf(this))?.bytesRead;
  },

  get _bytesDispatched() {
    return (this._handle ?? stateOf(this))?.bytesWritten;
  },

  get bytesWritten() {
    if (!stateOf(this)) return undefined;
    const waiting = totalBytes(stateOf(this).unsent) + totalBytes(this.writableBuffer);
    return this._bytesDispatched + waiting;
  },
});

module.exports = { Socket: SocketConstructor, attachHandle, stateOf, stopReading, validateTimeout };
