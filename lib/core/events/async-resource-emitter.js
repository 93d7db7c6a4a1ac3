'use strict';

const { AsyncResource } = require('../async/resource.js');
const { validateString } = require('../../base/validate.js');
const { EventEmitter } = require('./emitter.js');

/** An emitter whose listeners run in the async context in which it was made. */
class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /**
   * @param {string | { name?: string, captureRejections?: boolean, triggerAsyncId?: number }}
   *   [options]
   */
  constructor(options) {
    const settings = typeof options === 'string' ? { name: options } : options;
    if (new.target === EventEmitterAsyncResource) validateString(settings?.name, 'options.name');
    super(settings);
    const resource = new AsyncResource(settings?.name || new.target.name, settings);
    this.#resource = Object.defineProperty(resource, 'eventEmitter', { value: this });
  }

  /**
   * @param {string | symbol} name
   * @param {...any} args
   * @returns {boolean}
   */
  emit(name, ...args) {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = { EventEmitterAsyncResource };
