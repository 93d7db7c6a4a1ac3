'use strict';

const { observer } = require('../../prelude/observer.js');
const { codedError, invalidArgType, invalidThis, missingArgs } = require('../../base/errors.js');
const { getDefaultMaxListeners } = require('../events/emitter.js');
const {
  isEventTarget, kLeakWarned, kMaxListeners, kRegistrations, kUnstoppable,
} = require('../events/target-keys.js');
const { throwLater } = require('../../prelude/throw-later.js');
const { validateAbortSignal, validateObject } = require('../../base/validate.js');
const { CustomEvent, Event, stateOfEvent } = require('./event.js');
const { exposeInterface, printAs } = require('./interfaces.js');
const { ListenerList, Registration } = require('./listener-list.js');

/** A subclass's optional method, called with a type and the number of its listeners. */
const kListenersChanged = Symbol('listenersChanged');
/** A listener option: pass the emitted value itself, as an emitter does, and not an event. */
const kWantsValue = Symbol('wantsValue');

/** @typedef {InstanceType<typeof Registration>} Entry */

/** @type {Record<string | symbol, unknown>} */
const NO_OPTIONS = {
  capture: false, once: false, passive: false, signal: undefined, [kUnstoppable]: false,
  [kWantsValue]: false,
};

/**
 * @param {unknown} target
 * @returns {Map<string, InstanceType<typeof ListenerList>>} None of them is empty.
 */
function registrationsOf(target) {
  if (!isEventTarget(target)) throw invalidThis('EventTarget');
  return /** @type {any} */ (target)[kRegistrations];
}

/** @param {unknown} listener */
function isPresent(listener) {
  if (listener === undefined || listener === null) return false;
  if (Object(listener) !== listener) throw invalidArgType('listener', 'EventListener', listener);
  return true;
}

/**
 * @param {any} options
 * @returns {Record<string | symbol, any>}
 */
function toOptions(options) {
  if (options === undefined || options === null) return NO_OPTIONS;
  if (typeof options === 'boolean') return { capture: options };
  if (typeof options !== 'function' && !Array.isArray(options)) validateObject(options, 'options');
  return options;
}

/**
 * @param {any} target
 * @param {string} type
 * @param {Entry} registration
 */
function unregister(target, type, registration) {
  if (registration.removed) return;
  const registrations = registrationsOf(target);
  const list = /** @type {InstanceType<typeof ListenerList>} */ (registrations.get(type));
  list.remove(registration);
  if (list.length === 0) registrations.delete(type);
  registration.unwatchSignal?.();
  target[kListenersChanged]?.(type, list.length);
}

/**
 * Removes a listener when `signal` aborts, without the signal keeping the target alive.
 * @param {any} signal
 * @param {WeakRef<object>} target
 * @param {string} type
 * @param {WeakRef<Entry>} registration
 */
function removeOnAbort(signal, target, type, registration) {
  function remove() {
    const [owner, entry] = [target.deref(), registration.deref()];
    if (owner !== undefined && entry !== undefined) unregister(owner, type, entry);
  }
  signal.addEventListener('abort', remove, { once: true, [kUnstoppable]: true });
  return () => signal.removeEventListener('abort', remove);
}

/**
 * Calls the listeners for `type`. The event is made only if one of them asks for it.
 * @param {object} target
 * @param {string} type
 * @param {unknown} value What listeners added in the emitter style receive.
 * @param {() => Event} createEvent
 */
function dispatch(target, type, value, createEvent) {
  const list = registrationsOf(target).get(type);
  if (list === undefined) return;
  /** @type {Event | undefined} */
  let event;
  /** @type {ReturnType<typeof stateOfEvent>} */
  let state;
  const end = list.nextSerial;
  for (let registration = list.first; registration !== undefined && registration.serial < end;
    registration = registration.next) {
    if (registration.removed) continue;
    if (!registration.wantsValue && event === undefined) {
      event = createEvent();
      state = stateOfEvent(event);
      if (state !== undefined) {
        state.target = target;
        state.dispatching = true;
      }
    }
    if (state?.listenersStopped && !registration.unstoppable) continue;
    if (registration.once) unregister(target, type, registration);
    if (state !== undefined) state.inPassiveListener = registration.passive;
    try {
      const { listener } = registration;
      if (observer.on) observer.calling(listener, type);
      const argument = registration.wantsValue ? value : event;
      const result = typeof listener === 'function'
        ? Reflect.apply(listener, target, [argument])
        : listener.handleEvent?.(argument);
      if (typeof result?.then === 'function') result.then(undefined, throwLater);
    } catch (error) {
      throwLater(error);
    }
  }
  if (state !== undefined) state.dispatching = state.inPassiveListener = false;
}

