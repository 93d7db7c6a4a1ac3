'use strict';

// server.listen(): from its many argument forms to a listening handle.

const { tracingChannel } = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const { addressError, bindError, errnoError } = require('../../base/system-errors.js');
const { validateAbortSignal } = require('../../base/validate.js');
const { isPath, normalizeConnectArgs, validatePort } = require('./arguments.js');
const { alreadyListening, errnoNamed } = require('./errors.js');
const { PipeHandle, StreamHandle, TcpHandle } = require('./handles.js');
const { isIP } = require('./ip.js');
const { sharing } = require('./sharing.js');

/** @typedef {InstanceType<typeof StreamHandle>} Handle */

/**
 * A handle that is ready to listen unless `status` is negative, and where it is bound.
 * @typedef {{ handle: Handle, status: number, address: string | null, port: number }} Binding
 */

const DEFAULT_BACKLOG = 511;

/** @type {Record<string, any>} */
const listenTrace = tracingChannel('net.server.listen');

/**
 * @param {string | null} address Null for every interface, of both families if there is IPv6.
 * @param {number} port
 * @param {ListenOptions} options
 * @returns {Binding}
 */
function bindTcp(address, port, options) {
  const handle = new TcpHandle(true);
  const local = address ?? '::';
  const ipv6Only = options.ipv6Only && local.includes(':');
  const status = handle.bind(local, port, { ipv6Only, reusePort: options.reusePort });
  if (status === 0 || address !== null) return { handle, status, address: local, port };
  handle.close();
  return bindTcp('0.0.0.0', port, options);
}

/**
 * @param {string} path
 * @returns {Binding}
 */
function bindPath(path) {
  const handle = new PipeHandle();
  return { handle, status: handle.bind(path), address: path, port: -1 };
}

/**
 * @param {number} fd
 * @returns {Binding}
 */
function bindDescriptor(fd) {
  const kind = fd === (fd | 0) ? binding('stdio').descriptorKind(fd) : 'UNKNOWN';
  const handle = kind === 'TCP' ? new TcpHandle(true) : new PipeHandle();
  const status = kind === 'TCP' || kind === 'PIPE' ? handle.open(fd) : errnoNamed('EINVAL');
  return { handle, status, address: null, port: 0 };
}

/**
 * The handle that the options are, or hold.
 * @param {NetServer} server
 * @param {any} options
 * @returns {Handle | null}
 */
function givenHandle(server, options) {
  const source = options._handle ?? options.handle ?? options;
  if (!source.isBoundSocket) return source instanceof StreamHandle ? source : null;
  if (source.isPipe) server._pipeName = source.address();
  return require('./bound-socket.js').adopt(source);
}

/**
 * @param {NetServer} server
 * @param {InstanceType<typeof import('../../core/web/abort.js').AbortSignal>} signal
 */
function closeOnAbort(server, signal) {
  validateAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal.aborted) {
    nextTick(close);
    return;
  }
  const listener = addAbortListener(signal, close);
  server.once('close', () => listener[Symbol.dispose]());
}

/**
 * @param {NetServer} server
 * @param {Binding} binding
 * @param {number} backlog
 * @param {Handle['onconnection']} onConnection
 */
function startListening(server, { handle, status, address, port }, backlog, onConnection) {
  const outcome = status || handle.listen(backlog);
  if (outcome < 0) {
    handle.close();
    const error = bindError(outcome, 'listen', address, port);
    if (listenTrace.hasSubscribers) listenTrace.error.publish({ server, error });
    nextTick(() => server.emit('error', error));
    return;
  }
  handle.onconnection = onConnection;
  handle.owner = server;
  server._handle = handle;
  server._connectionKey = `${port < 0 ? -1 : isIP(address)}:${address}:${port}`;
  if (server._unref) handle.unref();
  if (listenTrace.hasSubscribers) listenTrace.asyncEnd.publish({ server });
  nextTick(() => server._handle && server.emit('listening'));
}

/**
 * A cluster's worker asks the primary for its handle.
 * @param {NetServer} server
 * @param {import('./sharing.js').Place} place
 * @param {ListenOptions} options
 * @param {(binding: Binding) => void} start
 * @returns {boolean} Whether it did.
 */
