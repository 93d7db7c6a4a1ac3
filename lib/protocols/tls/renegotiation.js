'use strict';

// A handshake costs a server much more than its client, so a server limits how often a client may
// ask for another.

const { now } = require('../../prelude/clock.js');
const { codedError } = require('../../base/errors.js');
const { defaults } = require('./defaults.js');

class RenegotiationLimit {
  isDisabled = false;

  #count = 0;
  #latestAt = -Infinity;

  /** @returns {Error | null} Why the client may not have the handshake that it has begun. */
  refusal() {
    if (this.isDisabled) {
      return codedError(Error, 'ERR_TLS_RENEGOTIATION_DISABLED',
        'TLS session renegotiation disabled for this socket');
    }
    const time = now();
    if (time - this.#latestAt >= defaults.CLIENT_RENEG_WINDOW * 1000) this.#count = 0;
    this.#latestAt = time;
    if (++this.#count <= defaults.CLIENT_RENEG_LIMIT) return null;
    return codedError(Error, 'ERR_TLS_SESSION_ATTACK', 'TLS session renegotiation attack detected');
  }
}

module.exports = { RenegotiationLimit };
