'use strict';

// The stack of entered domains is kept in the async context, so a callback runs in the domain that
// was active when it was scheduled.

const { AsyncLocalStorage } = require('../../core/async/storage.js');
const { codedError } = require('../../base/errors.js');
const { capture } = require('../../prelude/exceptions.js');
const { EventEmitter } = require('../../core/events/index.js');

const { apply } = Reflect;

/**
 * One `enter()`. Those around it count only until its `exit()`, so a later callback has it alone.
 * @typedef {{ domain: Domain, outer: Entry | undefined, isOpen: boolean }} Entry
 */

const entered = new AsyncLocalStorage();
/** Node's `process.domain` outside any: undefined after an exit, and otherwise null. */
let noDomain = /** @type {null | undefined} */ (null);

/** @returns {Entry[]} Innermost first. */
function entries() {
  const list = [];
  let entry = /** @type {Entry | undefined} */ (entered.getStore());
  for (; entry !== undefined; entry = entry.isOpen ? entry.outer : undefined) list.push(entry);
  return list;
}

/** @returns {Domain[]} Innermost last. */
function stack() {
  return entries().map(({ domain }) => domain).reverse();
}

function activeDomain() {
  return entries()[0]?.domain ?? noDomain;
}

/** @param {number} count How many of the innermost. */
function leave(count) {
  const list = entries();
  for (const entry of list.slice(0, count)) entry.isOpen = false;
  entered.enterWith(list[count]);
}

/**
 * @param {object} target
 * @param {Domain | null} domain
 */
function setDomain(target, domain) {
  Reflect.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true });
}

/**
 * @param {unknown} error
 * @param {Domain} domain
 * @param {object} origin The properties that say how the error got here.
 */
function annotate(error, domain, origin) {
  if (Object(error) !== error) return;
  setDomain(/** @type {object} */ (error), domain);
  for (const [key, value] of Object.entries(origin)) {
    Reflect.set(/** @type {object} */ (error), key, value);
  }
}

/**
 * Runs a domain's `error` listeners outside it, so that their own errors go further out.
 * @param {Domain} domain
 * @param {unknown} error
 */
function emitOutside(domain, error) {
  const before = noDomain;
  noDomain = null;
  entered.run(entries().find((each) => each.domain !== domain), () => domain.emit('error', error));
  noDomain = before;
}

class Domain extends EventEmitter {
  /** @type {any[]} */
  members = [];

  enter() {
    entered.enterWith({ domain: this, outer: entered.getStore(), isOpen: true });
  }

  /** Also leaves the domains that were entered after this one. */
  exit() {
    const index = entries().findIndex(({ domain }) => domain === this);
    if (index === -1) return;
    leave(index + 1);
    noDomain = undefined;
  }

  /** @param {any} emitter */
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    for (let owner = /** @type {any} */ (this); owner; owner = owner.domain) {
      if (owner === emitter) return;
    }
    setDomain(emitter, this);
    this.members.push(emitter);
    const { _onTimeout: onTimeout } = emitter;
    if (typeof onTimeout !== 'function') return;
    emitter._onTimeout = (/** @type {unknown[]} */ ...args) =>
      callIn(emitter.domain, onTimeout, emitter, args);
  }

  /** @param {any} emitter */
  remove(emitter) {
    emitter.domain = null;
    this.members = this.members.filter((member) => member !== emitter);
  }

  /**
   * @param {Function} fn
   * @param {...unknown} args
   */
  run(fn, ...args) {
    return callIn(this, fn, this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /**
     * @this {unknown}
     * @param {...unknown} args
     */
    function runBound(...args) {
      return callIn(domain, callback, this, args);
    }
    setDomain(runBound, this);
    return runBound;
  }

  /** @param {Function} callback Gets the arguments after the error, if there is no error. */
  intercept(callback) {
    const domain = this;
    /**
     * @this {unknown}
     * @param {unknown} error
     * @param {...unknown} args
     */
    function runIntercepted(error, ...args) {
      if (!(error instanceof Error)) return callIn(domain, callback, this, args);
      annotate(error, domain, { domainBound: callback, domainThrown: false });
      domain.emit('error', error);
      return undefined;
    }
    return runIntercepted;
  }
}

/**
 * An exception leaves the domain entered, which is how `routeException` finds it.
 * @param {Domain | null} domain
 * @param {Function} fn
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function callIn(domain, fn, receiver, args) {
  domain?.enter();
  const result = apply(fn, receiver, args);
  domain?.exit();
  return result;
}

/**
 * Offers an uncaught exception to the entered domains that listen for errors, innermost first.
 * @param {unknown} error
 * @returns {boolean}
 */
function routeException(error) {
  const domain = stack().findLast((each) => each.listenerCount('error') > 0);
  if (domain === undefined) return false;
  annotate(error, domain, { domainThrown: true });
  leave(entries().findLastIndex((each) => each.domain === domain) + 1);
  noDomain = null;
  try {
    domain.emit('error', error);
  } catch (second) {
    if (!routeException(second)) throw second;
  }
  leave(Infinity);
  return true;
}

function bindEmitters() {
  const { init } = EventEmitter;
  const { emit } = EventEmitter.prototype;

  /**
   * @this {object}
   * @param {object} [options]
   */
  function initInDomain(options) {
    setDomain(this, this instanceof Domain ? null : activeDomain() ?? null);
    return init.call(this, options);
  }
  Object.assign(EventEmitter, { init: initInDomain, usingDomains: true });

  /**
   * @this {any}
   * @param {...any} args
   */
  EventEmitter.prototype.emit = function emitInDomain(...args) {
    const { domain } = this;
    if (!(domain instanceof Domain) || this === process) return apply(emit, this, args);
    if (args[0] !== 'error' || this.listenerCount('error') > 0) {
      return callIn(domain, emit, this, args);
    }
    const error = args[1] || codedError(Error, 'ERR_UNHANDLED_ERROR', 'Unhandled error.');
    annotate(error, domain, { domainEmitter: this, domainThrown: false });
    emitOutside(domain, error);
    return false;
  };
}

function create() {
  return new Domain();
}

const domains = { Domain, create, createDomain: create };
const active = { get: activeDomain, enumerable: true, configurable: true };
Object.defineProperties(domains, { active, _stack: { get: stack, enumerable: true } });
Object.defineProperty(process, 'domain', {
  ...active,
  set(domain) {
    entered.enterWith(domain ? { domain, outer: undefined, isOpen: false } : undefined);
  },
});
capture.others.push(routeException);
bindEmitters();

module.exports = domains;
