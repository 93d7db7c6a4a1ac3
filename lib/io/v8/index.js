'use strict';

const { reporters } = require('../../prelude/reporters.js');
const { Buffer } = require('../../core/buffer/index.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { defineLazyExports } = require('../../base/lazy.js');
const { unavailable } = require('../../base/unavailable.js');
const { validateString } = require('../../base/validate.js');

const heap = binding('heap');

function getHeapStatistics() {
  return Object.fromEntries(heap.statistics());
}

function getHeapSpaceStatistics() {
  return heap.spaceStatistics().map(([name, figures]) =>
    Object.fromEntries([['space_name', name], ...figures]));
}

function getHeapCodeStatistics() {
  return Object.fromEntries(heap.codeStatistics());
}

/** @param {string} flags */
function setFlagsFromString(flags) {
  validateString(flags, 'flags');
  // V8 aborts on a name of a kilobyte.
  if (/(^|[ \t-\r])-[^ \t-\r=]{1000}/.test(Buffer.from(flags).toString('latin1'))) {
    throw invalidArgValue('flags', flags, 'has a name that is too long');
  }
  heap.setFlags(flags);
}

/** @param {string} content */
function isStringOneByteRepresentation(content) {
  validateString(content, 'content');
  return heap.isOneByte(content);
}

function takeCoverage() {
  reporters.inspector().takeCoverage();
}

function stopCoverage() {
  reporters.inspector().stopCoverage();
}

function refuseOutsideSnapshot() {
  throw codedError(Error, 'ERR_NOT_BUILDING_SNAPSHOT',
    'Operation cannot be invoked when not building startup snapshot');
}

const v8 = {
  cachedDataVersionTag: binding('compiler').codeCacheVersion,
  getHeapStatistics,
  getHeapSpaceStatistics,
  getHeapCodeStatistics,
  setFlagsFromString,
  isStringOneByteRepresentation,
  takeCoverage,
  stopCoverage,
  ...require('./serialization.js'),
  promiseHooks: require('../../core/async/promise-hooks.js'),
  // Scripts cannot build start-up snapshots.
  startupSnapshot: {
    addDeserializeCallback: refuseOutsideSnapshot,
    addSerializeCallback: refuseOutsideSnapshot,
    setDeserializeMainFunction: refuseOutsideSnapshot,
    isBuildingSnapshot: () => false,
  },
  ...unavailable('v8', ['setHeapProfileNearHeapLimit']),
};

defineLazyExports(v8, [
  [() => require('./heap-snapshot.js'), [
    'getHeapSnapshot', 'setHeapSnapshotNearHeapLimit', 'writeHeapSnapshot',
  ]],
  [() => require('./heap-queries.js'), ['getCppHeapStatistics', 'queryObjects']],
  [() => require('./profiles.js'), ['GCProfiler', 'startCpuProfile', 'startHeapProfile']],
]);

module.exports = v8;
