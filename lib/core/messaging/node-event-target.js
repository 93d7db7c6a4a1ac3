'use strict';

const { kMaxListeners, kRegistrations } = require('../events/target-keys.js');
const { validateNumber, validateString } = require('../../base/validate.js');
const { CustomEvent, EventTarget, dispatch, kWantsValue } = require('../web/event-target.js');

/** A subclass's optional method, which makes the event for an emitted type and value. */
const kCreateEvent = Symbol('createEvent');

/** An EventTarget with part of EventEmitter's interface, whose listeners get the bare value. */
class NodeEventTarget extends EventTarget {
  /**
   * @this {any}
   * @param {number} limit
   */
  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    this[kMaxListeners] = limit;
  }

  /** @this {any} */
  getMaxListeners() {
    return this[kMaxListeners];
  }

  /** @this {any} */
  eventNames() {
    return [...this[kRegistrations].keys()];
  }

  /**
   * @this {any}
   * @param {string} type
   */
  listenerCount(type) {
    return this[kRegistrations].get(String(type))?.length ?? 0;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   * @param {{ capture?: boolean }} [options]
   */
  off(type, listener, options) {
    return this.removeListener(type, listener, options);
  }

  /**
   * @param {string} type
   * @param {Function} listener
   * @param {{ capture?: boolean }} [options]
   */
  removeListener(type, listener, options) {
    this.removeEventListener(type, listener, options);
    return this;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   */
  on(type, listener) {
    this.addEventListener(type, listener, { [kWantsValue]: true });
    return this;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   */
  addListener(type, listener) {
    return this.on(type, listener);
  }

  /**
   * @this {any}
   * @param {string} type
   * @param {unknown} [value]
   */
  emit(type, value) {
    validateString(type, 'type');
    const hadListeners = this.listenerCount(type) > 0;
    dispatch(this, type, value,
      () => this[kCreateEvent]?.(type, value) ?? new CustomEvent(type, { detail: value }));
    return hadListeners;
  }

  /**
   * @param {string} type
   * @param {Function} listener
   */
  once(type, listener) {
    this.addEventListener(type, listener, { once: true, [kWantsValue]: true });
    return this;
  }

  /**
   * @this {any}
   * @param {string} [type]
   */
  removeAllListeners(type) {
    for (const name of type === undefined ? this.eventNames() : [String(type)]) {
      for (const { listener, capture } of this[kRegistrations].get(name) ?? []) {
        this.removeEventListener(name, listener, capture);
      }
    }
    return this;
  }
}

module.exports = { NodeEventTarget, kCreateEvent };
