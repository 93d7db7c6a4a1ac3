'use strict';

const { invalidThis, missingArgs } = require('../../base/errors.js');
const { DOMException } = require('../web/dom-exception.js');
const { EventTarget, defineEventHandler } = require('../web/event-target.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');
const { structuredClone } = require('../web/structured-clone.js');
const { Endpoint, Inbox, kInbox } = require('./inbox.js');
const { deliveryEvent } = require('./message-event.js');

const kName = Symbol('name');

/** @type {Map<string, Set<InstanceType<typeof Inbox>>>} The open channels, by name. */
const groups = new Map();

/**
 * @param {any} channel
 * @returns {BroadcastChannel}
 */
function checked(channel) {
  if (channel?.[kName] === undefined) throw invalidThis('BroadcastChannel');
  return channel;
}

class BroadcastChannel extends EventTarget {
  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this[kName] = `${name}`;
    const inbox = this[kInbox] = new Inbox(new Endpoint(), ({ data }) => {
      if (inbox.state === 'open') this.dispatchEvent(deliveryEvent(data, []));
    });
    inbox.setRef(true);
    inbox.setStarted(true);
    groups.set(this[kName], (groups.get(this[kName]) ?? new Set()).add(inbox));
  }

  get name() {
    return checked(this)[kName];
  }

  close() {
    checked(this)[kInbox].close();
    const group = groups.get(this[kName]);
    group?.delete(this[kInbox]);
    if (group?.size === 0) groups.delete(this[kName]);
  }

  /** @param {unknown} message */
  postMessage(message) {
    const own = checked(this)[kInbox];
    if (arguments.length === 0) throw missingArgs('message');
    if (own.state !== 'open') {
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    }
    // The sender's getters run once, and fail even if nobody listens.
    const data = structuredClone(message);
    for (const inbox of groups.get(this[kName]) ?? []) {
      if (inbox !== own) inbox.endpoint.put({ data: structuredClone(data), moved: [] });
    }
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
