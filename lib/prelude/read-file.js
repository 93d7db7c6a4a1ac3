'use strict';

// fs.readFile. Opening, measuring, reading and closing a small file is one trip to the thread
// pool (S38), and the memory that the worker read into becomes the Buffer without a copy.

const { observer } = require('./observer.js');

const native = binding('fs');

const READ_ONLY = 0;
const ONE_TRIP_LIMIT = 512 * 1024;

/** @type {((bytes: ArrayBuffer) => Uint8Array) | undefined} */
let toBuffer;

/**
 * @param {any} path
 * @param {any} [options]
 * @param {any} [callback]
 */
function readFile(path, options, callback) {
  if (callback === undefined && typeof options === 'function') {
    callback = options;
    options = undefined;
  }
  const asText = options === 'utf8' || options === 'utf-8';
  const plainPath = typeof path === 'string' && !path.includes('\0');
  if (!plainPath || !(asText || options === undefined) || typeof callback !== 'function') {
    require('../internal/fs/read-whole.js').readWithCallback(path, options, callback);
    return;
  }

  native.readFile(path, READ_ONLY, asText, ONE_TRIP_LIMIT, (outcome) => {
    if (observer.on && (typeof outcome === 'string' || outcome instanceof ArrayBuffer)) {
      observer.calling(callback);
    }
    if (typeof outcome === 'string') {
      callback(null, outcome);
    } else if (outcome instanceof ArrayBuffer) {
      toBuffer ??= require('../internal/fs/encoding.js').bufferClass().from;
      callback(null, toBuffer(outcome));
    } else {
      const { CALLBACK, reportTo } = require('../internal/fs/styles.js');
      const { finishReading } = require('../internal/fs/read-whole.js');
      finishReading(CALLBACK, outcome, path, { encoding: options }).start(reportTo(callback));
    }
  });
}

module.exports = { ONE_TRIP_LIMIT, readFile };
