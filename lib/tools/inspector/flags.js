'use strict';

// Does what the command line and NODE_V8_COVERAGE ask of the inspector, before the program starts.

const { exitNow } = require('../../prelude/exit.js');
const { option } = require('../../base/options.js');
const { thread } = require('../../base/thread.js');
const { settings } = require('../../loader/modules/settings.js');
const listening = require('./listening.js');

const native = binding('inspector');

const BAD_USAGE_STATUS = 9;
const COULD_NOT_LISTEN_STATUS = 12;
const ADDRESS_FLAG = /^--inspect(-brk|-wait|-port)?$/;

/** @param {string} reason */
function refuse(reason) {
  binding('engine').printError(`${process.argv0}: ${reason}\n`);
  exitNow(BAD_USAGE_STATUS);
}

/** Each flag may give a host, a port or both, and the last word on each counts. */
function readAddress() {
  const address = { host: listening.settings.host, port: process.debugPort };
  for (const [name, value] of binding('engine').commandLine()[3]) {
    if (!ADDRESS_FLAG.test(name) || value === undefined) continue;
    const [, host, port] = /^()(\d+)$/.exec(value) ?? /^(.*):([^:\]]*)$/.exec(value) ?? ['', value];
    if (host) address.host = host.replace(/^\[(.*)\]$/, '$1');
    if (port === undefined) continue;
    if (!/^\d+$/.test(port) || (+port > 0 && +port < 1024) || +port > 65535) {
      refuse(`the port of ${name} must be 0 or in range 1024 to 65535.`);
    }
    address.port = Number(port);
  }
  if (!/^(stderr|http)(,(stderr|http))*$/.test(option('--inspect-publish-uid') ?? 'http')) {
    refuse('--inspect-publish-uid destination can be stderr or http');
  }
  return address;
}

function pauseAtEntry() {
  settings.beforeEntry = () => {
    settings.beforeEntry = undefined;
    native.pauseOnStart();
  };
}

/** Whether the program runs in children of this process, which get its flags. */
function leavesProgramToChildren() {
  if (option('--watch') || option('--exec')) return true;
  return Boolean(option('--test')) && option('--test-isolation') !== 'none';
}

function obeyInspectFlags() {
  // A replay chooses the process to attach to.
  if (option('--replay')) return;
  ({ host: listening.settings.host, port: process.debugPort } = readAddress());
  const waits = Boolean(option('--inspect-brk') || option('--inspect-wait'));
  if ((!waits && !option('--inspect')) || leavesProgramToChildren()) return;
  listening.open(undefined, undefined, waits);
  // To run on would miss the very start that the person wanted to see.
  if (waits && listening.url() === undefined) exitNow(COULD_NOT_LISTEN_STATUS);
  if (option('--inspect-brk')) pauseAtEntry();
}

function obeyFlags() {
  if (option('--cpu-prof') || option('--heap-prof') || process.env.NODE_V8_COVERAGE) {
    require('./profiles.js').startProfiles(refuse);
  }
  if (thread.id !== 0) return;
  // The program is compiled long before it declares its first test.
  if (option('--experimental-test-coverage') && !leavesProgramToChildren()) {
    require('../test/coverage/collect.js').startCollecting(true);
  }
  obeyInspectFlags();
}

module.exports = { obeyFlags, pauseAtEntry, readAddress };
