'use strict';

const { toPath } = require('./arguments.js');
const { constants } = require('./constants.js');
const { notImplemented } = require('./errors.js');
const { FileHandle } = require('./file-handle.js');
const { realpath } = require('./names.js');
const { onPaths } = require('./operations.js');
const { promiseForm } = require('./styles.js');

/** @type {Record<string, any>} */
const promises = {};

for (const [name, operation] of Object.entries({ ...onPaths, realpath })) {
  promises[name] = promiseForm(operation);
}

// Where node:fs takes a path or a descriptor, these take a path or a FileHandle.
for (const name of /** @type {const} */ (['appendFile', 'readFile', 'writeFile'])) {
  const withPath = promises[name];
  /** @type {Function} */
  const withHandle = FileHandle.prototype[name];
  /** @type {(file: unknown, ...args: unknown[]) => Promise<unknown>} */
  const withEither = async (file, ...args) =>
    await (file instanceof FileHandle
      ? withHandle.apply(file, args)
      : withPath(toPath(file), ...args));
  promises[name] = Object.defineProperty(withEither, 'name', { value: name });
}

const openDescriptor = promises.open;

Object.assign(promises, {
  /** @type {(path: unknown, flags?: unknown, mode?: unknown) => Promise<FileHandle>} */
  open: async (path, flags, mode) => new FileHandle(await openDescriptor(path, flags, mode)),
  /** @type {(pattern: unknown, options?: unknown) => AsyncGenerator<unknown>} */
  glob: (pattern, options) => require('./glob.js').iterateGlob(pattern, options),
  /** @type {(path: unknown, options?: unknown) => AsyncGenerator<unknown>} */
  watch: (path, options) => require('./watch-iterator.js').watch(path, options),
  /** @type {(prefix: unknown, options?: unknown) => Promise<unknown>} */
  mkdtempDisposable: (prefix, options) =>
    require('./temporary.js').mkdtempDisposable(prefix, options),
  async lchmod() {
    throw notImplemented('lchmod()');
  },
  constants,
});

module.exports = promises;
