'use strict';

// The entries that stay on the timeline until a script clears them.

const { setImmediate } = require('../../prelude/immediates.js');

/** @typedef {{ name: string, entryType: string, startTime: number }} Entry */

const LEAK_WARNING_SIZE = 1e6;

/** @type {Map<string, Entry[]>} */
const buffers = new Map([['mark', []], ['measure', []], ['resource', []]]);
/** @type {Set<string>} */
const warnedTypes = new Set();

const resources = {
  limit: 250,
  /** @type {Entry[]} Waiting for a `resourcetimingbufferfull` listener to make room. */
  overflow: [],
};

/** @param {string} type */
function buffered(type) {
  return buffers.get(type) ?? [];
}

/**
 * @param {Entry[]} entries
 * @param {string} [name]
 * @param {string} [type]
 * @returns {Entry[]} Those that match, by start time.
 */
function select(entries, name, type) {
  return entries
    .filter((entry) => (name ?? entry.name) === entry.name &&
      (type ?? entry.entryType) === entry.entryType)
    .sort((a, b) => a.startTime - b.startTime);
}

/**
 * @param {string} [name]
 * @param {string} [type]
 */
function findEntries(name, type) {
  return select(type === undefined ? [...buffers.values()].flat() : buffered(type), name, type);
}

/**
 * @param {string} type
 * @param {string} [name] All of them, if missing.
 */
function clearEntries(type, name) {
  buffers.set(type, name === undefined ? [] : buffered(type).filter((each) => each.name !== name));
}

/** @param {Entry} entry A mark or a measure. */
function keep(entry) {
  const { entryType } = entry;
  const count = buffered(entryType).push(entry);
  if (count <= LEAK_WARNING_SIZE || warnedTypes.has(entryType)) return;
  warnedTypes.add(entryType);
  const method = entryType === 'mark' ? 'clearMarks' : 'clearMeasures';
  const warning = new Error(`Possible perf_hooks memory leak detected. ${count} ${entryType} ` +
    `entries added to the global performance entry buffer. Use performance.${method} to clear it.`);
  process.emitWarning(Object.assign(warning, {
    name: 'MaxPerformanceEntryBufferExceededWarning', entryType, count,
  }));
}

/** @param {() => void} announceFull */
function drainOverflow(announceFull) {
  const room = () => Math.max(resources.limit - buffered('resource').length, 0);
  while (resources.overflow.length > 0) {
    if (room() === 0) announceFull();
    if (room() === 0) resources.overflow = [];
    buffered('resource').push(...resources.overflow.splice(0, room()));
  }
}

/**
 * @param {Entry} entry
 * @param {() => void} announceFull Called in a later turn, if there is no room.
 */
function keepResource(entry, announceFull) {
  if (resources.overflow.length === 0 && buffered('resource').length < resources.limit) {
    buffered('resource').push(entry);
  } else if (resources.overflow.push(entry) === 1) {
    setImmediate(drainOverflow, announceFull);
  }
}

/** @param {number} limit */
function setResourceLimit(limit) {
  resources.limit = limit;
}

module.exports = { clearEntries, findEntries, keep, keepResource, select, setResourceLimit };
