'use strict';

// Asks a worker about itself. answers.js replies, even during a script that never yields.

const { codedError } = require('../../base/errors.js');
const { validateNumber, validateObject } = require('../../base/validate.js');
const { listen } = require('../../core/messaging/inbox.js');
const { packValue, unpackValue } = require('../../core/web/structured-clone.js');

const native = binding('workers');

const profiles = () => require('../../io/v8/profiles.js');

function notRunning() {
  return codedError(Error, 'ERR_WORKER_NOT_RUNNING', 'Worker instance not running');
}

class ProfileHandle {
  #end;
  /** @type {Promise<string> | undefined} */
  #profile;

  /** @param {() => Promise<string>} end */
  constructor(end) {
    this.#end = end;
  }

  stop() {
    return this.#profile ??= this.#end();
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
  }
}

class Inquirer {
  /** @type {NativeWorker | null} */
  #worker;
  #endpoint;
  /** @type {ReturnType<typeof listen> | undefined} */
  #inbox;
  /** @type {PromiseWithResolvers<any>[]} Oldest first, as the answers come. */
  #waiting = [];

  /**
   * @param {NativeWorker} worker
   * @param {Parcel} endpoint
   */
  constructor(worker, endpoint) {
    this.#worker = worker;
    this.#endpoint = endpoint;
  }

  /**
   * @param {string} question
   * @param {unknown} [detail]
   */
  ask(question, detail) {
    if (this.#worker === null) return Promise.reject(notRunning());
    this.#inbox ??= listen(this.#endpoint, ([succeeded, packed]) => {
      const asker = this.#waiting.shift();
      this.#inbox?.setRef(this.#waiting.length > 0);
      if (succeeded) asker?.resolve(unpackValue(packed));
      else asker?.reject(require('./thrown.js').unpackThrown(packed));
    });
    const asker = Promise.withResolvers();
    this.#inbox.post([question, packValue(detail)]);
    this.#inbox.setRef(true);
    this.#waiting.push(asker);
    native.interrupt(this.#worker);
    return asker.promise;
  }

  close() {
    this.#worker = null;
    this.#inbox?.drain();
    this.#inbox?.close();
    for (const asker of this.#waiting.splice(0)) asker.reject(notRunning());
  }

  /** @param {any} [later] @param {any} [earlier] */
  eventLoopUtilization = (later, earlier) => {
    const times = this.#worker === null ? [0, 0] : native.idleAndActive(this.#worker);
    return require('../../core/perf/loop-utilization.js').utilizationOf(times, later, earlier);
  };

  /** @param {object} [options] */
  getHeapSnapshot(options) {
    const modes = require('../../io/v8/heap-snapshot.js').toSnapshotModes(options);
    const { Readable } = require('../../core/stream/classes.js');
    return this.ask('heapSnapshot', modes)
      .then((chunks) => Readable.from(chunks, { objectMode: false }));
  }

  /** @param {{ user: number, system: number }} [previous] */
  cpuUsage(previous) {
    if (previous) {
      validateObject(previous, 'prev');
      validateNumber(previous.user, 'prev.user', 0);
      validateNumber(previous.system, 'prev.system', 0);
    }
    const { user = 0, system = 0 } = previous || {};
    return this.ask('cpuUsage').then((now) => (
      { user: now.user - user, system: now.system - system }));
  }

  /** @param {object} [options] */
  startCpuProfile(options) {
    return this.#startProfile('startCpuProfile', profiles().toCpuSettings(options));
  }

  /** @param {object} [options] */
  startHeapProfile(options) {
    return this.#startProfile('startHeapProfile', profiles().toHeapSettings(options));
  }

  /**
   * @param {'startCpuProfile' | 'startHeapProfile'} question
   * @param {object} options
   */
  #startProfile(question, options) {
    return this.ask(question, options)
      .then((number) => new ProfileHandle(() => this.ask('stopProfile', number)));
  }
}

module.exports = { Inquirer };
