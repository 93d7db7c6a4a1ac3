'use strict';

// process.finalization: callbacks for objects that are still reachable when the process ends.

const { invalidArgType } = require('../../base/errors.js');
const { warnExperimental } = require('../../base/warn-once.js');

/** @typedef {{ ref: WeakRef<object>, event: string, listener: () => void }} Registration */

/** @type {Set<Registration>} */
const registrations = new Set();
const collected = new FinalizationRegistry(forget);

/** @param {Registration} registration */
function forget(registration) {
  registrations.delete(registration);
  collected.unregister(registration);
  process.off(registration.event, registration.listener);
}

/** @param {'exit' | 'beforeExit'} event */
function registrar(event) {
  /**
   * @param {object} target
   * @param {(target: object, event: string) => void} callback
   */
  return (target, callback) => {
    if (Object(target) !== target) throw invalidArgType('obj', 'Object', target);
    warnExperimental('process.finalization');
    const registration = watch(new WeakRef(target), event, callback);
    collected.register(target, registration, registration);
  };
}

/**
 * Apart from the registrar, so that the listener's scope does not hold the target.
 * @param {WeakRef<object>} ref
 * @param {string} event
 * @param {(target: object, event: string) => void} callback
 */
function watch(ref, event, callback) {
  const registration = {
    ref,
    event,
    listener() {
      forget(registration);
      const target = ref.deref();
      if (target !== undefined) callback(target, event);
    },
  };
  registrations.add(registration);
  process.on(event, registration.listener);
  return registration;
}

/** @param {object} target */
function unregister(target) {
  for (const registration of registrations) {
    if (registration.ref.deref() === target) forget(registration);
  }
}

module.exports = {
  finalization: {
    register: registrar('exit'), registerBeforeExit: registrar('beforeExit'), unregister,
  },
};
