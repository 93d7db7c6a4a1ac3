'use strict';

// The program of the thread that runs the hooks of module.register(). It answers client.js.

const { nextTick } = require('../../../prelude/ticks.js');
const { packThrown } = require('../../worker/thrown.js');
const { addHooks, load, resolve } = require('./chain.js');

/** Of the hooks that this thread's own code has asked for. @type {Promise<unknown>} */
let localRegistrations = Promise.resolve();

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
const METHODS = { register: addHooks, resolve, load };

/**
 * A thread cannot stop for itself, so these hooks start later, before the next answer.
 * @param {string} specifier
 * @param {string} parentURL
 * @param {unknown} data
 */
function registerLocally(specifier, parentURL, data) {
  localRegistrations = localRegistrations.then(() => addHooks(specifier, parentURL, data));
}

/** @param {any} port */
function serve(port) {
  /** There is one at most, since the client waits. @type {object | undefined} */
  let unanswered;

  /** @param {[outcome: 'returned' | 'threw' | 'unsettled', value?: unknown]} message */
  function reply(message) {
    port.postMessage(message);
    unanswered = undefined;
    port.ref();
  }

  /** @param {[string, unknown[]]} request */
  async function answer(request) {
    unanswered = request;
    // Now the loop drains if a hook waits for what cannot come.
    port.unref();
    try {
      await localRegistrations;
      const result = await METHODS[request[0]](...request[1]);
      // The hooks' warnings come first, as the client may end once it has the answer.
      await new Promise(nextTick);
      if (unanswered === request) reply(['returned', result]);
    } catch (error) {
      if (unanswered === request) reply(['threw', packThrown(error)]);
    }
  }

  port.on('message', answer);
  process.on('beforeExit', () => {
    if (unanswered !== undefined) reply(['unsettled']);
  });
}

module.exports = { registerLocally, serve };
