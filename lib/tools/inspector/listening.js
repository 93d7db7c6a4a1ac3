'use strict';

// Starts and stops this thread's server for debuggers.

const { codedError } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { thread } = require('../../base/thread.js');
const { validateInteger } = require('../../base/validate.js');
const { prepareConsole } = require('./console.js');

const native = binding('inspector');
const { printError } = binding('engine');

/** Where the server next listens, with `process.debugPort`. */
const settings = { host: '127.0.0.1', isQuiet: false };

/** @type {string | undefined} */
let currentUrl;

/**
 * @param {{ host: string, port: number, isQuiet: boolean }} options
 * @returns {string | undefined} Its URL, if it listens.
 */
function startServer(options) {
  prepareConsole();
  settings.isQuiet = options.isQuiet;
  currentUrl = native.startServer(JSON.stringify({
    ...options,
    script: process.argv[1] ?? '',
    name: thread.id === 0 ? `${process.argv0}[${process.pid}]` : `Worker[${thread.id}]`,
    publishesTo: (option('--inspect-publish-uid') ?? 'stderr,http').split(','),
  })) || undefined;
  return currentUrl;
}

function url() {
  return currentUrl ?? require('./vitest.js').feignedUrl();
}

/**
 * @param {number} [port]
 * @param {string} [host]
 * @param {boolean} [wait]
 */
function open(port, host, wait) {
  if (currentUrl !== undefined) {
    throw codedError(Error, 'ERR_INSPECTOR_ALREADY_ACTIVATED', 'Inspector is already activated. ' +
      'Close it with inspector.close() before activating it again.');
  }
  if (typeof port === 'number' && port === port >>> 0) {
    validateInteger(port, 'port', 0, 65535);
    process.debugPort = port;
  }
  if (host && typeof host === 'string') settings.host = host;
  startServer({ host: settings.host, port: process.debugPort, isQuiet: false });
  if (currentUrl !== undefined) {
    process.debugPort = Number(/:(\d+)\/[^/]*$/.exec(currentUrl)?.[1]);
    if (wait) waitForDebugger();
  }
  return Object.assign(Object.create(null), { [Symbol.dispose]: close });
}

function close() {
  currentUrl = undefined;
  native.stopServer();
}

function waitForDebugger() {
  if (currentUrl === undefined) {
    throw codedError(Error, 'ERR_INSPECTOR_NOT_ACTIVE', 'Inspector is not active');
  }
  native.waitForDebugger();
}

function openOnSignal() {
  if (currentUrl === undefined) open();
}

function announceEnd() {
  if (!settings.isQuiet) printError('Waiting for the debugger to disconnect...\n');
}

/** @param {number} pid */
function _debugProcess(pid) {
  process.kill(pid, 'SIGUSR1');
}

module.exports = {
  settings, open, close, url, waitForDebugger, openOnSignal, announceEnd, startServer,
  _debugProcess, _debugEnd: close,
};
