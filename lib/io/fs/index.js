'use strict';

const { toUnixTimestamp } = require('./arguments.js');
const { constants } = require('./constants.js');
const { Dirent } = require('./dirent.js');
const { exists, existsSync } = require('./exists.js');
const { realpath: nativeRealpath } = require('./names.js');
const { onDescriptors, onPaths } = require('./operations.js');
const { PublicStats } = require('./stats.js');
const { callbackForm, syncForm } = require('./styles.js');
const { readFile } = require('./read-file.js');

/** @type {Record<string, any>} */
const fs = {};

for (const [name, operation] of Object.entries({ ...onPaths, ...onDescriptors })) {
  fs[name] = callbackForm(operation);
  fs[`${name}Sync`] = syncForm(operation);
}
fs.realpath.native = callbackForm(nativeRealpath);
fs.realpathSync.native = syncForm(nativeRealpath);

// Their callbacks get two values, which util.promisify should give as one object.
for (const [name, count, subject] of [
  ['read', 'bytesRead', 'buffer'],
  ['readv', 'bytesRead', 'buffers'],
  ['write', 'bytesWritten', 'buffer'],
  ['writev', 'bytesWritten', 'buffer'],
]) {
  const transfer = fs[name];
  Object.defineProperty(transfer, Symbol.for('nodejs.util.promisify.custom'), {
    value: (/** @type {unknown[]} */ ...args) =>
      new Promise((resolve, reject) => {
        /** @type {(error: unknown, bytes: number, data: unknown) => void} */
        const settle = (error, bytes, data) =>
          error ? reject(error) : resolve({ [count]: bytes, [subject]: data });
        transfer(...args, settle);
      }),
  });
}

const closeWithCallback = fs.close;

/** @param {unknown} error */
function throwIfError(error) {
  if (error) throw error;
}

/**
 * @param {unknown} fd
 * @param {unknown} callback
 */
function close(fd, callback = throwIfError) {
  closeWithCallback(fd, callback);
}

/**
 * @param {unknown} path
 * @param {unknown} [options]
 */
function createReadStream(path, options) {
  return new fs.ReadStream(path, options);
}

/**
 * @param {unknown} path
 * @param {unknown} [options]
 */
function createWriteStream(path, options) {
  return new fs.WriteStream(path, options);
}

Object.assign(fs, {
  close,
  createReadStream,
  createWriteStream,
  exists,
  existsSync,
  readFile,
  opendir: callbackForm(onPaths.opendir, 'callback'),
  // Linux gives a link no mode of its own.
  lchmod: undefined,
  lchmodSync: undefined,
  Dirent,
  Stats: PublicStats,
  _toUnixTimestamp: toUnixTimestamp,
});

/** @type {Record<string, () => any>} */
const functionFiles = {
  mkdtempDisposableSync: () => require('./temporary.js'),
  openAsBlob: () => require('./blob.js'),
  openAsBlobSync: () => require('./blob.js'),
  unwatchFile: () => require('./watch-file.js'),
  watch: () => require('./watch.js'),
  watchFile: () => require('./watch-file.js'),
};
for (const [name, load] of Object.entries(functionFiles)) {
  fs[name] = { [name]: (/** @type {unknown[]} */ ...args) => load()[name](...args) }[name];
}

// These stay accessors after loading, since graceful-fs copies the descriptors to its own object.
for (const [name, load] of Object.entries({
  Dir: () => require('./dir.js').Dir,
  ReadStream: () => require('./read-stream.js').ReadStream,
  WriteStream: () => require('./write-stream.js').WriteStream,
  FileReadStream: () => fs.ReadStream,
  FileWriteStream: () => fs.WriteStream,
  Utf8Stream: () => require('./utf8-stream.js').Utf8Stream,
  promises: () => require('./promises.js'),
})) {
  /** @type {unknown} */
  let value;
  Object.defineProperty(fs, name, {
    get: () => (value ??= load()),
    set(replacement) {
      value = replacement;
    },
    enumerable: true,
    configurable: true,
  });
}

Object.defineProperty(fs, 'constants', { value: constants, enumerable: true });

module.exports = fs;
