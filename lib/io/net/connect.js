'use strict';

// socket.connect(): from options to a list of addresses, and from those to a connected handle.

const { channel } = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { setTimeout, clearTimeout } = require('../../prelude/timers.js');
const { invalidArgType, missingArgs } = require('../../base/errors.js');
const { startTiming } = require('../../core/perf/observed.js');
const { addressError } = require('../../base/system-errors.js');
const validate = require('../../base/validate.js');
const { validatePort } = require('./arguments.js');
const defaults = require('./defaults.js');
const errors = require('./errors.js');
const { PipeHandle, TcpHandle } = require('./handles.js');
const { isIP } = require('./ip.js');
const { attachHandle, stateOf } = require('./socket.js');
const { kWrapTransport } = require('./transport.js');

/** @typedef {{ address: string, family: number }} Candidate Family 0 is a local socket. */

const clientSockets = channel('net.client.socket');

/** The dialer that each socket now listens to. @type {WeakMap<NetSocket, Dialer>} */
const dialers = new WeakMap();

/** One call of `connect`. It tries each candidate in turn until one answers. */
class Dialer {
  #socket;
  #options;
  #port;

  /** @type {Candidate[]} */
  #candidates = [];

  /** @type {Error[]} */
  #failures = [];

  #attemptTimeout = 0;

  /**
   * @param {NetSocket} socket
   * @param {ConnectOptions} options
   * @param {number} port
   */
  constructor(socket, options, port) {
    this.#socket = socket;
    this.#options = options;
    this.#port = port;
    dialers.set(socket, this);
  }

  /** False once the socket has been destroyed, or told to connect elsewhere. */
  get isWanted() {
    return this.#socket.connecting && dialers.get(this.#socket) === this;
  }

  /**
   * @param {Candidate[]} candidates
   * @param {number} [attemptTimeout] How long each but the last may take.
   */
  dial(candidates, attemptTimeout = 0) {
    if (!this.isWanted) return;
    this.#candidates = candidates;
    this.#attemptTimeout = attemptTimeout;
    if (candidates.length > 1) this.#socket.autoSelectFamilyAttemptedAddresses = [];
    this.#attempt(candidates[0]);
  }

  /** @param {Candidate} candidate */
  #attempt(candidate) {
    const socket = this.#socket;
    const port = this.#port;
    const { address, family } = candidate;
    const handle = /** @type {TcpHandle | PipeHandle} */ (socket._handle);
    const refusal = handle instanceof TcpHandle ? this.#prepare(handle, candidate) : null;
    if (refusal) return this.#fail(refusal);
    if (family !== 0) {
      socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);
      socket.emit('connectionAttempt', address, port, family);
      if (!this.isWanted) return;
    }

    const finishTiming = family === 0 ? null : startTiming('net', 'connect');
    const giveUp = () => {
      socket.emit('connectionAttemptTimeout', address, port, family);
      this.#fail(addressError(errors.errnoNamed('ETIMEDOUT'), 'connect', address, port));
    };
    const isLast = candidate === this.#candidates.at(-1);
    const timer = isLast ? undefined : setTimeout(giveUp, this.#attemptTimeout).unref();
    /**
     * @param {number} status
     * @param {string} [detail]
     */
    const settle = (status, detail = '') => {
      clearTimeout(timer);
      if (!this.isWanted || socket._handle !== handle) return;
      if (status === 0) {
        this.#succeed(handle);
        finishTiming?.({ host: address, port });
        return;
      }
      const error = addressError(status, 'connect', address, family === 0 ? undefined : port);
      error.message += detail;
      if (family !== 0) socket.emit('connectionAttemptFailed', address, port, family, error);
      this.#fail(error);
    };
    const status = handle.connect({ oncomplete: (outcome) => settle(outcome) }, address, port);
    if (status < 0) settle(status, ` - Local (${socket.localAddress}:${socket.localPort})`);
  }

  /**
   * Checks the block list and binds the local end.
   * @param {TcpHandle} handle
   * @param {Candidate} candidate
   * @returns {Error | null}
   */
  #prepare(handle, { address, family }) {
    const { localAddress, localPort = 0 } = this.#options;
    const blockList = stateOf(this.#socket).blockList;
    if (blockList?.check(address, `ipv${family}`)) return errors.ipBlocked(address);
    if (!localAddress && !localPort) return null;
    const local = localAddress || (family === 4 ? '0.0.0.0' : '::');
    // libuv holds back EADDRINUSE until the socket is next used.
    const status = handle.bind(local, localPort & 0xffff) || handle.getsockname({});
    return status < 0 ? addressError(status, 'bind', local, localPort) : null;
  }

  /** @param {Error} error */
  #fail(error) {
    if (!this.isWanted) return;
    const socket = this.#socket;
    const failures = this.#failures;
    const next = this.#candidates[failures.push(error)];
    if (next !== undefined) {
      socket._handle?.close();
      attachHandle(socket, new TcpHandle());
      this.#attempt(next);
    } else if (failures.length === 1) {
      socket.destroy(error);
    } else {
      const code = Reflect.get(failures[0], 'code');
      socket.destroy(Object.assign(new AggregateError(failures), { code }));
    }
  }

  /** @param {NetHandle} handle */
  #succeed(handle) {
    const socket = this.#socket;
    socket.connecting = false;
    socket._sockname = null;
    stateOf(socket).tcp.applyTo(handle);
    if (socket[kWrapTransport]) attachHandle(socket, socket[kWrapTransport](handle));
    socket._unrefTimer();
    socket.emit('connect');
    socket.emit('ready');
    // Reading from the start notices a peer that closes without sending anything.
    if (!socket.isPaused()) socket.read(0);
  }
}

