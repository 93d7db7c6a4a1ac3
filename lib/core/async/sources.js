'use strict';

// The resources that async hooks hear of. Each source is tapped only when a hook is enabled or
// an id is asked for, so that other programs pay nothing.

const { observer } = require('../../prelude/observer.js');
const { createHook: hookPromises } = require('./promise-hooks.js');
const {
  abandoned, announce, currentExecution, destroy, enter, hooks, identify, leave,
} = require('./execution.js');

/** @typedef {ReturnType<typeof identify>} Execution */

/** In the order of `Queue` in prelude/observer.js. */
const QUEUE_TYPES = ['TickObject', 'Microtask', 'Timeout', 'Immediate'];

/** @type {WeakMap<object, Execution>} */
const executions = new WeakMap();

/**
 * @param {object} resource
 * @param {string} type
 * @param {number} [triggerId]
 */
function register(resource, type, triggerId) {
  const execution = identify(resource, triggerId);
  executions.set(resource, execution);
  announce(execution, type);
  return execution;
}

/**
 * @param {object} resource
 * @param {(execution: Execution) => void} action Skipped for what was made before hooks were on.
 */
function withExecution(resource, action) {
  const execution = executions.get(resource);
  if (execution !== undefined) action(execution);
}

function followPromises() {
  /** @type {Record<string, (promise: object, parent?: object) => void>} */
  const callbacks = {
    init(promise, parent) {
      const { id } = register(promise, 'PROMISE', parent && executions.get(parent)?.id);
      abandoned.register(promise, id);
    },
    // A promise that is older than the hooks gets its id now, with no `init`.
    before(promise) {
      if (!executions.has(promise)) executions.set(promise, identify(promise));
      withExecution(promise, enter);
    },
    after(promise) {
      if (executions.has(promise)) withExecution(promise, leave);
      else hooks.notify?.('after', identify(promise).id);
    },
    settled: (promise) => withExecution(promise, ({ id }) => hooks.notify?.('promiseResolve', id)),
  };
  const stop = hookPromises(callbacks);
  return () => {
    stop();
    // V8 will not say when the job that is running ends.
    if (currentExecution().resource instanceof Promise) leave(currentExecution());
  };
}

/** @type {Execution | undefined} The callback that one of the queues is running. */
let running;

function finishRunning() {
  if (running !== undefined) leave(running);
  running = undefined;
}

/** @param {object} resource */
function startRunning(resource) {
  // An exception may have ended the last one.
  finishRunning();
  running = executions.get(resource);
  withExecution(resource, enter);
}

/** @param {object} resource */
function retire(resource) {
  withExecution(resource, ({ id }) => destroy(id));
  executions.delete(resource);
}

/** Takes the calls that the queues make for the tracer, and passes them on if it is running. */
function followQueues() {
  /** @type {Partial<typeof observer>} */
  const tracer = observer.on ? { ...observer } : {};
  /** @type {Partial<typeof observer>} */
  const taps = {
    on: true,
    scheduled(waiter, queue, operation, callback, delay) {
      tracer.scheduled?.(waiter, queue, operation, callback, delay);
      if (!executions.has(waiter)) register(waiter, QUEUE_TYPES[queue]);
    },
    entered(waiter) {
      tracer.entered?.(waiter);
      startRunning(waiter);
    },
    left() {
      finishRunning();
      tracer.left?.();
    },
    dropped(waiter) {
      tracer.dropped?.(waiter);
      retire(waiter);
    },
    ticket(queue, operation, callback) {
      const ticket = tracer.ticket?.(queue, operation, callback) ?? { callback };
      register(ticket, QUEUE_TYPES[queue]);
      return ticket;
    },
    redeem(ticket) {
      // What was queued before the first hook has no ticket.
      if (typeof ticket === 'function') return ticket;
      startRunning(ticket);
      retire(ticket);
      return tracer.redeem?.(ticket) ?? ticket.callback;
    },
  };
  for (const [name, member] of Object.entries(observer)) {
    if (!observer.on && typeof member === 'function') Reflect.set(observer, name, () => {});
  }
  Object.assign(observer, taps);
}

/**
 * @param {Function} callback
 * @param {string} type
 */
function asRequest(callback, type) {
  const request = {};
  register(request, type);
  return (/** @type {unknown[]} */ ...results) => {
    startRunning(request);
    retire(request);
    callback(...results);
  };
}

