'use strict';

const { announce, destroy, enter, hooks, identify, leave } = require('./execution.js');

/** What async hooks hear of a handle whose object they are shown, such as a MessagePort. */
class HandleResource {
  #execution;

  /**
   * @param {object} resource
   * @param {string} type
   */
  constructor(resource, type) {
    this.#execution = identify(resource);
    announce(this.#execution, type);
  }

  /**
   * Null while no hook is enabled.
   * @param {object} resource
   * @param {string} type
   */
  static ifWatched(resource, type) {
    return hooks.notify === null ? null : new HandleResource(resource, type);
  }

  /** @param {() => void} callback */
  run(callback) {
    enter(this.#execution);
    try {
      callback();
    } finally {
      leave(this.#execution);
    }
  }

  destroy() {
    destroy(this.#execution.id);
  }
}

module.exports = { HandleResource };
