'use strict';

// async_hooks.createHook. What hooks hear of is in sources.js.

const { exitNow } = require('../../prelude/exit.js');
const { reporters } = require('../../prelude/reporters.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateBoolean } = require('../../base/validate.js');
const { hooks } = require('./execution.js');
const { followCallbacks, followPromises } = require('./sources.js');

const HOOK_NAMES = ['init', 'before', 'after', 'destroy', 'promiseResolve'];

/** @type {Map<AsyncHook, Record<string, any>>} The enabled hooks and their callbacks. */
const enabled = new Map();
/** @type {(() => void) | undefined} */
let stopFollowingPromises;

/** @type {NonNullable<typeof hooks.notify>} */
function notify(name, ...args) {
  try {
    for (const [hook, callbacks] of [...enabled]) callbacks[name]?.apply(hook, args);
  } catch (error) {
    // Reporting it as an uncaught exception could run the same hook again.
    enabled.clear();
    process.emit('exit', 1);
    exitNow(1, () => reporters.fatalErrors().printFatal(error));
  }
}

function enabledChanged() {
  hooks.notify = enabled.size > 0 ? notify : null;
  if (enabled.size > 0) followCallbacks();
  if ([...enabled.values()].some((callbacks) => callbacks.trackPromises !== false)) {
    stopFollowingPromises ??= followPromises();
  } else {
    stopFollowingPromises?.();
    stopFollowingPromises = undefined;
  }
}

class AsyncHook {
  #callbacks;

  /** @param {Record<string, any>} options */
  constructor(options) {
    const { trackPromises } = options;
    this.#callbacks = Object.fromEntries(HOOK_NAMES.map((name) => [name, options[name]]));
    for (const [name, callback] of Object.entries(this.#callbacks)) {
      if (callback === undefined || typeof callback === 'function') continue;
      throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
    }
    if (trackPromises !== undefined) validateBoolean(trackPromises, 'trackPromises');
    if (trackPromises === false && options.promiseResolve !== undefined) {
      throw invalidArgValue('trackPromises', false,
        'must not be false when promiseResolve is enabled');
    }
    this.#callbacks.trackPromises = trackPromises;
  }

  enable() {
    enabled.set(this, this.#callbacks);
    enabledChanged();
    return this;
  }

  disable() {
    enabled.delete(this);
    enabledChanged();
    return this;
  }
}

module.exports = { AsyncHook };
