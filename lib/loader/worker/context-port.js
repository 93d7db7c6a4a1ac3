'use strict';

// moveMessagePortToContext: a port whose object, events and messages all belong to a vm context.

const { codedError, invalidArgType } = require('../../base/errors.js');
const { throwLater } = require('../../prelude/throw-later.js');
const { Inbox, kInbox } = require('../../core/messaging/inbox.js');
const { MessagePort, describesPort } = require('../../core/messaging/port.js');
const { kTransfer, kTransferObstacle } = require('../../core/web/clone-keys.js');
const { isWireText } = require('../../core/web/structured-clone.js');
const { isContext, runInContext } = require('../vm/index.js');

const { unpack, unpackText } = binding('clone');

const METHODS = ['postMessage', 'start', 'close', 'ref', 'unref', 'hasRef'];

// Runs in the context. What it makes holds no object of the main context where a script can see it.
const MAKERS = `({
  Error,
  newPort(call, keys) {
    class MessagePort {}
    for (const key of keys) {
      MessagePort.prototype[key] = function (...args) { return call(this, key, args); };
    }
    return new MessagePort();
  },
  newEvent: (type, target, data, ports) => ({ data, target, type, ports: [...ports] }),
})`;

/**
 * @param {any} port
 * @param {string | symbol} key
 * @param {unknown[]} args
 */
function callMethod(port, key, args) {
  return Reflect.apply(Reflect.get(MessagePort.prototype, key), port, args);
}

/**
 * @param {Parcel} endpoint
 * @param {any} makers
 */
function openPort(endpoint, makers) {
  const port = makers.newPort(callMethod, [...METHODS, kTransfer, kTransferObstacle]);

  /** @param {string} type @param {unknown} data @param {object[]} ports */
  function emit(type, data, ports) {
    try {
      port[`on${type}`]?.(makers.newEvent(type, port, data, ports));
    } catch (error) {
      throwLater(error);
    }
  }

  const inbox = new Inbox(endpoint, (packed) => {
    if (isWireText(packed)) return emit('message', unpackText(packed, port), []);
    if (!Array.isArray(packed)) return emit('message', packed, []);
    const [bytes, buffers, parts, moved] = packed;
    // Of the library's classes, only ports exist in a context.
    if (parts.some((/** @type {any} */ part) => Array.isArray(part) && !describesPort(part))) {
      const error = new makers.Error('A message object could not be deserialized successfully ' +
        'in the target vm.Context');
      error.code = 'ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE';
      return emit('messageerror', error, []);
    }
    const objects = parts.map(
      (/** @type {any} */ part) => (Array.isArray(part) ? openPort(part[3], makers) : part));
    const ports = moved.map((/** @type {number} */ index) => objects[index]);
    return emit('message', unpack(bytes, buffers, objects, port), ports);
  });
  inbox.setRef(true);
  return Object.defineProperty(port, kInbox, { value: inbox });
}

/**
 * @param {any} port
 * @param {object} context
 */
function moveMessagePortToContext(port, context) {
  if (port?.[kInbox] === undefined || !(kTransfer in port)) {
    throw invalidArgType('port', 'MessagePort', port);
  }
  if (port[kInbox].state !== 'open') {
    throw codedError(Error, 'ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  }
  if (Object(context) !== context || !isContext(context)) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Invalid context argument');
  }
  const makers = runInContext(MAKERS, context);
  return openPort(port[kInbox].detach(), makers);
}

module.exports = { moveMessagePortToContext };
