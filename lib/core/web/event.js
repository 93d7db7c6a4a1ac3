'use strict';

const { now } = require('../../prelude/clock.js');
const { invalidThis, missingArgs } = require('../../base/errors.js');
const { validateObject } = require('../../base/validate.js');
const { exposeInterface, printAs } = require('./interfaces.js');

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} EventInit */

/** The part of an event that its dispatcher changes. */
class EventState {
  type = '';
  bubbles = false;
  cancelable = false;
  composed = false;
  trusted = false;
  /** @type {object | null} */
  target = null;
  dispatching = false;
  inPassiveListener = false;
  cancelled = false;
  propagationStopped = false;
  listenersStopped = false;
  timeStamp = now();
}

/** @type {(value: unknown) => EventState | undefined} */
let stateOfEvent;

/** @param {unknown} event */
function stateOf(event) {
  const state = stateOfEvent(event);
  if (state === undefined) throw invalidThis('Event');
  return state;
}

class Event {
  #state = new EventState();

  static {
    stateOfEvent = (value) =>
      (typeof value === 'object' && value !== null && #state in value ? value.#state : undefined);
  }

  /**
   * @param {string} type
   * @param {EventInit | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    const state = this.#state;
    state.type = `${type}`;
    if (options === undefined || options === null) return;
    if (typeof options !== 'function') validateObject(options, 'options');
    state.bubbles = Boolean(options.bubbles);
    state.cancelable = Boolean(options.cancelable);
    state.composed = Boolean(options.composed);
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArgs('type');
    const state = stateOf(this);
    if (state.dispatching) return;
    state.type = `${type}`;
    state.bubbles = Boolean(bubbles);
    state.cancelable = Boolean(cancelable);
  }

  stopImmediatePropagation() {
    const state = stateOf(this);
    state.propagationStopped = state.listenersStopped = true;
  }

  preventDefault() {
    const state = stateOf(this);
    if (state.cancelable && !state.inPassiveListener) state.cancelled = true;
  }

  get target() { return stateOf(this).target; }
  get currentTarget() { return stateOf(this).dispatching ? this.#state.target : null; }
  get srcElement() { return stateOf(this).target; }
  get type() { return stateOf(this).type; }
  get cancelable() { return stateOf(this).cancelable; }
  get defaultPrevented() { return stateOf(this).cancelled; }
  get timeStamp() { return stateOf(this).timeStamp; }
  composedPath() { return stateOf(this).dispatching ? [this.#state.target] : []; }
  get returnValue() { return !stateOf(this).cancelled; }
  get bubbles() { return stateOf(this).bubbles; }
  get composed() { return stateOf(this).composed; }
  get eventPhase() { return PHASES.indexOf(stateOf(this).dispatching ? 'AT_TARGET' : 'NONE'); }
  get cancelBubble() { return stateOf(this).propagationStopped; }

  set cancelBubble(value) {
    stateOf(this).propagationStopped ||= Boolean(value);
  }

  stopPropagation() {
    stateOf(this).propagationStopped = true;
  }

  get isTrusted() { return stateOf(this).trusted; }
}

const PHASES = ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'];
for (const [value, name] of PHASES.entries()) {
  Object.defineProperty(Event, name, { value, enumerable: true });
}

class CustomEvent extends Event {
  #detail;

  /**
   * @param {string} type
   * @param {EventInit & { detail?: unknown } | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (stateOfEvent(this) === undefined || !(#detail in this)) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

/**
 * An event that the runtime fires, as opposed to a script.
 * @param {string} type
 */
function trustedEvent(type) {
  const event = new Event(type);
  stateOf(event).trusted = true;
  return event;
}

exposeInterface(Event);
exposeInterface(CustomEvent);
printAs(Event, ({ type, defaultPrevented, cancelable, timeStamp }) => (
  { type, defaultPrevented, cancelable, timeStamp }), String);

module.exports = { CustomEvent, Event, stateOfEvent, trustedEvent };
