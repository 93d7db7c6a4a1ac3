'use strict';

// fs.readFile. Opening, measuring, reading and closing a small file is one trip to the thread
// pool (S38), and the memory that the worker read into becomes the Buffer without a copy.

const { observer } = require('../../prelude/observer.js');
const { Bytes } = require('../../core/buffer/memory.js');
// Gives Bytes its methods. Loading them on first use would depend on built-ins being unpatched.
require('../../core/buffer/buffer.js');

const native = binding('fs');

const READ_ONLY = 0;
const ONE_TRIP_LIMIT = 512 * 1024;

const { prototype: arrayBufferPrototype } = ArrayBuffer;
const { getPrototypeOf } = Object;
/** @type {(text: string, part: string) => boolean} */
const includes = Function.prototype.call.bind(String.prototype.includes);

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
  const plainPath = typeof path === 'string' && !includes(path, '\0');
  if (!plainPath || !(asText || options === undefined) || typeof callback !== 'function') {
    require('./read-whole.js').readWithCallback(path, options, callback);
    return;
  }

  native.readFile(path, READ_ONLY, asText, ONE_TRIP_LIMIT, (outcome) => {
    const isText = typeof outcome === 'string';
    if (isText || getPrototypeOf(outcome) === arrayBufferPrototype) {
      if (observer.on) observer.calling(callback);
      callback(null, isText ? outcome : new Bytes(outcome));
    } else {
      const { CALLBACK, reportTo } = require('./styles.js');
      const { finishReading } = require('./read-whole.js');
      finishReading(CALLBACK, outcome, path, { encoding: options }).start(reportTo(callback));
    }
  });
}

module.exports = { ONE_TRIP_LIMIT, readFile };
