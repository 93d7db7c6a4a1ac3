'use strict';

// The cluster module of a worker. Its servers and UDP sockets get their handles from the primary.

const { resolve } = require('../../base/path/posix.js');
const { sharing } = require('../net/sharing.js');
const { Line } = require('./line.js');
const { cluster, Worker } = require('./shared.js');

/** @typedef {import('../net/sharing.js').Place} Place */

/** @type {InstanceType<typeof Line>} */
let line;

/** @type {{ countServers(change: number): void }} */
let channel;

/** By the key of the primary's post. @type {Map<string, NetHandle>} */
const borrowed = new Map();

/** The places asked for and not yet given back, each with its index. @type {Set<string>} */
const claims = new Set();

/** Stands for a socket on which the primary listens. */
class DealtHandle {
  /** @type {NetServer | undefined} */
  owner;

  /** @type {((status: number, client: NetHandle) => void) | null} */
  onconnection = null;

  #referenced = false;

  /** @param {object | string | undefined} name */
  constructor(name) {
    this.ref();
    if (typeof name !== 'object') return;
    this.getsockname = (/** @type {object} */ out) => {
      Object.assign(out, name);
      return 0;
    };
  }

  listen() {
    return 0;
  }

  close() {
    this.unref();
  }

  ref() {
    if (!this.#referenced) channel.countServers(1);
    this.#referenced = true;
  }

  unref() {
    if (this.#referenced) channel.countServers(-1);
    this.#referenced = false;
  }
}

/**
 * @param {import('./line.js').Note} request
 * @param {NetHandle} [client]
 */
function onOffer(request, client) {
  const handle = borrowed.get(request.key);
  const server = handle?.owner;
  const isFull = server?._connections >= (server?.maxConnections ?? Infinity);
  const accepted = Boolean(client && server) && (!isFull || Boolean(server.dropMaxConnection));
  line.reply(request, { accepted });
  if (accepted) handle?.onconnection(0, client);
  else client?.close();
}

/**
 * The primary may be in another directory.
 * @param {Place} place
 */
function addressForPrimary({ address, port }) {
  if (port >= 0 || address === null || address.startsWith('\0')) return address;
  return resolve(address);
}

/**
 * @param {NetStream} owner
 * @param {Place} place
 * @param {import('../net/sharing.js').OnBorrowed} done
 */
function getServer(owner, place, done) {
  const { address, port, addressType, fd } = place;
  let index = 0;
  const claim = () => JSON.stringify([address, port, addressType, fd, index]);
  while (claims.has(claim())) index++;
  claims.add(claim());

  const data = owner._getServerData?.();
  const request = { act: 'queryServer', ...place, address: addressForPrimary(place), index, data };
  line.send(request, undefined, ({ errno, key, sockname, data: shared }, given) => {
    if (errno < 0) {
      claims.delete(claim());
      return done(errno);
    }
    if (shared) owner._setServerData?.(shared);
    const handle = given ?? new DealtHandle(sockname);
    const { close } = handle;
    borrowed.set(key, handle);
    handle.close = (/** @type {unknown[]} */ ...args) => {
      if (borrowed.get(key) === handle) {
        borrowed.delete(key);
        claims.delete(claim());
        line.send({ act: 'close', key });
      }
      close.apply(handle, args);
    };
    owner.once('listening', () => {
      if (borrowed.get(key) !== handle) return;
      cluster.worker.state = 'listening';
      const chosen = owner.address()?.port ?? port;
      line.send({ act: 'listening', addressType, address, port: chosen, fd });
    });
    done(0, handle);
  });
}

/**
 * Closes every server, waits for their connections to end, and then closes the channel.
 * @param {boolean} wasAsked Whether the primary knows already.
 */
function leave(wasAsked) {
  cluster.worker.exitedAfterDisconnect = true;
  const hangUp = () => process.connected && process.disconnect();
  let open = borrowed.size + 1;
  const onClosed = () => {
    if (--open > 0) return;
    if (wasAsked) hangUp();
    else line.send({ act: 'exitedAfterDisconnect' }, undefined, hangUp);
  };
  for (const handle of [...borrowed.values()]) handle.owner.close(onClosed);
  onClosed();
}

const methods = {
  /** @this {NetStream} */
  disconnect() {
    if (this.state !== 'disconnecting' && this.state !== 'destroying') {
      this.state = 'disconnecting';
      leave(false);
    }
    return this;
  },

  /** @this {NetStream} */
  destroy() {
    if (this.state === 'destroying') return;
    this.exitedAfterDisconnect = true;
    if (!this.isConnected()) process.exit(0);
    this.state = 'destroying';
    line.send({ act: 'exitedAfterDisconnect' }, undefined, () => {
      if (process.connected) process.disconnect();
    });
    process.once('disconnect', () => process.exit(0));
  },
};

/**
 * Makes this process the worker that NODE_UNIQUE_ID names.
 * @param {typeof channel} toPrimary
 */
function join(toPrimary) {
  channel = toPrimary;
  const id = Number(process.env.NODE_UNIQUE_ID);
  delete process.env.NODE_UNIQUE_ID;
  const worker = new Worker({ id, process, state: 'online' });
  Object.assign(Worker.prototype, methods);
  Object.assign(
    cluster, { isWorker: true, isMaster: false, isPrimary: false, worker, _getServer: getServer });
  // Through the module, where programs can wrap it.
  sharing.borrow = (owner, place, done) => cluster._getServer(owner, place, done);

  process.once('disconnect', () => {
    worker.emit('disconnect');
    // The primary has died, or the program has closed the channel itself.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  line = new Line(process, { newconn: onOffer, disconnect: () => leave(true) });
  line.send({ act: 'online' });
}

module.exports = { join };