/**
 * @param {Function} callback
 * @param {string} type
 */
function asHandle(callback, type) {
  const handle = {};
  const listener = (/** @type {unknown[]} */ ...results) => {
    startRunning(handle);
    callback(...results);
  };
  // The engine's side lets go of the listener when the handle closes.
  abandoned.register(listener, register(handle, type).id);
  return listener;
}

/**
 * @param {Record<string, any>} facility A binding.
 * @param {Record<string, string>} types By the name of the function that makes the resource.
 * @param {typeof asRequest} wrap
 */
function followCalls(facility, types, wrap) {
  for (const [name, type] of Object.entries(types)) {
    const operation = facility[name];
    facility[name] = (/** @type {any[]} */ ...args) => {
      const waits = typeof args.at(-1) === 'function';
      if (waits) args.push(wrap(args.pop(), type));
      return Reflect.apply(operation, facility, args);
    };
  }
}

/**
 * A write makes a request only if it has to wait, which its positive result says.
 * @param {Record<string, any>} facility
 */
function followWrites(facility) {
  for (const name of ['write', 'writeParts', 'writeWithStream']) {
    const operation = facility[name];
    facility[name] = (/** @type {any[]} */ ...args) => {
      let done = args.pop();
      const status = operation(...args, (/** @type {number} */ result) => done(result));
      if (status > 0) done = asRequest(done, 'WRITEWRAP');
      return status;
    };
  }
}

/** A call of a binding that ends in a callback makes a request or a handle. */
function followBindings() {
  const fs = binding('fs');
  const fileRequests = Object.keys(fs).map((name) => [name, 'FSREQCALLBACK']);
  followCalls(fs, Object.fromEntries(fileRequests), asRequest);
  followCalls(binding('zlib'), { run: 'ZLIB' }, asRequest);
  followCalls(binding('dns'),
    { lookup: 'GETADDRINFOREQWRAP', lookupService: 'GETNAMEINFOREQWRAP' }, asRequest);
  followCalls(binding('crypto'), { fillRandom: 'RANDOMBYTESREQUEST' }, asRequest);
  followCalls(binding('digests'), {
    argon2: 'ARGON2REQUEST', finishLater: 'HASHREQUEST', hkdf: 'DERIVEBITSREQUEST',
    pbkdf2: 'PBKDF2REQUEST', scrypt: 'SCRYPTREQUEST',
  }, asRequest);
  followCalls(binding('fsWatch'), { watch: 'FSEVENTWRAP', poll: 'STATWATCHER' }, asHandle);
  followCalls(binding('signals'), { watch: 'SIGNALWRAP' }, asHandle);
  followWrites(binding('stream'));
  followCalls(binding('ciphers'), { finishLater: 'CIPHERREQUEST' }, asRequest);
  followCalls(binding('keys'),
    { generate: 'KEYPAIRGENREQUEST', generateLike: 'KEYPAIRGENREQUEST' }, asRequest);
  followCalls(binding('keyUses'), {
    agree: 'DERIVEBITSREQUEST', decapsulate: 'DERIVEBITSREQUEST', decrypt: 'CIPHERREQUEST',
    encapsulate: 'DERIVEBITSREQUEST', encrypt: 'CIPHERREQUEST', sign: 'SIGNREQUEST',
    verify: 'SIGNREQUEST',
  }, asRequest);
  followCalls(binding('numbers'),
    { checkPrime: 'CHECKPRIMEREQUEST', generatePrime: 'RANDOMPRIMEREQUEST' }, asRequest);
  followCalls(binding('resolver'), { ask: 'QUERYWRAP' }, asRequest);
  followCalls(binding('datagram'), { create: 'UDPWRAP' }, asHandle);
  followCalls(binding('children'), { spawn: 'PROCESSWRAP' }, asHandle);
  followCalls(binding('stream'), { connect: 'TCPCONNECTWRAP', shutdown: 'SHUTDOWNWRAP' },
    asRequest);
  followCalls(binding('stream'), {
    createPipe: 'PIPEWRAP', createTcp: 'TCPWRAP', createTerminal: 'TTYWRAP',
    listen: 'TCPSERVERWRAP',
  }, asHandle);
}

let followsCallbacks = false;

function followCallbacks() {
  if (followsCallbacks) return;
  followsCallbacks = true;
  followQueues();
  followBindings();
}

module.exports = { followCallbacks, followPromises };
