'use strict';

// The keys through which node:events works on an EventTarget without loading that class.

/** A target's `Map` from event type to its registrations. */
const kRegistrations = Symbol('kEvents');
const kMaxListeners = Symbol('events.maxEventTargetListeners');
const kLeakWarned = Symbol('events.maxEventTargetListenersWarned');
/** A listener option: call this one even after `stopImmediatePropagation()`. */
const kUnstoppable = Symbol('unstoppable');

/** @param {any} value */
function isEventTarget(value) {
  return value?.[kRegistrations] !== undefined;
}

module.exports = { isEventTarget, kLeakWarned, kMaxListeners, kRegistrations, kUnstoppable };
