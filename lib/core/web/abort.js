'use strict';

// A signal that something else can abort (a timer, or the sources of `AbortSignal.any`) is held
// weakly by it, except while the signal is observed: then dropping it would lose an event.

const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { illegalConstructor, invalidArgType, invalidThis } = require('../../base/errors.js');
const { kMaxListeners, kRegistrations, kUnstoppable } = require('../events/target-keys.js');
const { validateAbortSignal, validateUint32 } = require('../../base/validate.js');
const { Recipe, kTransfer } = require('./clone-keys.js');
const { DOMException } = require('./dom-exception.js');
const { EventTarget, defineEventHandler, kListenersChanged } = require('./event-target.js');
const { trustedEvent } = require('./event.js');
const { conversionError, exposeInterface, printAs, toSequence } = require('./interfaces.js');

const kState = Symbol('state');
/** On a source: a `Set` of weak references to the signals that follow it. */
const kDependants = Symbol('kDependantSignals');
const CONSTRUCTING = Symbol('constructing');

/** @typedef {Set<WeakRef<AbortSignal>>} Dependants */

class SignalState {
  aborted = false;
  /** @type {unknown} */
  reason = undefined;
  /** @type {AbortSignal[] | undefined} What this signal follows, if it came from `any`. */
  sources = undefined;
  /** @type {Set<AbortSignal> | undefined} The dependants that are observed. */
  pinned = undefined;
  /** @type {{ signal?: AbortSignal } | undefined} A strong reference that its timer can reach. */
  timerPin = undefined;

  /** @param {unknown} reason */
  abort(reason) {
    this.aborted = true;
    this.reason = reason;
  }
}

/** @type {FinalizationRegistry<() => void>} */
const afterCollection = new FinalizationRegistry((cleanUp) => cleanUp());

/**
 * @param {any} signal
 * @returns {SignalState}
 */
function stateOf(signal) {
  const state = signal?.[kState];
  if (state === undefined) throw invalidThis('AbortSignal');
  return state;
}

/** @param {any} signal */
function updatePins(signal) {
  const { aborted, pinned, sources = [], timerPin } = stateOf(signal);
  const observed = !aborted && (signal[kRegistrations].has('abort') || Boolean(pinned?.size));
  if (timerPin !== undefined) timerPin.signal = observed ? signal : undefined;
  for (const source of sources) {
    const state = stateOf(source);
    if (observed) (state.pinned ??= new Set()).add(signal);
    else state.pinned?.delete(signal);
    updatePins(source);
  }
}

/**
 * Every dependant is marked as aborted before any listener runs.
 * @param {any} signal
 * @param {unknown} reason
 */
function abortSignal(signal, reason) {
  if (stateOf(signal).aborted) return;
  /** @type {Dependants | undefined} */
  const dependants = signal[kDependants];
  const affected = [signal];
  for (const reference of dependants ?? []) {
    const dependant = reference.deref();
    if (dependant !== undefined && !stateOf(dependant).aborted) affected.push(dependant);
  }
  dependants?.clear();
  for (const each of affected) stateOf(each).abort(reason);
  for (const each of affected) {
    updatePins(each);
    each.dispatchEvent(trustedEvent('abort'));
  }
}

function defaultReason() {
  return new DOMException('This operation was aborted', 'AbortError');
}

// The next two functions make closures that must not see the signal itself.

/**
 * @param {WeakRef<AbortSignal>} reference
 * @param {{ signal?: AbortSignal }} pin
 * @param {number} delay
 * @returns {() => void} Stops the timer.
 */
function startTimer(reference, pin, delay) {
  const timer = setTimeout(() => {
    const signal = pin.signal ?? reference.deref();
    if (signal === undefined) return;
    const message = 'The operation was aborted due to timeout';
    abortSignal(signal, new DOMException(message, 'TimeoutError'));
  }, delay);
  timer.unref();
  return () => clearTimeout(timer);
}

/**
 * @param {WeakRef<AbortSignal>} reference
 * @param {Dependants[]} sets
 * @returns {() => void} Takes the reference out again.
 */
function enrol(reference, sets) {
  for (const set of sets) set.add(reference);
  return () => sets.forEach((set) => set.delete(reference));
}

