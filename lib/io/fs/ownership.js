'use strict';

// A worker closes the descriptors that it has left open when it ends: those of its FileHandles and,
// under `trackUnmanagedFds`, those from `fs.open`. Only workers load this.

const { thread } = require('../../base/thread.js');

const native = binding('ownedFiles');

/** @type {Set<number>} */
const open = new Set();

/** @param {number} fd @param {string} complaint */
function warn(fd, complaint) {
  process.emitWarning(`File descriptor ${fd} ${complaint}`);
}

/** @param {number} fd What `open` returned, which the worker owns by now. */
function noteOpened(fd) {
  if (!thread.tracksDescriptors) native.disown(fd);
  else if (open.has(fd)) warn(fd, 'opened in unmanaged mode twice');
  open.add(fd);
  return fd;
}

/** @param {number} fd */
function noteClosing(fd) {
  native.disown(fd);
  if (open.delete(fd) || !thread.tracksDescriptors) return;
  warn(fd, 'closed but not opened in unmanaged mode');
}

/** @param {number} fd */
function noteHandleMade(fd) {
  native.own(fd);
  open.add(fd);
}

/** @param {number} fd */
function noteHandleSent(fd) {
  open.delete(fd);
}

module.exports = { noteClosing, noteHandleMade, noteHandleSent, noteOpened };