function borrow(server, place, options, start) {
  if (sharing.borrow === null || options.exclusive || options.reusePort) return false;
  const id = server._listeningId;
  const { address, port } = place;
  const { backlog, ipv6Only, readableAll, writableAll } = options;
  const request = { ...place, backlog, ipv6Only, readableAll, writableAll };
  sharing.borrow(server, request, (status, handle) => {
    if (id !== server._listeningId) handle?.close();
    else if (status < 0) server.emit('error', addressError(status, 'bind', address, port));
    else start({ handle, status, address, port });
  });
  return true;
}

/**
 * @param {NetServer} server
 * @param {number} port
 * @param {ListenOptions} options
 * @param {(binding: Binding) => void} start
 */
function listenOnPort(server, port, options, start) {
  /** @param {string | null} address */
  const listenAt = (address) => {
    const place = { address, port, addressType: isIP(address) || 4 };
    if (!borrow(server, place, options, start)) start(bindTcp(address, port, options));
  };
  if (!options.host) return listenAt(null);
  const id = server._listeningId;
  /**
   * @param {Error | null} error
   * @param {{ address: string }[]} found
   */
  const onLookup = (error, found) => {
    if (id !== server._listeningId) return;
    if (error) {
      server.emit('error', error);
      return;
    }
    // A link-local address cannot be bound without naming its interface.
    const { address } = found.find((each) => !/^fe[89ab].:/i.test(each.address)) ?? found[0];
    listenAt(address);
  };
  require('../dns/index.js').lookup(options.host, { all: true }, onLookup);
}

/**
 * @param {NetServer} server
 * @param {string} path
 * @param {ListenOptions} options
 * @param {(binding: Binding) => void} start
 */
function listenOnPath(server, path, options, start) {
  const readable = options.readableAll === true;
  const writable = options.writableAll === true;
  if (path.startsWith('\0') && (readable || writable)) {
    const reason =
      'can not set readableAll or writableAll to true when path is abstract unix socket';
    throw invalidArgValue('options', options, reason);
  }
  server._pipeName = path;
  if (borrow(server, { address: path, port: -1, addressType: -1 }, options, start)) return;
  const bound = bindPath(path);
  const { handle } = bound;
  if (bound.status === 0 && (readable || writable) && handle instanceof PipeHandle) {
    const status = handle.share(readable, writable);
    if (status < 0) {
      handle.close();
      throw errnoError(status, 'uv_pipe_chmod');
    }
  }
  start(bound);
}

/**
 * @param {NetServer} server
 * @param {unknown[]} args
 * @param {Handle['onconnection']} onConnection
 */
function listen(server, args, onConnection) {
  const [options, onListening] = normalizeConnectArgs(args);
  if (server._handle) throw alreadyListening();
  if (listenTrace.hasSubscribers) listenTrace.asyncStart.publish({ server, options });
  if (onListening !== null) server.once('listening', onListening);
  server._listeningId++;

  const backlogs = [options.backlog, args[1], args[2]].filter((each) => typeof each !== 'symbol');
  const backlog = backlogs.map(Number).find((each) => each > 0) ?? DEFAULT_BACKLOG;
  /** @param {Binding} bound */
  const start = (bound) => startListening(server, bound, backlog | 0, onConnection);

  const handle = givenHandle(server, options);
  if (options.signal !== undefined) closeOnAbort(server, options.signal);
  if (handle) return start({ handle, status: 0, address: null, port: -1 });
  const { fd, path } = options;
  const settings = sharing.borrow === null ? options : { ...options, backlog };
  if (typeof fd === 'number' && fd >= 0) {
    /** @type {import('./sharing.js').Place} */
    const place = { address: null, port: 0, addressType: null, fd };
    return borrow(server, place, settings, start) || start(bindDescriptor(fd));
  }

  const anyPort = args.length === 0 || typeof args[0] === 'function';
  const port = anyPort ? 0 : (options.port ?? ('port' in options && !path ? 0 : undefined));
  if (typeof port === 'number' || typeof port === 'string') {
    return listenOnPort(server, validatePort(port, 'options.port'), settings, start);
  }
  if (isPath(path)) return listenOnPath(server, path, settings, start);
  if ('port' in options || 'path' in options) throw invalidArgValue('options', options);
  throw invalidArgValue('options', options, 'must have the property "port" or "path"');
}

module.exports = { listen, bindDescriptor, bindPath, bindTcp };