class AbortSignal extends EventTarget {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    super();
    const self = /** @type {any} */ (this);
    self[kMaxListeners] = 0;
    self[kState] = new SignalState();
  }

  get aborted() { return stateOf(this).aborted; }
  get reason() { return stateOf(this).reason; }

  throwIfAborted() {
    const { aborted, reason } = stateOf(this);
    if (aborted) throw reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(CONSTRUCTING);
    stateOf(signal).abort(reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    validateUint32(delay, 'delay');
    const signal = new AbortSignal(CONSTRUCTING);
    const pin = stateOf(signal).timerPin = {};
    afterCollection.register(signal, startTimer(new WeakRef(signal), pin, delay));
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const inputs = toSequence(signals, 'signals');
    const stranger = inputs.findIndex((input) => input?.[kState] === undefined);
    if (stranger >= 0) throw conversionError(`signals[${stranger}] is not of type AbortSignal.`);
    const settled = inputs.map(stateOf).find((state) => state.aborted);
    if (settled !== undefined) return AbortSignal.abort(settled.reason);

    const signal = new AbortSignal(CONSTRUCTING);
    const sources = [...new Set(inputs.flatMap((input) => stateOf(input).sources ?? input))];
    stateOf(signal).sources = sources;
    const sets = sources.map((source) => (source[kDependants] ??= new Set()));
    afterCollection.register(signal, enrol(new WeakRef(signal), sets));
    return signal;
  }

  [kListenersChanged]() {
    updatePins(this);
  }
}

class AbortController {
  /** @type {AbortSignal | undefined} */
  #signal;

  get signal() {
    return this.#signal ??= new AbortSignal(CONSTRUCTING);
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    const signal = this.#signal ??= new AbortSignal(CONSTRUCTING);
    if (stateOf(signal).aborted) return;
    abortSignal(signal, reason === undefined ? defaultReason() : reason);
  }
}

/**
 * The copy of a transferred signal hears of an abort over a channel.
 * @this {AbortSignal}
 */
function transferSignal() {
  if (this.aborted) return new Recipe(module, reviveSignal, this.reason);
  const ports = binding('ports');
  const [own, parcel] = ports.newPair();
  this.addEventListener('abort', () => {
    ports.postLast(own, require('./structured-clone.js').packValue(this.reason));
  }, { once: true, [kUnstoppable]: true });
  return new Recipe(module, reviveSignal, undefined, { parcel });
}

/**
 * @param {unknown} reason
 * @param {Parcel} [endpoint] Absent if the signal had been aborted.
 */
function reviveSignal(reason, endpoint) {
  if (endpoint === undefined) return AbortSignal.abort(reason);
  const signal = new AbortSignal(CONSTRUCTING);
  require('../messaging/inbox.js').listen(endpoint, (packed) => {
    abortSignal(signal, require('./structured-clone.js').unpackValue(packed));
  });
  return transferableAbortSignal(signal);
}

/** @param {any} signal */
function transferableAbortSignal(signal) {
  if (signal?.[kState] === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  return Object.defineProperty(signal, kTransfer, { value: transferSignal });
}

function transferableAbortController() {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}

/**
 * Resolves when `signal` aborts, unless `resource` has been collected by then.
 * @param {AbortSignal} signal
 * @param {object} resource
 */
async function aborted(signal, resource) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  if (Object(resource) !== resource) throw invalidArgType('resource', 'Object', resource);
  if (signal.aborted) return undefined;
  const { promise, resolve } = Promise.withResolvers();
  afterCollection.register(resource, listenWhileAlive(signal, new WeakRef(resource), resolve));
  return promise;
}

/**
 * @param {AbortSignal} signal
 * @param {WeakRef<object>} owner
 * @param {(event: unknown) => void} callback
 * @returns {() => void} Stops listening.
 */
function listenWhileAlive(signal, owner, callback) {
  const listener = (/** @type {unknown} */ event) => owner.deref() && callback(event);
  signal.addEventListener('abort', listener, { once: true, [kUnstoppable]: true });
  return () => signal.removeEventListener('abort', listener);
}

defineEventHandler(AbortSignal.prototype, 'abort');
exposeInterface(AbortSignal);
exposeInterface(AbortController);
printAs(AbortSignal, (signal) => ({ aborted: signal.aborted }));
printAs(AbortController, ({ signal }) => ({ signal }));

module.exports = {
  AbortController, AbortSignal, aborted, transferableAbortController, transferableAbortSignal,
  reviveSignal,
};
