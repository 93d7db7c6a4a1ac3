'use strict';

// The process's use of processor time and memory.

const { invalidArgValue } = require('../../base/errors.js');
const { validateNumber, validateObject } = require('../../base/validate.js');

const native = binding('process');

/** @typedef {{ user: number, system: number }} CpuUsage Microseconds. */

// In the order that the binding returns them.
const RESOURCE_NAMES = [
  'userCPUTime', 'systemCPUTime', 'maxRSS', 'sharedMemorySize', 'unsharedDataSize',
  'unsharedStackSize', 'minorPageFault', 'majorPageFault', 'swappedOut', 'fsRead', 'fsWrite',
  'ipcSent', 'ipcReceived', 'signalsCount', 'voluntaryContextSwitches',
  'involuntaryContextSwitches',
];

/**
 * @param {boolean} threadOnly
 * @param {CpuUsage} [previous]
 */
function cpuUsageSince(threadOnly, previous) {
  const [user, system] = native.resourceUsage(threadOnly);
  if (!previous) return { user, system };
  validateObject(previous, 'prevValue');
  for (const kind of /** @type {const} */ (['user', 'system'])) {
    const value = previous[kind];
    validateNumber(value, `prevValue.${kind}`);
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
      throw invalidArgValue(`prevValue.${kind}`, value, 'is invalid', RangeError);
    }
  }
  return { user: user - previous.user, system: system - previous.system };
}

/** @param {CpuUsage} [previous] */
function cpuUsage(previous) {
  return cpuUsageSince(false, previous);
}

/** @param {CpuUsage} [previous] */
function threadCpuUsage(previous) {
  return cpuUsageSince(true, previous);
}

function resourceUsage() {
  const values = native.resourceUsage(false);
  return Object.fromEntries(RESOURCE_NAMES.map((name, i) => [name, values[i]]));
}

function memoryUsage() {
  const [heapTotal, heapUsed, external, arrayBuffers] = native.heapUsage();
  return { rss: native.residentBytes(), heapTotal, heapUsed, external, arrayBuffers };
}

memoryUsage.rss = () => native.residentBytes();

module.exports = {
  cpuUsage,
  threadCpuUsage,
  resourceUsage,
  memoryUsage,
  constrainedMemory: native.constrainedMemory,
  availableMemory: native.availableMemory,
};
