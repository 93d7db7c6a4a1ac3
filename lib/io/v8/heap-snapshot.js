'use strict';

const fs = require('../fs/index.js');
const { Readable } = require('../../core/stream/classes.js');
const { validateObject, validateUint32 } = require('../../base/validate.js');

const native = binding('heapSnapshot');

/** @typedef {{ exposeInternals?: boolean, exposeNumericValues?: boolean }} SnapshotOptions */

/**
 * @param {SnapshotOptions} [options]
 * @returns {[internals: boolean, numbers: boolean]}
 */
function toSnapshotModes(options = {}) {
  validateObject(options, 'options');
  return [Boolean(options.exposeInternals), Boolean(options.exposeNumericValues)];
}

/** @param {SnapshotOptions} [options] */
function getHeapSnapshot(options) {
  return Readable.from(native.take(...toSnapshotModes(options)), { objectMode: false });
}

/**
 * @param {string} [filename]
 * @param {SnapshotOptions} [options]
 */
function writeHeapSnapshot(filename = native.nextFileName(), options = undefined) {
  const modes = toSnapshotModes(options);
  const fd = fs.openSync(filename, 'w', 0o600);
  try {
    for (const chunk of native.take(...modes)) fs.writeFileSync(fd, chunk);
  } finally {
    fs.closeSync(fd);
  }
  return filename;
}

/** @param {number} limit How many to write. Only the first call counts. */
function setHeapSnapshotNearHeapLimit(limit) {
  validateUint32(limit, 'limit', 1);
  native.writeNearLimit(limit);
}

module.exports = {
  getHeapSnapshot, setHeapSnapshotNearHeapLimit, toSnapshotModes, writeHeapSnapshot,
};
