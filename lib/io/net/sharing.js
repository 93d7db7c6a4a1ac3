'use strict';

/**
 * Where a server or a UDP socket would be bound. `addressType` is 4 or 6 for TCP, -1 for a path,
 * and 'udp4' or 'udp6'.
 * @typedef {{ address: string | null, port: number, addressType: number | string | null,
 *   fd?: number } & ListenOptions} Place
 */

/** @typedef {(status: number, handle?: any) => void} OnBorrowed */

/** In a cluster's worker, `borrow` gets a handle from the primary in place of binding one. */
const sharing = {
  /** @type {((owner: NetStream, place: Place, done: OnBorrowed) => void) | null} */
  borrow: null,
};

module.exports = { sharing };
