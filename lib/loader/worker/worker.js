'use strict';

// A worker as its parent sees it. inside.js is the other side.

const { codedError } = require('../../base/errors.js');
const { thread } = require('../../base/thread.js');
const { describeOrigin } = require('../../prelude/clock.js');
const { nextTick } = require('../../prelude/ticks.js');
const { HandleResource } = require('../../core/async/handle-resource.js');
const { channel } = require('../../core/diagnostics/channel.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { kInbox } = require('../../core/messaging/inbox.js');
const { revivePort } = require('../../core/messaging/port.js');
const { packValue } = require('../../core/web/structured-clone.js');
const { Control } = require('./control.js');
const { acceptLetters, addressOf } = require('./direct.js');
const { Inquirer } = require('./inquirer.js');
const { prepareThread, toEntry } = require('./options.js');

const native = binding('workers');
const ports = binding('ports');

/** The option that makes a worker serve module hooks on a port, in place of running a program. */
const kHooksPort = Symbol('hooksPort');
const kFlush = Symbol('flush');
const kJoin = Symbol('join');

const created = channel('worker_threads');

/** @param {number} status A libuv code. */
function startError(status) {
  const message = `Worker initialization failure: ${binding('systemErrors').name(status)}`;
  return codedError(Error, 'ERR_WORKER_INIT_FAILED', message);
}

function outOfMemory() {
  const message = 'Worker terminated due to reaching memory limit: JS heap out of memory';
  return codedError(Error, 'ERR_WORKER_OUT_OF_MEMORY', message);
}

class Worker extends EventEmitter {
  /** @type {NativeWorker | null} Null once the thread has ended. */
  #handle;
  #name;
  #resourceLimits;
  #port;
  #control;
  #inquirer;
  #resource;
  #isOnline = false;
  /** @type {boolean | undefined} */
  #refed = true;
  /** Whether the program asked for each of the standard streams. */
  #captured;
  /** @type {any[]} By descriptor, each made when first needed. */
  #streams = [];

  /**
   * @param {unknown} filename
   * @param {Record<string | symbol, any>} [options]
   */
  constructor(filename, options = {}) {
    super();
    const isInternal = kHooksPort in options;
    const entry = isInternal ? ['hooks', options[kHooksPort]] : toEntry(filename, options.eval);
    const { handle, argv, name, resourceLimits } = prepareThread(options);
    const id = native.idOf(handle);
    this.#captured = [options.stdin, options.stdout, options.stderr].map(Boolean);
    const briefing = packValue({
      entry, argv, name, resourceLimits, isInternal,
      origin: describeOrigin(),
      workerData: options.workerData,
      environmentData: thread.environmentData,
      hasStdin: this.#captured[0],
      tracksDescriptors: options.trackUnmanagedFds ?? true,
    }, [...options.transferList ?? []]);

    const [control, otherControl] = ports.newPair();
    const [port, otherPort] = ports.newPair();
    const [questions, otherQuestions] = ports.newPair();
    this.#handle = handle;
    this.#name = name;
    this.#resourceLimits = resourceLimits;
    this.#resource = HandleResource.ifWatched({ hasRef: () => this.#refed }, 'WORKER');
    this.#control = this.#openControl(control, isInternal);
    this.#port = this.#openPort(port);
    this.#inquirer = new Inquirer(handle, questions);
    this.performance = { eventLoopUtilization: this.#inquirer.eventLoopUtilization };
    acceptLetters();
    this.#control.post(['start', briefing, [otherPort, otherQuestions, addressOf(id)]]);

    const workerEnded = (/** @type {[number, boolean, number]} */ ...ending) => {
      if (this.#resource === null) this.#end(...ending);
      else this.#resource.run(() => this.#end(...ending));
    };
    const status = native.start(handle, otherControl, workerEnded);
    if (status !== 0) {
      this.#release();
      throw startError(status);
    }
    nextTick(() => process.emit('worker', this));
    if (created.hasSubscribers) created.publish({ worker: this });
  }

  /**
   * @param {Parcel} endpoint
   * @param {boolean} isInternal
   */
  #openControl(endpoint, isInternal) {
    return new Control(endpoint, {
      online: () => this.#goOnline(),
      error: (thrown) => {
        this.#port[kInbox].drain();
        this.emit('error', require('./thrown.js').unpackThrown(thrown));
      },
      data: (fd, chunks) => {
        if (isInternal) require('./stdio.js').printAtOnce(fd, chunks);
        else require('./stdio.js').ReadableWorkerStdio.accept(this.#output(fd), chunks);
      },
      more: (fd) => {
        if (this.#streams[fd]) require('./stdio.js').WritableWorkerStdio.release(this.#streams[fd]);
      },
    });
  }

  #goOnline() {
    if (this.#isOnline) return;
    this.#isOnline = true;
    this.emit('online');
  }

  /** @param {Parcel} endpoint */
  #openPort(endpoint) {
    const port = revivePort(undefined, endpoint);
    for (const event of ['message', 'messageerror']) {
      port.on(event, (/** @type {unknown} */ value) => {
        // The two channels race, but 'online' comes first.
        this.#goOnline();
        this.emit(event, value);
      });
    }
    port.unref();
    this.on('newListener', (/** @type {unknown} */ event) => {
      if (event === 'message' && this.listenerCount(event) === 0) port.ref();
    });
    this.on('removeListener', (/** @type {unknown} */ event) => {
      if (event === 'message' && this.listenerCount(event) === 0) port.unref();
    });
    return port;
  }

  /** @param {number} fd */
  #output(fd) {
    if (this.#streams[fd]) return this.#streams[fd];
    const { ReadableWorkerStdio, pipeQuietly } = require('./stdio.js');
    const stream = new ReadableWorkerStdio(this.#control, fd, this.#captured[fd]);
    this.#streams[fd] = stream;
    if (this.#handle === null) ReadableWorkerStdio.accept(stream, null);
    else if (!this.#captured[fd]) pipeQuietly(stream, fd === 1 ? process.stdout : process.stderr);
    return stream;
  }

  #release() {
    this.#handle = null;
    this.#control.close();
    this.#port.unref();
    this.#port[kInbox].close();
    this.#inquirer.close();
    for (const stream of [this.#streams[1], this.#streams[2]]) {
      if (stream) require('./stdio.js').ReadableWorkerStdio.accept(stream, null);
    }
  }

  /**
   * @param {number} code
   * @param {boolean} ranOutOfMemory
   * @param {number} startStatus
   */
  #end(code, ranOutOfMemory, startStatus) {
    if (this.#handle === null) return;
    // An 'error' that nobody listens for is thrown, and 'exit' still follows if the program lives.
    /** @param {() => void} step */
    const attempt = (step) => {
      try {
        step();
      } catch (error) {
        require('../../prelude/exceptions.js').reportUncaught(error);
      }
    };
    attempt(() => this.#control.drain());
    attempt(() => this.#port[kInbox].drain());
    require('../../core/messaging/locks.js').takeGrants();
    this.#release();
    if (ranOutOfMemory) attempt(() => this.emit('error', outOfMemory()));
    if (startStatus !== 0) attempt(() => this.emit('error', startError(startStatus)));
    try {
      this.emit('exit', code);
    } finally {
      this.removeAllListeners();
      this.#refed = undefined;
      this.#resource?.destroy();
    }
  }

  /** Passes on at once what the thread has printed. */
  [kFlush]() {
    this.#control.drain();
  }

  /** Waits for a thread that is ending, and emits its last events at once. */
  [kJoin]() {
    if (this.#handle !== null) this.#end(...native.join(this.#handle));
  }

  /** @param {[unknown, any?]} args A value, and what to transfer. */
  postMessage(...args) {
    if (this.#handle !== null) this.#port.postMessage(...args);
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
    if (this.#handle === null) return Promise.resolve(undefined);
    this.ref();
    native.terminate(this.#handle);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#setRef(true);
  }

  unref() {
    this.#setRef(false);
  }

  /** @param {boolean} refed */
  #setRef(refed) {
    if (this.#handle === null) return;
    this.#refed = refed;
    native.setRef(this.#handle, refed);
    this.#port[kInbox].setRef(refed);
  }

  get threadId() {
    return this.#handle === null ? -1 : native.idOf(this.#handle);
  }

  get threadName() {
    return this.#handle === null ? null : this.#name;
  }

  get stdin() {
    if (!this.#captured[0]) return null;
    return this.#streams[0] ??= new (require('./stdio.js').WritableWorkerStdio)(this.#control, 0);
  }

  get stdout() {
    return this.#output(1);
  }

  get stderr() {
    return this.#output(2);
  }

  get resourceLimits() {
    return this.#handle === null ? {} : { ...this.#resourceLimits };
  }

  /** @param {object} [options] */
  getHeapSnapshot(options) {
    return this.#inquirer.getHeapSnapshot(options);
  }

  getHeapStatistics() {
    return this.#inquirer.ask('heapStatistics');
  }

  /** @param {{ user: number, system: number }} [previous] */
  cpuUsage(previous) {
    return this.#inquirer.cpuUsage(previous);
  }

  /** @param {object} [options] */
  startCpuProfile(options) {
    return this.#inquirer.startCpuProfile(options);
  }

  /** @param {object} [options] */
  startHeapProfile(options) {
    return this.#inquirer.startHeapProfile(options);
  }
}

module.exports = { Worker, kFlush, kHooksPort, kJoin };
