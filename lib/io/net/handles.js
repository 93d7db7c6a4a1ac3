'use strict';

// The transports that the system provides: TCP, pipes (local sockets too) and terminals.

const { Buffer } = require('../../core/buffer/index.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { nextTick } = require('../../prelude/ticks.js');
const { allocate, newUnfilled } = require('../../core/buffer/memory.js');
const { invalidDescriptorKind } = require('./errors.js');
const { openHandles } = require('./open-handles.js');

const native = binding('stream');

/** @typedef {import('./transport.js').Receiver} Receiver */
/** @typedef {import('./transport.js').AddressInfo} AddressInfo */
/** @typedef {(status: number) => void} Done */

const READ_SIZE = 64 * 1024;

/** Every handle reads here and copies out what came, so a read allocates only its own size. */
const sharedReadSpace = new Uint8Array(READ_SIZE);

/**
 * Whether the binding encodes this itself, as Latin-1 (true) or as UTF-8 (false).
 * @type {Record<string, boolean | undefined>}
 */
const IS_LATIN1 = Object.setPrototypeOf(
  { utf8: false, 'utf-8': false, latin1: true, binary: true, ascii: true },
  null,
);

class StreamHandle {
  /** @type {Receiver | null} */
  receiver = null;

  /** The socket or server that has it. @type {object | undefined} */
  owner;

  /**
   * Called on a listening handle for each connection.
   * @type {((status: number, client?: StreamHandle) => void) | null}
   */
  onconnection = null;

  /** Takes the size of each read in place of the receiver. @type {Done | null} */
  #onFilled = null;

  /** Null until `close`. @type {(() => void)[] | null} */
  #closeCallbacks = null;

  #closed = false;

  /** Its close, like its reads, keeps the async context in which it was made. */
  #context = getContext();

  /** @param {(onRead: Done) => NativeStream} create */
  constructor(create) {
    this.native = create((count) => this.#onRead(count));
    native.setReadSpace(this.native, sharedReadSpace);
    openHandles.add(this);
  }

  /** @param {number} count Bytes read, 0 at the end of input, or a libuv code. */
  #onRead(count) {
    if (count <= 0) {
      this.receiver?.onEnd(count);
    } else if (this.#onFilled !== null) {
      this.#onFilled(count);
    } else {
      const chunk = this.receiver?.needsOwnMemory ? newUnfilled(count) : allocate(count);
      chunk.set(sharedReadSpace.subarray(0, count));
      this.receiver?.onData(chunk);
    }
  }

  /**
   * Reads straight into the caller's memory from now on.
   * @param {Uint8Array} space
   * @param {Done} onFilled
   */
  readInto(space, onFilled) {
    native.setReadSpace(this.native, space);
    this.#onFilled = onFilled;
  }

  /** @param {number} fd */
  open(fd) {
    return native.open(this.native, fd);
  }

  readStart() {
    return native.readStart(this.native);
  }

  readStop() {
    return native.readStop(this.native);
  }

  /**
   * @param {string | Uint8Array} data
   * @param {string} encoding
   * @param {Done} done
   */
  write(data, encoding, done) {
    if (typeof data !== 'string') return native.write(this.native, data, false, done);
    const isLatin1 = IS_LATIN1[encoding];
    if (isLatin1 !== undefined) return native.write(this.native, data, isLatin1, done);
    return native.write(this.native, Buffer.from(data, encoding), false, done);
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {Done} done
   */
  writev(entries, done) {
    // Latin-1 strings are marked by a `true` before them.
    /** @type {(string | Uint8Array | true)[]} */
    const parts = [];
    for (const { chunk, encoding } of entries) {
      const isLatin1 = typeof chunk === 'string' && IS_LATIN1[encoding];
      if (isLatin1) parts.push(true);
      parts.push(isLatin1 === undefined ? Buffer.from(chunk, encoding) : chunk);
    }
    return native.writeParts(this.native, parts, done);
  }

  /** @param {Done} done */
  shutdown(done) {
    return native.shutdown(this.native, done);
  }

  /** @param {number} backlog */
  listen(backlog) {
    return native.listen(this.native, backlog, (status) => {
      if (status < 0) return this.onconnection?.(status);
      // As on Node, 'connection' sees the server's async context, and the socket's events none.
      const context = getContext();
      setContext(undefined);
      const client = this instanceof TcpHandle ? new TcpHandle() : new PipeHandle();
      setContext(context);
      const accepted = native.accept(this.native, client.native);
      if (accepted === 0) return this.onconnection?.(0, client);
      client.close();
      return this.onconnection?.(accepted);
    });
  }

  /**
   * @param {() => void} [done]
   * @param {boolean} [reset] Whether to send a TCP reset in place of an orderly end.
   */
  close(done, reset = false) {
    if (this.#closed) {
      if (done) nextTick(done);
      return;
    }
    const first = this.#closeCallbacks === null;
    const callbacks = (this.#closeCallbacks ??= []);
    if (done) callbacks.push(done);
    if (!first) return;
    this.receiver = null;
    openHandles.delete(this);
    native.close(this.native, reset, () => {
      setContext(this.#context);
      this.#closed = true;
      for (const callback of callbacks) callback();
    });
  }

  ref() {
    native.setReferenced(this.native, true);
  }

  unref() {
    native.setReferenced(this.native, false);
  }

  hasRef() {
    return native.isReferenced(this.native);
  }

  /** @param {boolean} blocking */
  setBlocking(blocking) {
    return native.setBlocking(this.native, Boolean(blocking));
  }

  get isClosing() {
    return this.#closeCallbacks !== null;
  }

  get isFedByLoop() {
    return true;
  }

  get fd() {
    return native.descriptor(this.native);
  }

  get bytesRead() {
    return native.bytesRead(this.native);
  }

  get bytesWritten() {
    return native.bytesWritten(this.native);
  }

  get writeQueueSize() {
    return native.bytesQueued(this.native);
  }
}

class TcpHandle extends StreamHandle {
  /** @param {boolean} [isServer] Only for how it is listed among the active resources. */
  constructor(isServer = false) {
    super((onRead) => native.createTcp(isServer, onRead));
  }

  /**
   * @param {string} address
   * @param {number} port
   * @param {{ ipv6Only?: boolean, reusePort?: boolean }} [options]
   */
  bind(address, port, { ipv6Only, reusePort } = {}) {
    return native.bind(this.native, address, port, Boolean(ipv6Only), Boolean(reusePort));
  }

  /**
   * @param {{ oncomplete: Done }} request
   * @param {string} address
   * @param {number} port
   */
  connect(request, address, port) {
    return native.connect(this.native, address, port, request.oncomplete);
  }

  /**
   * @param {boolean} peer
   * @param {AddressInfo} out
   */
  #describe(peer, out) {
    const endpoint = native.endpoint(this.native, peer);
    if (typeof endpoint === 'number') return endpoint;
    const [address, port] = endpoint;
    Object.assign(out, { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port });
    return 0;
  }

  /** @param {AddressInfo} out */
  getsockname(out) {
    return this.#describe(false, out);
  }

  /** @param {AddressInfo} out */
  getpeername(out) {
    return this.#describe(true, out);
  }

  /** @param {boolean} enable */
  setNoDelay(enable) {
    return native.setNoDelay(this.native, Boolean(enable));
  }

  /**
   * Times are in seconds. A delay of zero leaves the system's settings.
   * @param {boolean} enable
   * @param {number} delay
   */
  setKeepAlive(enable, delay, interval = 1, probes = 10) {
    const [idle, gap, count] = [delay, interval, probes].map((value) => value >>> 0);
    return native.setKeepAlive(this.native, Boolean(enable), idle, gap, count);
  }

  /** @param {number} value */
  setTypeOfService(value) {
    return native.setTypeOfService(this.native, value);
  }

  getTypeOfService() {
    return native.typeOfService(this.native);
  }

  /** @param {() => void} done */
  reset(done) {
    this.close(done, true);
  }
}

class PipeHandle extends StreamHandle {
  /** @param {boolean} [passesHandles] */
  constructor(passesHandles = false) {
    super((onRead) => native.createPipe(passesHandles, onRead));
  }

  /** @param {string} path */
  bind(path) {
    return native.bind(this.native, path, 0, false, false);
  }

  /**
   * @param {{ oncomplete: Done }} request
   * @param {string} path
   */
  connect(request, path) {
    return native.connect(this.native, path, 0, request.oncomplete);
  }

  /**
   * Opens a bound socket's file to every user.
   * @param {boolean} readable
   * @param {boolean} writable
   */
  share(readable, writable) {
    return native.share(this.native, readable, writable);
  }

  /**
   * @param {string | Uint8Array} bytes
   * @param {StreamHandle} handle Goes to the process at the other end, with the first byte.
   * @param {Done} done
   */
  writeWithHandle(bytes, handle, done) {
    return native.writeWithStream(this.native, bytes, handle.native, done);
  }

  /** @returns {StreamHandle | null} The oldest handle that arrived with what has been read. */
  takeHandle() {
    const type = native.arrivedType(this.native);
    if (type === undefined) return null;
    const handle = type === 'tcp' ? new TcpHandle() : new PipeHandle();
    if (native.accept(this.native, handle.native) === 0) return handle;
    handle.close();
    return null;
  }
}

class TerminalHandle extends StreamHandle {
  /**
   * @param {number} fd
   * @param {(errno: number) => Error} toError
   */
  constructor(fd, toError) {
    super((onRead) => {
      const terminal = native.createTerminal(fd, onRead);
      if (typeof terminal === 'number') throw toError(terminal);
      return terminal;
    });
  }

  /** @param {boolean} raw */
  setRawMode(raw) {
    return native.setRawMode(this.native, raw);
  }

  /** @param {number[]} out Receives the columns and rows. */
  getWindowSize(out) {
    const size = native.windowSize(this.native);
    if (typeof size === 'number') return size;
    [out[0], out[1]] = size;
    return 0;
  }
}

/**
 * An unopened handle of the kind that the descriptor needs.
 * @param {number} fd
 */
function handleForDescriptor(fd) {
  const kind = binding('stdio').descriptorKind(fd);
  if (kind === 'TCP') return new TcpHandle();
  if (kind === 'PIPE') return new PipeHandle();
  throw invalidDescriptorKind(kind);
}

module.exports = { StreamHandle, TcpHandle, PipeHandle, TerminalHandle, handleForDescriptor };