/**
 * Alternates between the families, starting with that of the first address (RFC 8305).
 * @param {Candidate[]} addresses
 */
function alternateFamilies(addresses) {
  const unique = [...new Map(addresses.map((each) => [each.address, each])).values()];
  const preferred = unique.filter(({ family }) => family === unique[0].family);
  const others = unique.filter(({ family }) => family !== unique[0].family);
  const ordered = preferred.flatMap((each, index) => [each, ...others.slice(index, index + 1)]);
  return ordered.concat(others.slice(preferred.length));
}

/**
 * Why an address from a `lookup` function cannot be used, if it cannot.
 * @param {Partial<Candidate>} candidate
 * @param {string} host
 * @param {ConnectOptions} options
 */
function faultIn({ address, family }, host, { port }) {
  if (typeof address !== 'string' || !isIP(address)) return errors.invalidIpAddress(address);
  return family === 4 || family === 6 ? null : errors.invalidAddressFamily(family, host, port);
}

/** @param {ConnectOptions} options */
function readAutoSelect({ autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout }) {
  const enabled = autoSelectFamily ?? defaults.getDefaultAutoSelectFamily();
  validate.validateBoolean(enabled, 'options.autoSelectFamily');
  const attemptTimeout = defaults.validateAttemptTimeout(
    timeout ?? defaults.getDefaultAutoSelectFamilyAttemptTimeout(),
    'options.autoSelectFamilyAttemptTimeout',
  );
  return { enabled, attemptTimeout };
}

/**
 * @param {NetSocket} socket
 * @param {Dialer} dialer
 * @param {string} host
 * @param {ConnectOptions} options
 * @param {{ enabled: boolean, attemptTimeout: number }} autoSelect
 */
function lookUpAndDial(socket, dialer, host, options, autoSelect) {
  const dns = require('../dns/index.js');
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : options.family;
  const anyFamily = family !== 4 && family !== 6;
  const all = anyFamily && autoSelect.enabled && !options.localAddress;
  const hints = options.hints || (anyFamily ? dns.ADDRCONFIG : 0);
  /** @param {Error} error */
  const fail = (error) => nextTick(() => dialer.isWanted && socket.destroy(error));

  /**
   * @param {Error | null} error
   * @param {any} found One address, or with `all` a list of them.
   * @param {number} foundFamily
   */
  function onLookup(error, found, foundFamily) {
    if (error) {
      socket.emit('lookup', error, undefined, undefined, host);
      return fail(error);
    }
    /** @type {Candidate[]} */
    const listed = all && Array.isArray(found) ? found : [];
    const addresses = all ? listed : [{ address: found, family: foundFamily }];
    for (const each of addresses) {
      if (dialer.isWanted) socket.emit('lookup', error, each.address, each.family, host);
    }
    const usable = addresses.filter((each) => faultIn(each, host, options) === null);
    if (usable.length === 0) return fail(faultIn(addresses[0] ?? {}, host, options));
    socket._unrefTimer();
    dialer.dial(alternateFamilies(usable), autoSelect.attemptTimeout);
  }

  socket._host = host;
  const lookup = options.lookup ?? dns.lookup;
  lookup(host, all ? { family, hints, all } : { family, hints }, onLookup);
}

/**
 * @param {NetSocket} socket
 * @param {ConnectOptions} options
 */
function connectTcp(socket, options) {
  const { localAddress, localPort, lookup, port } = options;
  const host = options.host || 'localhost';
  validate.validateString(host, 'options.host');
  validate.refuseNullBytes(host, 'options.host');
  if (localAddress && !isIP(localAddress)) throw errors.invalidIpAddress(localAddress);
  if (localPort) validate.validateNumber(localPort, 'options.localPort');
  if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
    throw invalidArgType('options.port', ['number', 'string'], port);
  }
  const dialer = new Dialer(socket, options, validatePort(port ?? 0));
  const autoSelect = readAutoSelect(options);
  const family = isIP(host);
  if (family !== 0) {
    nextTick(() => dialer.dial([{ address: host, family }]));
    return;
  }
  if (lookup !== undefined && lookup !== null) validate.validateFunction(lookup, 'options.lookup');
  lookUpAndDial(socket, dialer, host, options, autoSelect);
}

/**
 * @param {NetSocket} socket
 * @param {ConnectOptions} options
 * @param {(() => void) | null} onConnect
 */
function connect(socket, options, onConnect) {
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  if (onConnect !== null) socket.once('connect', onConnect);
  const { path, port } = options;
  if (port === undefined && (path === undefined || path === null)) {
    throw missingArgs(['options', 'port', 'path']);
  }
  if (path) validate.validateString(path, 'options.path');
  if (socket._parent?.connecting) return;

  stateOf(socket).peerEnded = false;
  if (!socket._handle) {
    // A socket may be used again once it has closed, but not once its signal has been aborted.
    if (socket.destroyed && options.signal?.aborted) return;
    socket._undestroy();
    attachHandle(socket, path ? new PipeHandle() : new TcpHandle());
  }
  socket._unrefTimer();
  socket.connecting = true;
  if (path) new Dialer(socket, options, 0).dial([{ address: path, family: 0 }]);
  else connectTcp(socket, options);
}

module.exports = { connect };
