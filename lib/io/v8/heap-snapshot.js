'use strict';

const fs = require('../fs/index.js');
const { Readable } = require('../../core/stream/classes.js');
const { validateObject } = require('../../base/validate.js');

const { snapshot } = binding('heap');

let filesWritten = 0;

/** Heap.DATE.TIME.PID.THREAD.SEQUENCE.heapsnapshot, in local time. */
function defaultName() {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  return `Heap.${stamp}.${process.pid}.0.${`${++filesWritten}`.padStart(3, '0')}.heapsnapshot`;
}

/** @param {object} [options] */
function getHeapSnapshot(options = {}) {
  validateObject(options, 'options');
  return Readable.from(snapshot(), { objectMode: false });
}

/**
 * @param {string} [filename]
 * @param {object} [options]
 */
function writeHeapSnapshot(filename = defaultName(), options = {}) {
  validateObject(options, 'options');
  const fd = fs.openSync(filename, 'w', 0o600);
  try {
    for (const chunk of snapshot()) fs.writeFileSync(fd, chunk);
  } finally {
    fs.closeSync(fd);
  }
  return filename;
}

module.exports = { getHeapSnapshot, writeHeapSnapshot };
