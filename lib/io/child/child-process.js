'use strict';

const diagnostics = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { inherit } = require('../../base/inherit.js');
const { statusIs } = require('../net/errors.js');
const { PipeHandle } = require('../net/handles.js');
const { openHandles } = require('../net/open-handles.js');
const { signalName, toSignalNumber } = require('../../base/signals.js');
const { errnoError } = require('../../base/system-errors.js');
const validate = require('../../base/validate.js');
const { spawnError } = require('./errors.js');
const { toNativeCommand } = require('./options.js');
const { planStdio } = require('./stdio.js');

const native = binding('children');

/** @typedef {InstanceType<typeof PipeHandle>} Pipe */

/** Failures that come of the machine's state, not of the call, and so are events. */
const REPORTED_FAILURES = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

const SERIALIZATIONS = [undefined, 'json', 'advanced'];

const createdChildren = diagnostics.channel('child_process');
/** @type {Record<string, any>} */
const spawnTrace = diagnostics.tracingChannel('child_process.spawn');

/** Streams that another child reads from, so that we must not. @type {WeakSet<object>} */
const lentStreams = new WeakSet();

class ProcessHandle {
  #child;

  /**
   * @param {NativeChild} child
   * @param {ChildProcessObject} owner
   */
  constructor(child, owner) {
    this.#child = child;
    this.owner = owner;
    openHandles.add(this);
    this.pid = native.pid(child);
  }

  /** @param {number} signal */
  kill(signal) {
    return native.kill(this.#child, signal);
  }

  ref() {
    native.setReferenced(this.#child, true);
  }

  unref() {
    native.setReferenced(this.#child, false);
  }

  hasRef() {
    return native.isReferenced(this.#child);
  }

  close() {
    openHandles.delete(this);
    native.close(this.#child);
  }
}

/** @this {ChildProcessObject} */
function ChildProcess() {
  EventEmitter.call(this);
  this._closesNeeded = 1;
  this._closesGot = 0;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  this._handle = null;
  if (createdChildren.hasSubscribers) createdChildren.publish({ process: this });
}

/**
 * 'close' waits for the exit, each output stream and the channel (S43).
 * @param {ChildProcessObject} child
 */
function noteClosed(child) {
  if (++child._closesGot === child._closesNeeded) {
    child.emit('close', child.exitCode, child.signalCode);
  }
}

/**
 * @param {ChildProcessObject} child
 * @param {number} code A libuv code if the child never started.
 * @param {number} signal
 */
function onExit(child, code, signal) {
  if (signal === 0) child.exitCode = code;
  else child.signalCode = signalName(signal) ?? `SIG${signal}`;
  child.stdin?.destroy();
  child._handle?.close();
  child._handle = null;
  if (code < 0) child.emit('error', spawnError(code, 'spawn', child.spawnfile, child.spawnargs));
  else child.emit('exit', child.exitCode, child.signalCode);
  // Output that nobody has asked for by now is dropped, or 'close' would never come.
  nextTick(() => {
    for (const stream of child.stdio ?? []) {
      if (stream?.readable && !lentStreams.has(stream)) stream.resume();
    }
  });
  noteClosed(child);
}

/**
 * @param {ChildProcessObject} child
 * @param {Pipe} handle
 * @param {number} fd
 */
function toSocket(child, handle, fd) {
  const { Socket } = require('../net/socket.js');
  const socket = new Socket({ handle, readable: fd > 0 });
  if (fd > 0) {
    child._closesNeeded++;
    socket.on('close', () => noteClosed(child));
  }
  return socket;
}

/** @param {NetSocket} socket */
function lend(socket) {
  const { Socket, stopReading } = require('../net/socket.js');
  if (!(socket instanceof Socket)) return;
  lentStreams.add(socket);
  socket.pause();
  stopReading(socket);
}

/** @param {LaunchOptions} options */
function validateLaunch(options) {
  if (options.args !== undefined) validate.validateArray(options.args, 'options.args');
  if (options.envPairs !== undefined) validate.validateArray(options.envPairs, 'options.envPairs');
  validate.validateOneOf(options.serialization, 'options.serialization', SERIALIZATIONS);
  validate.validateString(options.file, 'options.file');
}

/**
 * @param {ChildProcessObject} child
 * @param {NativeCommand} command
 * @param {import('./stdio.js').StdioSlot[]} plan
 */
function launch(child, command, plan) {
  const pipes = plan.map(({ use }) =>
    use === 'pipe' || use === 'ipc' ? new PipeHandle(use === 'ipc') : null,
  );
  const descriptors = plan.map(({ use }, fd) =>
    typeof use === 'number' ? use : (pipes[fd]?.native ?? null),
  );
  const spawned = native.spawn(command, descriptors, (code, signal) => onExit(child, code, signal));
  if (typeof spawned !== 'number') {
    child._handle = new ProcessHandle(spawned, child);
    return { status: 0, pipes };
  }
  if (statusIs(spawned, 'EACCES', 'EAGAIN', 'ENOENT')) return { status: spawned, pipes };
  for (const pipe of pipes) pipe?.close();
  return { status: spawned, pipes: null };
}

const ChildProcessConstructor = inherit(ChildProcess, EventEmitter, {
  /** @param {LaunchOptions} options */
  spawn(options) {
    validate.validateObject(options, 'options');
    const plan = planStdio(options.stdio, false);
    validateLaunch(options);
    const { serialization = 'json' } = options;
    const channelFd = plan.findIndex(({ use }) => use === 'ipc');
    const channelEnv = [
      `NODE_CHANNEL_FD=${channelFd}`,
      `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`,
    ];
    const command = toNativeCommand(options, channelFd < 0 ? [] : channelEnv);
    this.spawnfile = options.file;
    this.spawnargs = options.args ?? [];

    if (spawnTrace.hasSubscribers) spawnTrace.start.publish({ process: this, options });
    const { status, pipes } = launch(this, command, plan);
    if (status === 0) {
      nextTick(() => this.emit('spawn'));
      if (spawnTrace.hasSubscribers) spawnTrace.end.publish({ process: this });
    } else {
      const error = errnoError(status, 'spawn');
      if (spawnTrace.hasSubscribers) spawnTrace.error.publish({ process: this, error });
      if (!statusIs(status, ...REPORTED_FAILURES)) throw error;
      nextTick(onExit, this, status, 0);
    }
    if (pipes === null) return status;

    this.pid = this._handle?.pid;
    const stdio = plan.map(({ use, socket }, fd) => {
      const pipe = pipes[fd];
      if (socket) lend(socket);
      return use === 'pipe' && pipe ? toSocket(this, pipe, fd) : null;
    });
    [this.stdin, this.stdout, this.stderr] = stdio;
    this.stdio = stdio;
    const channelPipe = pipes[channelFd];
    if (channelPipe) {
      this._closesNeeded++;
      const { connectToChild } = require('./channel.js');
      connectToChild(this, channelPipe, serialization, () => noteClosed(this));
    }
    return status;
  },

  /** @param {number | string} [signal] */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : toSignalNumber(signal);
    const status = this._handle?.kill(number);
    if (status === 0) {
      this.killed = true;
      return true;
    }
    if (status === undefined || statusIs(status, 'ESRCH')) return false;
    if (statusIs(status, 'EINVAL', 'ENOSYS')) throw errnoError(status, 'kill');
    this.emit('error', errnoError(status, 'kill'));
    return false;
  },

  ref() {
    this._handle?.ref();
  },

  unref() {
    this._handle?.unref();
  },

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});

module.exports = { ChildProcess: ChildProcessConstructor };
