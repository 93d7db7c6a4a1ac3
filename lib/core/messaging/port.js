'use strict';

// Both ends of a channel are on one thread, so a message is cloned whole as it is posted.

const { codedError, invalidThis } = require('../../base/errors.js');
const { kTransfer, kTransferObstacle } = require('../web/clone-keys.js');
const {
  Event, defineEventHandler, dispatch, kListenersChanged,
} = require('../web/event-target.js');
const { conversionError, printAs } = require('../web/interfaces.js');
const { cloneWithTransfer, refuse } = require('../web/structured-clone.js');
const { Endpoint, Inbox, kInbox } = require('./inbox.js');
const { deliveryEvent } = require('./message-event.js');
const { NodeEventTarget, kCreateEvent } = require('./node-event-target.js');

const kListening = Symbol('listening');

/**
 * @param {any} port
 * @returns {InstanceType<typeof Inbox>}
 */
function inboxOf(port) {
  const inbox = port?.[kInbox];
  if (inbox === undefined) throw invalidThis('MessagePort');
  return inbox;
}

/** @param {any} value */
function isIterable(value) {
  return Object(value) === value && typeof value[Symbol.iterator] === 'function';
}

/** @param {any} listOrOptions */
function toTransferList(listOrOptions) {
  if (listOrOptions === undefined || listOrOptions === null) return [];
  if (Object(listOrOptions) !== listOrOptions) {
    throw conversionError('Optional transferList argument must be an iterable');
  }
  if (isIterable(listOrOptions)) return [...listOrOptions];
  const { transfer = [] } = listOrOptions;
  if (isIterable(transfer)) return [...transfer];
  throw conversionError('Optional options.transfer argument must be an iterable');
}

class MessagePort extends NodeEventTarget {
  /** @param {InstanceType<typeof Endpoint>} [endpoint] */
  constructor(endpoint = undefined) {
    if (!(endpoint instanceof Endpoint)) {
      throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
    }
    super();
    this[kListening] = false;
    this[kInbox] = new Inbox(
      endpoint,
      ({ data, moved }) => dispatch(this, 'message', data,
        () => deliveryEvent(data, moved.filter((item) => item instanceof MessagePort))),
      () => this.dispatchEvent(new Event('close')));
  }

  /**
   * @param {unknown} value
   * @param {Iterable<object> | { transfer?: Iterable<object> } | null} [transfer]
   */
  postMessage(value, transfer) {
    const inbox = inboxOf(this);
    if (arguments.length === 0) {
      const message = 'Not enough arguments to MessagePort.postMessage';
      throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
    }
    const transferList = toTransferList(transfer);
    if (transferList.includes(this)) refuse('Transfer list contains source port');
    const message = cloneWithTransfer(value, transferList);
    const { peer } = inbox.endpoint;
    if (inbox.state !== 'open') return undefined;
    const lost = message.moved.find((/** @type {any} */ item) => item[kInbox]?.endpoint === peer);
    if (lost === undefined) {
      peer?.put(message);
    } else {
      process.emitWarning(
        'The target port was posted to itself, and the communication channel was lost');
      inboxOf(lost).close();
    }
    return peer !== null;
  }

  start() {
    inboxOf(this).setStarted(true);
  }

  ref() {
    inboxOf(this).setRef(true);
  }

  unref() {
    inboxOf(this).setRef(false);
  }

  hasRef() {
    return inboxOf(this).refed;
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    inboxOf(this).close();
  }

  /**
   * The first `message` listener starts and refs the port, and the loss of the last undoes both.
   * @param {string} type
   * @param {number} count
   */
  [kListenersChanged](type, count) {
    if (type !== 'message' || this[kListening] === count > 0) return;
    this[kListening] = count > 0;
    this[kInbox].setRef(count > 0);
    this[kInbox].setStarted(count > 0);
  }

  /**
   * @param {string} type
   * @param {unknown} value
   */
  [kCreateEvent](type, value) {
    return type === 'message' ? deliveryEvent(value, []) : undefined;
  }

  [kTransferObstacle]() {
    if (this[kInbox].state === 'open') return undefined;
    return 'MessagePort in transfer list is already detached';
  }

  [kTransfer]() {
    return new MessagePort(this[kInbox].detach());
  }
}

class MessageChannel {
  constructor() {
    const [first, second] = [new Endpoint(), new Endpoint()];
    first.peer = second;
    second.peer = first;
    this.port1 = new MessagePort(first);
    this.port2 = new MessagePort(second);
  }
}

/** @param {any} port A port or a broadcast channel. */
function receiveMessageOnPort(port) {
  if (port?.[kInbox] === undefined) {
    throw conversionError('The "port" argument must be a MessagePort instance');
  }
  const message = inboxOf(port).receive();
  return message && { message: message.data };
}

defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');
printAs(MessagePort, (port) => (
  { active: inboxOf(port).state !== 'closed', refed: inboxOf(port).refed }));

module.exports = { MessageChannel, MessagePort, receiveMessageOnPort };
