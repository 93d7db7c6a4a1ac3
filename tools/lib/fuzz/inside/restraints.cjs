// Calls that end or stall a process by design, on Node too, and how each is made harmless.
'use strict';

const { createHook } = require('node:async_hooks');
const { ChildProcess } = require('node:child_process');
const cluster = require('node:cluster');
const crypto = require('node:crypto');
const fs = require('node:fs');
const inspector = require('node:inspector');
const net = require('node:net');
const { signals } = require('node:os').constants;
const stream = require('node:stream');
const tty = require('node:tty');
const { promisify, types } = require('node:util');
const v8 = require('node:v8');

const { descriptor } = require('./fixtures.cjs');

const NO_SUCH_PROCESS = 2 ** 30;
const COSTLY = { from: 1000, to: 2 ** 31 };
const MOST_BITS = 256;

/** These end the process, let a callback that throws end it, or wait for a debugger. */
const NEVER_CALLED = new Set([
  process.abort, process.execve, process.exit, process.reallyExit,
  process.addUncaughtExceptionCaptureCallback, process.setUncaughtExceptionCaptureCallback,
  inspector.waitForDebugger,
]);

/** Each function, to what replaces its arguments. */
const rewrites = new Map([[process.kill, ([, ...rest]) => [NO_SUCH_PROCESS, ...rest]]]);
rewrites.set(process._debugProcess, () => [NO_SUCH_PROCESS]);
rewrites.set(inspector.open, ([port]) => [port, '127.0.0.1', false]);

// A child that is sent one of these would look as if it had crashed.
const CRASH_SIGNALS = ['ILL', 'TRAP', 'ABRT', 'BUS', 'FPE', 'SEGV']
  .map((name) => signals[`SIG${name}`]);
const tameSignal = (signal) => (CRASH_SIGNALS.includes(signal) ? signals.SIGTERM : signal);
rewrites.set(ChildProcess.prototype.kill, (args) => args.map(tameSignal));
for (const fn of [cluster.Worker.prototype.kill, cluster.Worker.prototype.destroy]) {
  rewrites.set(fn, (args) => args.map(tameSignal));
}

// A worker would otherwise run the fuzzer.
const WORKER_SCRIPT = { exec: '/tmp/work/script.js', execArgv: [] };
cluster.settings = WORKER_SCRIPT;
rewrites.set(cluster.setupPrimary, ([settings]) => [{ ...settings, ...WORKER_SCRIPT }]);

// A program that reads or closes the loop's own descriptors breaks any runtime.
const takingDescriptors = [fs, fs.promises, tty].flatMap(Object.values).concat(net.Socket);
const tameDescriptor = (args) => args.map((arg, index) =>
  (index === 0 && Number.isInteger(arg) && arg >= 0 && arg < 65535 ? descriptor() : arg));
for (const fn of takingDescriptors.flatMap((each) => [each, each?.[promisify.custom]])) {
  rewrites.set(fn, tameDescriptor);
}

// These do as much work as they are asked to.
for (const name of ['pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync', 'randomBytes']) {
  rewrites.set(crypto[name], (args) => args.map((arg) =>
    (typeof arg === 'number' && arg >= COSTLY.from && arg < COSTLY.to ? COSTLY.from : arg)));
}

// So do these, even for a small number of bits or a long candidate.
for (const name of ['createDiffieHellman', 'DiffieHellman', 'generatePrime', 'generatePrimeSync']) {
  rewrites.set(crypto[name], ([size, ...rest]) =>
    [typeof size === 'number' && size > MOST_BITS && size < COSTLY.to ? MOST_BITS : size, ...rest]);
}
for (const check of [crypto.checkPrime, crypto.checkPrimeSync]) {
  rewrites.set(check, ([number, ...rest]) => [
    number?.byteLength > MOST_BITS ? 7n : number,
    ...rest,
  ]);
}

// A hook that makes a promise is called for that promise too, without end.
for (const fn of Object.values(v8.promiseHooks)) {
  rewrites.set(fn, (args) => args.map((arg) => (Object(arg) === arg ? () => {} : arg)));
}

// Streams that are joined in a ring pass a chunk round it without end.
const { PassThrough, Readable, Stream, compose, pipeline, promises } = stream;
const joiners = [compose, pipeline, promises.pipeline, Stream.prototype.pipe]
  .concat(['compose', 'pipe', 'wrap'].map((key) => Readable.prototype[key]));
const unjoined = (arg) => (types.isProxy(arg) || arg instanceof Stream ? new PassThrough() : arg);
for (const fn of joiners) {
  rewrites.set(fn, (args) => args.map(unjoined));
}

// An async hook that throws ends the process.
const ASYNC_HOOKS = ['init', 'before', 'after', 'destroy', 'promiseResolve'];
const quietHooks = () => Object.fromEntries(ASYNC_HOOKS.map((name) => [name, () => {}]));
rewrites.set(createHook, (args) => args.map((arg) => (Object(arg) === arg ? quietHooks() : arg)));

const isCallable = (fn) => !NEVER_CALLED.has(fn);

function restrain(fn, args) {
  // No module exports the class that has this method.
  if (fn.name === 'respondWithFD') return tameDescriptor(args);
  return rewrites.get(fn)?.(args) ?? args;
}

module.exports = { isCallable, restrain, tameSignal };
