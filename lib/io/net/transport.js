'use strict';

// What a net.Socket asks of its `_handle`. TCP, pipe and terminal handles implement this
// interface, and so can a layer such as TLS: `new net.Socket({ handle })` takes any of them.

/**
 * 0 for success, a negative libuv code, or an Error, which the socket reports as it is.
 * @typedef {number | Error} Status
 */

/**
 * Where a transport sends what it reads. The socket assigns one to `transport.receiver`.
 * @typedef {object} Receiver
 * @property {(chunk: Buffer) => void} onData The chunk is the receiver's to keep.
 * @property {boolean} [needsOwnMemory] Otherwise small chunks share an ArrayBuffer, for speed.
 * @property {(status: Status) => void} onEnd 0 at the end of input, else the read's failure.
 */

/** @typedef {{ address?: string, family?: string, port?: number }} AddressInfo */

/**
 * @typedef {object} Transport
 * @property {Receiver | null} receiver
 * @property {() => Status} readStart
 * @property {() => Status} readStop
 * @property {(data: string | Uint8Array, encoding: string, done: (status: Status) => void)
 *   => Status} write Returns 0 if the data was taken whole, or a failure: `done` is then not
 *   called. Otherwise returns QUEUED and calls `done` later. A socket has one write in flight.
 * @property {(chunks: { chunk: string | Uint8Array, encoding: string }[],
 *   done: (status: Status) => void) => Status} writev As `write`.
 * @property {(done: (status: Status) => void) => Status} shutdown Ends the output. Returns QUEUED
 *   and calls `done` later, or returns the outcome.
 * @property {(done?: () => void) => void} close Always calls `done` later.
 * @property {boolean} [isClosing]
 * @property {number} bytesRead
 * @property {number} bytesWritten Bytes accepted by `write` and `writev`, sent or not.
 * @property {number} [writeQueueSize] Bytes accepted and not yet sent.
 * @property {boolean} [isFedByLoop] Whether each chunk is a callback of the loop.
 * @property {number} [fd]
 * @property {() => void} [ref]
 * @property {() => void} [unref]
 * @property {(out: AddressInfo) => number} [getsockname]
 * @property {(out: AddressInfo) => number} [getpeername]
 * @property {(enable: boolean) => number} [setNoDelay]
 * @property {(enable: boolean, delay: number, interval?: number, probes?: number) => number}
 *   [setKeepAlive] Times are in seconds.
 * @property {(value: number) => number} [setTypeOfService]
 * @property {() => number} [getTypeOfService]
 * @property {(done: () => void) => void} [reset] Closes with a TCP reset.
 */

/** The result of an operation that will call back. */
const QUEUED = 1;

/**
 * `socket[kTakeInput](consumer)` sends each incoming chunk straight to `consumer(chunk)`, past the
 * Readable side, starting with any that are buffered there. `pause()` and `resume()` then stop and
 * start the transport; 'end', 'error', 'close' and the idle timeout work as before.
 * `socket[kTakeInput](null)` gives the input back.
 */
const kTakeInput = Symbol('takeInput');

/**
 * `socket[kWrapTransport] = (raw) => transport` makes `connect()` put a layer over each TCP or pipe
 * handle. It is called once the raw handle has connected, before 'connect' is emitted and before
 * any queued write is sent.
 */
const kWrapTransport = Symbol('wrapTransport');

module.exports = { QUEUED, kTakeInput, kWrapTransport };
