'use strict';

const { invalidThis, missingArgs } = require('../../base/errors.js');
const { DOMException } = require('../web/dom-exception.js');
const { EventTarget, defineEventHandler } = require('../web/event-target.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');
const { packValue, unpackValue } = require('../web/structured-clone.js');
const { Inbox, kInbox } = require('./inbox.js');
const { deliveryEvent } = require('./message-event.js');

const kName = Symbol('name');

/**
 * @param {any} channel
 * @returns {BroadcastChannel}
 */
function checked(channel) {
  if (channel?.[kName] === undefined) throw invalidThis('BroadcastChannel');
  return channel;
}

/** @param {any} packed */
function eventFor(packed) {
  try {
    return deliveryEvent('message', unpackValue(packed), []);
  } catch (error) {
    return deliveryEvent('messageerror', error, []);
  }
}

class BroadcastChannel extends EventTarget {
  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this[kName] = `${name}`;
    // As JSON, a name with a lone surrogate survives the way to UTF-8.
    const endpoint = binding('ports').join(`broadcast ${JSON.stringify(this[kName])}`);
    const inbox = this[kInbox] = new Inbox(endpoint, (packed) => {
      if (inbox.state === 'open') this.dispatchEvent(eventFor(packed));
    });
    inbox.announce(this);
    inbox.setRef(true);
    inbox.setStarted(true);
  }

  get name() {
    return checked(this)[kName];
  }

  close() {
    checked(this)[kInbox].close();
  }

  /** @param {unknown} message */
  postMessage(message) {
    const own = checked(this)[kInbox];
    if (arguments.length === 0) throw missingArgs('message');
    if (own.state !== 'open') {
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    }
    own.post(packValue(message));
  }

  ref() {
    checked(this)[kInbox].setRef(true);
    return this;
  }

  unref() {
    checked(this)[kInbox].setRef(false);
    return this;
  }
}

defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
exposeInterface(BroadcastChannel);
printAs(BroadcastChannel, (channel) => (
  { name: channel.name, active: channel[kInbox].state === 'open' }), String);

module.exports = { BroadcastChannel };
