'use strict';

// Profiles of time, of allocation and of garbage collection. The first two are in the formats that
// Chrome's developer tools open.

const { codedError } = require('../../base/errors.js');
const {
  validateBoolean, validateInt32, validateInteger, validateNumber, validateObject, validateUint32,
} = require('../../base/validate.js');

const heap = binding('heap');
const profilers = binding('profilers');
const { wallTime } = binding('scheduler');

/** In the order of the bits of V8's SamplingFlags. */
const HEAP_SWITCHES = [
  'forceGC', 'includeObjectsCollectedByMajorGC', 'includeObjectsCollectedByMinorGC',
];
/** V8 sets aside room for that many frames at each sample. */
const DEEPEST_STACK = 0xffff;

/** By V8's GCType. @type {Record<number, string>} */
const COLLECTION_NAMES = {
  1: 'Scavenge', 2: 'MinorMarkSweep', 4: 'MarkSweepCompact', 8: 'IncrementalMarking',
  16: 'ProcessWeakCallbacks',
};

class ProfileHandle {
  /** @type {(() => string) | undefined} */
  #finish;

  /** @param {() => string} finish */
  constructor(finish) {
    this.#finish = finish;
  }

  stop() {
    const finish = this.#finish;
    this.#finish = undefined;
    return finish?.();
  }

  [Symbol.dispose]() {
    this.stop();
  }
}

/** @param {{ sampleInterval?: number, maxBufferSize?: number }} [options] */
function toCpuSettings(options = {}) {
  validateObject(options, 'options');
  const { sampleInterval = 0, maxBufferSize = 0xffffffff } = options;
  validateNumber(sampleInterval, 'options.sampleInterval', 0, 0x7fffffff / 1000);
  validateUint32(maxBufferSize, 'options.maxBufferSize', 1);
  return { sampleInterval, maxBufferSize };
}

/** @param {object} [options] */
function startCpuProfile(options) {
  const { sampleInterval, maxBufferSize } = toCpuSettings(options);
  const id = profilers.startCpu(Math.ceil(sampleInterval * 1000), maxBufferSize);
  if (id === undefined) {
    throw codedError(Error, 'ERR_CPU_PROFILE_TOO_MANY', 'There are too many CPU profiles');
  }
  return new ProfileHandle(() => profilers.stopCpu(id).join(''));
}

function finishHeapProfile() {
  const [nodes, samples] = profilers.stopHeap();
  /** @type {Map<number, { children: object[] }>} */
  const byId = new Map([[0, { children: [] }]]);
  for (const [id, parent, selfSize, functionName, url, scriptId, line, column] of nodes) {
    const place = { scriptId, lineNumber: line - 1, columnNumber: column - 1, functionName, url };
    const node = { selfSize, id, callFrame: place, children: /** @type {object[]} */ ([]) };
    byId.set(id, node);
    byId.get(parent)?.children.push(node);
  }
  return JSON.stringify({
    samples: samples.map(([size, nodeId, ordinal]) => ({ size, nodeId, ordinal })),
    head: byId.get(0)?.children[0],
  });
}

/**
 * @param {Record<string, any>} [options]
 * @returns {Record<string, any>}
 */
function toHeapSettings(options = {}) {
  validateObject(options, 'options');
  const { sampleInterval = 512 * 1024, stackDepth = 16 } = options;
  validateInteger(sampleInterval, 'options.sampleInterval', 1);
  validateInt32(stackDepth, 'options.stackDepth', 0);
  const switches = HEAP_SWITCHES.map((name) => {
    const { [name]: value = false } = options;
    validateBoolean(value, `options.${name}`);
    return [name, value];
  });
  return { sampleInterval, stackDepth, ...Object.fromEntries(switches) };
}

/** @param {object} [options] */
function startHeapProfile(options) {
  const settings = toHeapSettings(options);
  const flags = HEAP_SWITCHES.reduce((bits, name, bit) => bits | (settings[name] << bit), 0);
  const depth = Math.min(settings.stackDepth, DEEPEST_STACK);
  if (!profilers.startHeap(settings.sampleInterval, depth, flags)) {
    throw codedError(Error, 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED', 'Heap profile has been started');
  }
  return new ProfileHandle(finishHeapProfile);
}

/** @param {[name: string, value: unknown][]} figures */
function inCamelCase(figures) {
  return Object.fromEntries(figures.map(([name, value]) => (
    [name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()), value])));
}

/** @param {HeapState} state */
function describeHeap([figures, spaces]) {
  return {
    heapStatistics: inCamelCase(figures.filter(([name]) => /size|memory/.test(name))),
    heapSpaceStatistics: spaces.map(([spaceName, sizes]) => ({ spaceName, ...inCamelCase(sizes) })),
  };
}

class GCProfiler {
  /** @type {object | undefined} */
  #log;
  #startTime = 0;

  start() {
    if (this.#log !== undefined) return;
    this.#startTime = Math.floor(wallTime());
    this.#log = heap.startCollectionLog();
  }

  stop() {
    if (this.#log === undefined) return undefined;
    const collections = heap.stopCollectionLog(this.#log);
    this.#log = undefined;
    const statistics = collections.map(([type, before, cost, after]) => ({
      gcType: COLLECTION_NAMES[type],
      beforeGC: describeHeap(before),
      cost,
      afterGC: describeHeap(after),
    }));
    return { version: 1, startTime: this.#startTime, statistics, endTime: Math.floor(wallTime()) };
  }

  [Symbol.dispose]() {
    this.stop();
  }
}

module.exports = { GCProfiler, startCpuProfile, startHeapProfile, toCpuSettings, toHeapSettings };