class EventTarget {
  constructor() {
    // Symbols rather than private fields, so that a target still works behind a Proxy.
    const self = /** @type {any} */ (this);
    self[kRegistrations] = new Map();
    self[kMaxListeners] = getDefaultMaxListeners();
    self[kLeakWarned] = false;
  }

  /**
   * @this {any}
   * @param {string} type
   * @param {any} listener
   * @param {any} [options]
   */
  addEventListener(type, listener, options = undefined) {
    const registrations = registrationsOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    const settings = toOptions(options);
    const { capture, once, passive, signal } = settings;
    validateAbortSignal(signal, 'options.signal');
    if (!isPresent(listener)) {
      const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
      process.emitWarning(Object.assign(warning, {
        name: 'AddEventListenerArgumentTypeWarning', target: this, type,
      }));
      return;
    }
    const name = `${type}`;
    const list = registrations.get(name) ?? new ListenerList();
    if (signal?.aborted || list.find(listener, Boolean(capture)) !== undefined) return;

    const registration = new Registration(listener, Boolean(capture));
    registration.once = Boolean(once);
    registration.passive = Boolean(passive);
    registration.unstoppable = settings[kUnstoppable] === true;
    registration.wantsValue = settings[kWantsValue] === true;
    if (signal !== undefined) {
      registration.unwatchSignal =
        removeOnAbort(signal, new WeakRef(this), name, new WeakRef(registration));
    }
    list.add(registration);
    const count = list.length;
    if (count === 1) registrations.set(name, list);
    const limit = this[kMaxListeners];
    if (limit > 0 && count > limit && !this[kLeakWarned]) {
      this[kLeakWarned] = true;
      require('../events/reports.js').warnOfLeak(this, name, count, limit, 'EventTarget');
    }
    this[kListenersChanged]?.(name, count);
  }

  /**
   * @param {string} type
   * @param {any} listener
   * @param {boolean | { capture?: boolean } | null} [options]
   */
  removeEventListener(type, listener, options = undefined) {
    const registrations = registrationsOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    if (!isPresent(listener)) return;
    const name = `${type}`;
    const capture = Boolean(typeof options === 'object' ? options?.capture : options);
    const registration = registrations.get(name)?.find(listener, capture);
    if (registration !== undefined) unregister(this, name, registration);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    registrationsOf(this);
    if (arguments.length === 0) throw missingArgs('event');
    const state = stateOfEvent(event);
    if (state === undefined) throw invalidArgType('event', 'Event', event);
    if (state.dispatching) {
      throw codedError(
        Error, 'ERR_EVENT_RECURSION', `The event "${state.type}" is already being dispatched`);
    }
    state.target = this;
    dispatch(this, event.type, event, () => event);
    return !state.cancelled;
  }
}

/**
 * Defines the `on<type>` property. A handler keeps its place among the listeners when replaced.
 * @param {object} prototype
 * @param {string} type
 */
function defineEventHandler(prototype, type) {
  /** @type {WeakMap<object, { handler: Function, listener: (event: Event) => unknown }>} */
  const slots = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return slots.get(registrationsOf(this))?.handler ?? null;
    },
    set(handler) {
      const key = registrationsOf(this);
      const slot = slots.get(key);
      if (typeof handler !== 'function') {
        if (slot !== undefined) this.removeEventListener(type, slot.listener);
        slots.delete(key);
      } else if (slot !== undefined) {
        slot.handler = handler;
      } else {
        const fresh = {
          handler,
          listener: (/** @type {Event} */ event) => fresh.handler.call(this, event),
        };
        slots.set(key, fresh);
        this.addEventListener(type, fresh.listener);
      }
    },
  });
}

exposeInterface(EventTarget);
printAs(EventTarget, () => ({}), String);

module.exports = {
  CustomEvent, Event, EventTarget, defineEventHandler, dispatch, kListenersChanged, kWantsValue,
};
