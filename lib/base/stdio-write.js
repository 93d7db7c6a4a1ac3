'use strict';

// Lets the console print before, and usually without, loading any stream code.

const stdio = binding('stdio');

/** What each descriptor is, once asked. @type {DescriptorKind[]} */
const kinds = [];

/** Descriptors whose stream exists, and so may hold queued output. @type {boolean[]} */
const streamed = [];

/** @param {number} fd */
function kindOf(fd) {
  return (kinds[fd] ??= stdio.descriptorKind(fd));
}

/**
 * @param {number} fd 1 or 2.
 * @param {string} text
 * @returns {boolean} False if the caller must use process.stdout or process.stderr instead. That
 *   covers failures too: the stream meets them again, and has somewhere to report them.
 */
function writeDirect(fd, text) {
  if (streamed[fd]) return false;
  if (text === '') return true;
  const kind = kindOf(fd);
  if (kind === 'FILE' || kind === 'TTY') return stdio.writeText(fd, text) === 0;
  return stdio.writeTextIfRoom(fd, text);
}

/** @param {number} fd */
function isTerminal(fd) {
  return kindOf(fd) === 'TTY';
}

/** @param {number} fd */
function endDirectWrites(fd) {
  streamed[fd] = true;
}

module.exports = { writeDirect, isTerminal, endDirectWrites };
