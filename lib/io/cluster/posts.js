'use strict';

// The addresses that a primary holds for its workers. Each is closed with its last member.

const { UdpHandle } = require('../dgram/handle.js');
const { errnoNamed } = require('../net/errors.js');
const { PipeHandle } = require('../net/handles.js');
const { bindDescriptor, bindPath, bindTcp } = require('../net/listen.js');
const { Server } = require('../net/server.js');

/** @typedef {import('../net/sharing.js').Place} Place */
/** @typedef {InstanceType<typeof import('./line.js').Line>} Line */
/** @typedef {(answer: { errno: number, sockname?: object }, handle?: object) => void} Answer */

/**
 * @param {Place} place
 * @returns {{ handle: NetHandle, status: number }}
 */
function bindAt(place) {
  const { address, port, addressType, fd, readableAll, writableAll } = place;
  if (typeof addressType === 'string') {
    const handle = new UdpHandle();
    return { handle, status: fd ? handle.open(fd) : handle.bind(`${address}`, port, place) };
  }
  if (fd !== undefined) return bindDescriptor(fd);
  const bound = port < 0 ? bindPath(`${address}`) : bindTcp(address, port, place);
  /** @type {NetHandle} */
  const handle = bound.handle;
  if (bound.status < 0) return bound;
  // libuv holds back EADDRINUSE until the socket is next used.
  if (!(handle instanceof PipeHandle)) return { handle, status: handle.getsockname({}) };
  if (!readableAll && !writableAll) return bound;
  return { handle, status: handle.share(readableAll === true, writableAll === true) };
}

/** Every member gets the socket itself, and the system decides who hears what. */
class SharedPost {
  /** @type {Set<Line>} */
  members = new Set();

  #bound;

  /** @param {Place} place */
  constructor(place) {
    this.#bound = bindAt(place);
  }

  /**
   * @param {Line} member
   * @param {Answer} answer
   */
  add(member, answer) {
    const { handle, status } = this.#bound;
    this.members.add(member);
    answer({ errno: status }, status === 0 ? handle : undefined);
  }

  /** @param {Line} member */
  remove(member) {
    this.members.delete(member);
    if (this.members.size === 0) this.#bound.handle.close();
  }
}

/** The primary accepts each connection, and offers it to the member that has been idle longest. */
class DealingPost {
  /** @type {Set<Line>} */
  members = new Set();

  /** @type {Set<Line>} */
  #idle = new Set();

  /** The connection that each busy member has yet to answer for. @type {Map<Line, NetHandle>} */
  #offers = new Map();

  /** @type {Set<NetHandle>} */
  #undealt = new Set();

  /** Those who asked before the outcome was known. @type {(() => void)[]} */
  #askers = [];

  /** @type {Parameters<Answer>[0] | undefined} */
  #outcome;

  #key;
  #server = new Server();

  /**
   * @param {Place} place
   * @param {string} key
   */
  constructor({ address, port, fd, backlog, ipv6Only, readableAll, writableAll }, key) {
    this.#key = key;
    const where = port < 0
      ? { path: address, readableAll, writableAll }
      : { fd, port, host: address, ipv6Only };
    this.#server
      .on('error', (/** @type {{ errno?: number }} */ error) =>
        this.#settle({ errno: error.errno ?? errnoNamed('EINVAL') }))
      .on('listening', () => {
        binding('stream').expectToPassConnections(this.#server._handle.native);
        this.#server._handle.onconnection = (
          /** @type {number} */ _status, /** @type {NetHandle} */ client) => {
          if (client) this.#deal(client);
        };
        this.#settle({ errno: 0, sockname: this.#server.address() ?? undefined });
      })
      .listen({ ...where, backlog });
  }

  /** @param {Parameters<Answer>[0]} outcome */
  #settle(outcome) {
    this.#outcome = outcome;
    for (const tell of this.#askers.splice(0)) tell();
  }

  /**
   * @param {Line} member
   * @param {Answer} answer
   */
  add(member, answer) {
    this.members.add(member);
    const tell = () => {
      answer(/** @type {Parameters<Answer>[0]} */ (this.#outcome));
      this.#rest(member);
    };
    if (this.#outcome) tell();
    else this.#askers.push(tell);
  }

  /**
   * @param {Line} member
   * @param {boolean} [hasGone] Whether it will never answer.
   */
  remove(member, hasGone) {
    this.members.delete(member);
    this.#idle.delete(member);
    // It may have read from the connection, so no other can have it.
    if (hasGone) this.#offers.get(member)?.close();
    if (this.members.size > 0) return;
    this.#server.close();
    for (const client of this.#undealt) client.close();
  }

  /** @param {NetHandle} client */
  #deal(client) {
    const [member] = this.#idle;
    if (member) this.#offer(member, client);
    else if (this.members.size > 0) this.#undealt.add(client);
    else client.close();
  }

  /** @param {Line} member */
  #rest(member) {
    if (!this.members.has(member)) return;
    const [client] = this.#undealt;
    if (this.#undealt.delete(client)) this.#offer(member, client);
    else this.#idle.add(member);
  }

  /**
   * @param {Line} member
   * @param {NetHandle} client
   */
  #offer(member, client) {
    this.#idle.delete(member);
    const isSent = member.send({ act: 'newconn', key: this.#key }, client, ({ accepted }) => {
      this.#offers.delete(member);
      if (accepted) client.close();
      else this.#deal(client);
      this.#rest(member);
    });
    if (isSent) this.#offers.set(member, client);
    else this.#deal(client);
  }
}

module.exports = { DealingPost, SharedPost };
