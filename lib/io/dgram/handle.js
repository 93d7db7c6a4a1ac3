'use strict';

// A UDP socket of the system. A number among the results is 0, a count or a negative libuv code.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { errnoNamed, statusIs } = require('../net/errors.js');
const { PipeHandle } = require('../net/handles.js');
const { isIP } = require('../net/ip.js');
const { openHandles } = require('../net/open-handles.js');

const native = binding('datagram');

/** @typedef {{ address: string, family: string, port: number }} Endpoint */

const [IPV6_ONLY, REUSE_ADDRESS, REUSE_PORT] = native.bindFlags();

/**
 * @param {string} address
 * @param {number} port
 * @returns {Endpoint}
 */
const toEndpoint = (address, port) =>
  ({ address, family: address.includes(':') ? 'IPv6' : 'IPv4', port });

class UdpHandle {
  /** The socket that has it. @type {object | undefined} */
  owner;

  /** @type {((status: number, message?: Buffer, sender?: Endpoint) => void) | null} */
  onmessage = null;

  #referenced = true;

  constructor() {
    this.native = native.create((message, address, port) => {
      if (typeof message === 'number') this.onmessage?.(message);
      else this.onmessage?.(0, Buffer.from(message), toEndpoint(address, port));
    });
    openHandles.add(this);
  }

  /**
   * A channel passes only streams, so a socket travels as a stream on a copy of its descriptor.
   * @returns {InstanceType<typeof PipeHandle> | null} Nothing if it has no descriptor.
   */
  toCarrier() {
    const fd = native.duplicate(this.fd);
    if (fd < 0) return null;
    const carrier = new PipeHandle();
    carrier.open(fd);
    return carrier;
  }

  /** @param {{ fd: number, close(): void }} carrier */
  static fromCarrier(carrier) {
    const handle = new UdpHandle();
    const fd = native.duplicate(carrier.fd);
    if (fd >= 0) native.open(handle.native, fd);
    carrier.close();
    return handle;
  }

  /** @param {number} fd */
  open(fd) {
    const isUdp = binding('stdio').descriptorKind(fd) === 'UDP';
    return isUdp ? native.open(this.native, fd) : errnoNamed('EINVAL');
  }

  /**
   * @param {string} address
   * @param {number} port
   * @param {SocketOptions} options
   */
  bind(address, port, { ipv6Only, reuseAddr, reusePort }) {
    if (!isIP(address)) return errnoNamed('EINVAL');
    const flags = (ipv6Only ? IPV6_ONLY : 0) | (reuseAddr ? REUSE_ADDRESS : 0) |
      (reusePort ? REUSE_PORT : 0);
    return native.bind(this.native, address, port, flags);
  }

  /**
   * @param {string} [address] Without one, it disconnects.
   * @param {number} [port]
   */
  connect(address, port = 0) {
    if (address !== undefined && !isIP(address)) return errnoNamed('EINVAL');
    return native.connect(this.native, address, port);
  }

  /** @param {boolean} remote */
  endpoint(remote) {
    const found = native.endpoint(this.native, remote);
    return typeof found === 'number' ? found : toEndpoint(...found);
  }

  readStart() {
    return native.readStart(this.native);
  }

  /**
   * @param {Uint8Array} message
   * @param {string | undefined} address Absent for the peer of a connected socket.
   * @param {number} port
   * @param {(status: number) => void} done Never called at once.
   */
  send(message, address, port, done) {
    let status = address === undefined || isIP(address)
      ? native.trySend(this.native, message, address, port)
      : errnoNamed('EINVAL');
    if (statusIs(status, 'EAGAIN')) {
      status = native.send(this.native, message, address, port, done);
      if (status === 0) return;
    }
    nextTick(done, Math.min(status, 0));
  }

  close() {
    this.onmessage = null;
    openHandles.delete(this);
    native.close(this.native);
  }

  ref() {
    native.setReferenced(this.native, (this.#referenced = true));
  }

  unref() {
    native.setReferenced(this.native, (this.#referenced = false));
  }

  hasRef() {
    return this.#referenced;
  }

  get fd() {
    return native.descriptor(this.native);
  }
}

module.exports = { UdpHandle };
