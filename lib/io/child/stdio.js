'use strict';

// Reads `options.stdio` into a plan with one entry for each of the child's descriptors.

const { invalidArgValue } = require('../../base/errors.js');
const { channelInSyncRun, inputInAsyncRun, secondChannel } = require('./errors.js');
const { isAbsent } = require('./options.js');

/**
 * A number is a descriptor of the parent's. `socket` is the stream that it came from.
 * @typedef {{ use: 'ignore' | 'pipe' | 'ipc' | number, socket?: NetSocket }} StdioSlot
 */

/**
 * @param {unknown} stdio
 * @returns {unknown[]}
 */
function toStdioList(stdio) {
  if (Array.isArray(stdio)) return stdio;
  if (stdio === 'inherit') return [0, 1, 2];
  if (stdio === 'ignore' || stdio === 'pipe' || stdio === 'overlapped') return Array(3).fill(stdio);
  throw invalidArgValue('stdio', stdio);
}

/**
 * @param {any} entry
 * @param {number} fd
 * @param {boolean} isSync
 * @returns {StdioSlot}
 */
function toSlot(entry, fd, isSync) {
  if (isAbsent(entry)) return { use: fd < 3 ? 'pipe' : 'ignore' };
  if (entry === 'ignore' || entry === 'pipe' || entry === 'ipc') return { use: entry };
  if (entry === 'overlapped' || (typeof entry === 'number' && entry < 0)) return { use: 'pipe' };
  if (entry === 'inherit') return { use: fd };
  if (typeof entry === 'number') return { use: entry | 0 };
  if (typeof entry.fd === 'number') return { use: entry.fd | 0 };
  const handle = entry._handle ?? entry.handle;
  if (typeof handle?.fd === 'number') return { use: handle.fd, socket: entry };
  if (!isSync && (typeof entry === 'string' || ArrayBuffer.isView(entry))) {
    throw inputInAsyncRun(entry);
  }
  throw invalidArgValue('stdio', entry);
}

/**
 * @param {unknown} stdio
 * @param {boolean} isSync
 */
function planStdio(stdio, isSync) {
  const list = toStdioList(stdio || 'pipe');
  const length = Math.max(list.length, 3);
  const plan = Array.from({ length }, (_, fd) => toSlot(list[fd], fd, isSync));
  const channels = plan.filter(({ use }) => use === 'ipc').length;
  if (isSync && channels > 0) throw channelInSyncRun();
  if (channels > 1) throw secondChannel();
  return plan;
}

module.exports = { planStdio, toStdioList };
