'use strict';

// module.register() and --loader. Their hooks may return promises, so they run on a thread of their
// own (server.js). This thread stops for each answer, which lets them serve every kind of import.

const { codedError } = require('../../../base/errors.js');
const { thread } = require('../../../base/thread.js');
const { warnOnce } = require('../../../base/warn-once.js');
const { nextTick } = require('../../../prelude/ticks.js');
const { kInbox } = require('../../../core/messaging/inbox.js');
const { MessageChannel, receiveMessageOnPort } = require('../../../core/messaging/port.js');
const { unpackThrown } = require('../../worker/thrown.js');
const { Worker, kFlush, kHooksPort, kJoin } = require('../../worker/worker.js');
const { toHref } = require('../href.js');
const { settings } = require('../settings.js');

/** @typedef {import('../../../core/url/whatwg.js').URL} URL */
/** @typedef {import('../hooks.js').Step} Step */
/** @typedef {{ parentURL?: string | URL, data?: unknown, transferList?: object[] }} Options */

/** @type {{ worker: InstanceType<typeof Worker>, port: any } | undefined} */
let server;

function startServer() {
  const { port1: port, port2 } = Reflect.construct(MessageChannel, []);
  const worker = new Worker('', { [kHooksPort]: port2, transferList: [port2] });
  worker.unref();
  // The hooks are part of the program, so their thread's end is the program's.
  worker.on('error', (/** @type {unknown} */ error) => {
    throw error;
  });
  worker.on('exit', (/** @type {number} */ code) => process.exit(code));
  return { worker, port };
}

/**
 * @param {'register' | 'resolve' | 'load'} method
 * @param {unknown[]} args
 * @param {object[]} [transferList]
 */
function ask(method, args, transferList) {
  const { worker, port } = server ??= startServer();
  port.postMessage([method, args], transferList);
  port[kInbox].waitForNews();
  const reply = receiveMessageOnPort(port);
  if (reply === undefined) worker[kJoin]();
  // What the hooks printed must show even if the loop never polls again.
  nextTick(() => worker[kFlush]());
  const [outcome, value] = reply.message;
  if (outcome === 'returned') return value;
  if (outcome === 'threw') throw unpackThrown(value);
  throw codedError(Error, 'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED',
    `The module hooks left a promise unsettled while asked to ${method} ${args[0]}`);
}

const steps = {
  /** @type {Step} */
  resolve: (specifier, { conditions, importAttributes, parentURL }) => (
    ask('resolve', [`${specifier}`, { conditions, importAttributes, parentURL }])),
  /** @type {Step} */
  load: (url, { format, importAttributes }) => ask('load', [url, { format, importAttributes }]),
};

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Options} [options]
 */
function addHooks(specifier, parentURL, { data, transferList } = {}) {
  if (thread.isInternal) {
    require('./server.js').registerLocally(specifier, parentURL, data);
    return;
  }
  settings.hooksThread = steps;
  ask('register', [specifier, parentURL, data], transferList);
}

/** @param {string[]} specifiers from --loader */
function addLoaders(specifiers) {
  warnOnce('`--experimental-loader` may be removed in the future; instead use `register()` or ' +
    '`registerHooks()` of node:module, in a module given to `--import`', 'ExperimentalWarning');
  for (const specifier of specifiers) addHooks(specifier, toHref(''));
}

/**
 * @param {string | URL} specifier
 * @param {string | URL | Options} [parent]
 * @param {Options} [options]
 */
function register(specifier, parent, options) {
  const message = '`module.register()` is deprecated. Use `module.registerHooks()` instead.';
  warnOnce(message, 'DeprecationWarning', 'DEP0205');
  const isOptions = typeof parent === 'object' && parent !== null && !('href' in parent);
  const given = /** @type {Options} */ (isOptions ? parent : { ...options, parentURL: parent });
  addHooks(`${specifier}`, toHref(`${given.parentURL ?? 'data:'}`), given);
}

module.exports = { addLoaders, register };
