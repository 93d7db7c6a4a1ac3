'use strict';

const { Event } = require('../web/event.js');
const { exposeInterface } = require('../web/interfaces.js');

/**
 * @typedef {object} MessageEventInit
 * @property {boolean} [bubbles]
 * @property {boolean} [cancelable]
 * @property {unknown} [data]
 * @property {unknown} [origin]
 * @property {unknown} [lastEventId]
 * @property {object | null} [source]
 * @property {any} [ports]
 */

/** @param {string} problem */
function constructorError(problem) {
  return new TypeError(`MessageEvent constructor: ${problem}.`);
}

/** @param {unknown} value */
function show(value) {
  return require('../inspect/inspect.js').inspect(value);
}

/**
 * @param {object} value
 * @param {string} name
 */
function checkPort(value, name) {
  if (value instanceof require('./port.js').MessagePort) return value;
  throw constructorError(
    `Expected eventInitDict.${name} ("${show(value)}") to be an instance of MessagePort`);
}

/** @param {MessageEventInit} init */
function toFields({ data = null, origin = '', lastEventId = '', source = null, ports = [] }) {
  if (Object(ports) !== ports || typeof ports[Symbol.iterator] !== 'function') {
    throw constructorError(`eventInitDict.ports (${show(ports)}) is not iterable`);
  }
  return {
    data,
    origin: `${origin}`.toWellFormed(),
    lastEventId: `${lastEventId}`,
    source: source === null ? null : checkPort(source, 'source'),
    ports: Object.freeze([...ports].map((port, index) => checkPort(port, `ports[${index}]`))),
  };
}

/** @type {(type: string, data: unknown, ports: object[]) => MessageEvent} For a delivery. */
let deliveryEvent;

class MessageEvent extends Event {
  #fields;

  static {
    deliveryEvent = (type, data, ports) => {
      const event = new MessageEvent(type, { ports });
      // Unlike the constructor, keeps an undefined message as it is.
      event.#fields.data = data;
      return event;
    };
  }

  /**
   * @param {string} type
   * @param {MessageEventInit | null} [init]
   */
  constructor(type, init = undefined) {
    if (arguments.length === 0) throw constructorError('1 argument required, but 0 found');
    super(type, init);
    this.#fields = toFields(init ?? {});
  }

  get data() { return this.#fields.data; }
  get origin() { return this.#fields.origin; }
  get lastEventId() { return this.#fields.lastEventId; }
  get source() { return this.#fields.source; }
  get ports() { return this.#fields.ports; }

  /**
   * @param {string} type
   * @param {...any} rest
   */
  initMessageEvent(type, ...rest) {
    const [bubbles, cancelable, data, origin, lastEventId, source, ports] = rest;
    this.#fields = toFields({ data, origin, lastEventId, source, ports });
    this.initEvent(type, bubbles, cancelable);
  }
}

exposeInterface(MessageEvent);

module.exports = { MessageEvent, deliveryEvent };
