'use strict';

// What both sides of a cluster have: the module's object, and the class of its workers.

const { EventEmitter } = require('../../core/events/emitter.js');
const { inherit } = require('../../base/inherit.js');

/**
 * @this {NetStream}
 * @param {{ id?: number, state?: string, process?: NetStream }} [options]
 */
function Worker(options) {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  EventEmitter.call(this);
  initialize(this, options ?? {});
}

/**
 * @param {NetStream} worker
 * @param {{ id?: number, state?: string, process?: NetStream }} options
 */
function initialize(worker, options) {
  worker.exitedAfterDisconnect = undefined;
  worker.state = options.state || 'none';
  worker.id = Number(options.id) | 0;
  if (!options.process) return;
  worker.process = options.process;
  for (const event of ['error', 'message']) {
    worker.process.on(event, (/** @type {unknown[]} */ ...args) => worker.emit(event, ...args));
  }
}

/** Each side adds `disconnect` and `destroy`. */
const WorkerConstructor = inherit(Worker, EventEmitter, {
  /** @param {string | number} [signal] */
  kill(signal) {
    this.destroy(signal);
  },

  /** @param {...unknown} args */
  send(...args) {
    return this.process.send(...args);
  },

  isDead() {
    return this.process.exitCode != null || this.process.signalCode != null;
  },

  isConnected() {
    return this.process.connected;
  },
});

/** @type {NetStream} */
const cluster = Object.assign(
  new EventEmitter(),
  { isWorker: false, isMaster: true, isPrimary: true, Worker: WorkerConstructor });

module.exports = { cluster, Worker: WorkerConstructor };
