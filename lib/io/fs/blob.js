'use strict';

// fs.openAsBlob: a Blob that reads its file on demand, and refuses to once the file has changed.

const { createLazyBlob } = require('../../core/buffer/blob.js');
const { validateObject, validateString } = require('../../base/validate.js');
const { DOMException } = require('../../core/web/dom-exception.js');
const { toPath } = require('./arguments.js');
const { close, closingAfter, open, read } = require('./descriptors.js');
const { fstat, statCall } = require('./metadata.js');
const { PROMISES } = require('./styles.js');
const { promiseOf, sequence } = require('./task.js');

/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/** @typedef {{ size: bigint, mtimeNs: bigint }} Version */

/**
 * @param {number} fd
 * @param {Version} expected
 * @param {number} start
 * @param {Uint8Array} bytes
 * @returns {Steps<boolean>} Whether `bytes` was filled from the expected version.
 */
function* fillFrom(fd, expected, start, bytes) {
  const { size, mtimeNs } = yield fstat.call(PROMISES, fd, { bigint: true });
  if (size !== expected.size || mtimeNs !== expected.mtimeNs) return false;
  for (let filled = 0; filled < bytes.length;) {
    const count = yield read.call(PROMISES, fd, bytes, {
      offset: filled,
      position: start + filled,
    });
    if (count === 0) return false;
    filled += count;
  }
  return true;
}

/**
 * @param {FsBinding.Path} path
 * @param {Version} expected
 * @param {number} start
 * @param {number} end
 * @returns {Steps<Uint8Array>}
 */
function* readRange(path, expected, start, end) {
  const bytes = new Uint8Array(end - start);
  let cause;
  try {
    const fd = yield open.call(PROMISES, path);
    if (yield* closingAfter(close.call(PROMISES, fd), fillFrom(fd, expected, start, bytes)))
      return bytes;
  } catch (error) {
    cause = error;
  }
  throw new DOMException('The blob could not be read', { name: 'NotReadableError', cause });
}

/**
 * @param {unknown} file
 * @param {any} [options]
 */
function openAsBlobSync(file, options = {}) {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  const path = toPath(file);
  const stats = statCall('stat', path, true).run();
  return createLazyBlob(Number(stats.size), type, (start, end) =>
    promiseOf(sequence(readRange(path, stats, start, end))),
  );
}

/**
 * @param {unknown} file
 * @param {unknown} [options]
 */
function openAsBlob(file, options) {
  return Promise.resolve(openAsBlobSync(file, options));
}

module.exports = { openAsBlob, openAsBlobSync };
