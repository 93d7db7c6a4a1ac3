'use strict';

const { codedError, invalidThis } = require('../../base/errors.js');
const { Recipe, kTransfer, kTransferObstacle } = require('../web/clone-keys.js');
const {
  Event, defineEventHandler, dispatch, kListenersChanged,
} = require('../web/event-target.js');
const { conversionError } = require('../web/interfaces.js');
const { packValue, refuse, unpackValue } = require('../web/structured-clone.js');
const { Inbox, kInbox } = require('./inbox.js');
const { deliveryEvent } = require('./message-event.js');
const { NodeEventTarget, kCreateEvent } = require('./node-event-target.js');

const ports = binding('ports');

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

/**
 * @param {any} value
 * @returns {any[] | undefined} Undefined unless it has an iterator that works.
 */
function itemsOf(value) {
  if (Object(value) !== value || typeof value[Symbol.iterator] !== 'function') return undefined;
  const iterator = value[Symbol.iterator]();
  if (typeof iterator?.next !== 'function') return undefined;
  return [...{ [Symbol.iterator]: () => iterator }];
}

/** @param {any} listOrOptions */
function toTransferList(listOrOptions) {
  if (listOrOptions === undefined || listOrOptions === null) return [];
  if (Object(listOrOptions) !== listOrOptions) {
    throw conversionError('Optional transferList argument must be an iterable');
  }
  const list = itemsOf(listOrOptions);
  if (list !== undefined) return list;
  const { transfer = [] } = listOrOptions;
  const listed = itemsOf(transfer);
  if (listed !== undefined) return listed;
  throw conversionError('Optional options.transfer argument must be an iterable');
}

/**
 * @param {InstanceType<typeof NodeEventTarget>} port
 * @param {any} packed
 */
function deliver(port, packed) {
  /** @type {object[]} */
  const arrivals = [];
  let data;
  try {
    data = unpackValue(packed, arrivals);
  } catch (error) {
    port.emit('messageerror', error);
    return;
  }
  dispatch(port, 'message', data,
    () => deliveryEvent('message', data, arrivals.filter((item) => item instanceof Port)));
}

/** The constructor that programs see. */
function MessagePort() {
  throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
}

class Port extends NodeEventTarget {
  /** @param {Parcel} endpoint */
  constructor(endpoint) {
    super();
    this[kListening] = false;
    this[kInbox] = new Inbox(
      endpoint, (packed) => deliver(this, packed), () => this.dispatchEvent(new Event('close')));
    this[kInbox].announce(this);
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
    const losesChannel = transferList.some((item) => item?.[kInbox]?.isPeerOf(inbox));
    const packed = packValue(value, transferList);
    if (losesChannel) {
      ports.post(null, packed);
      process.emitWarning(
        'The target port was posted to itself, and the communication channel was lost');
      return true;
    }
    const isOpen = inbox.state === 'open';
    const hadPeer = inbox.post(packed);
    return isOpen ? hadPeer : undefined;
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
    if (typeof callback === 'function') this.once?.('close', callback);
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
    const isDelivery = type === 'message' || type === 'messageerror';
    return isDelivery ? deliveryEvent(type, value, []) : undefined;
  }

  [kTransferObstacle]() {
    if (this[kInbox].state === 'open') return undefined;
    return 'MessagePort in transfer list is already detached';
  }

  [kTransfer]() {
    return new Recipe(module, revivePort, undefined, { parcel: this[kInbox].detach() });
  }

  /**
   * @param {number} depth
   * @param {{ depth?: number | null }} options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return '[MessagePort]';
    const { state, refed } = inboxOf(this);
    return `MessagePort [EventTarget] ${inspect({ active: state !== 'closed', refed }, options)}`;
  }
}

MessagePort.prototype = Object.assign(Port.prototype, { constructor: MessagePort });
Object.setPrototypeOf(MessagePort, NodeEventTarget);

/**
 * @param {undefined} _
 * @param {Parcel} endpoint
 */
function revivePort(_, endpoint) {
  return new Port(endpoint);
}

/** @param {unknown[]} recipe A part of a packed message. */
function describesPort([, reviver]) {
  return reviver === revivePort.name;
}

/** @this {{ port1: Port, port2: Port }} */
function MessageChannel() {
  if (new.target === undefined) {
    const message = 'Class constructor MessageChannel cannot be invoked without `new`';
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', message);
  }
  const [first, second] = ports.newPair();
  this.port1 = new Port(first);
  this.port2 = new Port(second);
}

/** @param {any} port A port or a broadcast channel. */
function receiveMessageOnPort(port) {
  if (port?.[kInbox] === undefined) {
    throw conversionError('The "port" argument must be a MessagePort instance');
  }
  const taken = inboxOf(port).receive();
  return taken && { message: unpackValue(taken[0]) };
}

defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');

module.exports = { MessageChannel, MessagePort, describesPort, receiveMessageOnPort, revivePort };
