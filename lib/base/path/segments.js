'use strict';

// What POSIX and Windows paths share once the root is known. Everything here takes `/` as the
// separator; the Windows flavour passes a copy of the path with its backslashes turned.

const { invalidArgType } = require('../errors.js');

/** @typedef {{root: string, dir: string, base: string, ext: string, name: string}} ParsedPath */

const SLASH = 0x2f;
const REDUNDANT_SEGMENT = /(?:^|\/)\.{0,2}(?:\/|$)/;

/**
 * Drops empty and `.` segments and applies `..`. The result has no slash at either end.
 * @param {string} path  without its root
 * @param {boolean} rooted  whether `..` stops at the start
 */
function collapse(path, rooted) {
  if (!REDUNDANT_SEGMENT.test(path)) return path;
  /** @type {string[]} */
  const kept = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (!rooted) kept.push(segment);
  }
  return kept.join('/');
}

/**
 * Where the last segment ends, ignoring trailing slashes.
 * @param {string} path
 * @param {number} rootLength
 */
function lastSegmentEnd(path, rootLength) {
  let end = path.length;
  while (end > rootLength && path.charCodeAt(end - 1) === SLASH) end--;
  return end;
}

/**
 * Where the segment that ends at `end` starts.
 * @param {string} path
 * @param {number} rootLength
 * @param {number} end
 */
function segmentStart(path, rootLength, end) {
  let start = end;
  while (start > rootLength && path.charCodeAt(start - 1) !== SLASH) start--;
  return start;
}

/**
 * @param {string} path
 * @param {number} rootLength
 */
function lastSegment(path, rootLength) {
  const end = lastSegmentEnd(path, rootLength);
  return path.slice(segmentStart(path, rootLength, end), end);
}

/**
 * How much of the path names the directory of its last segment.
 * @param {string} path
 * @param {number} rootLength
 */
function directoryLength(path, rootLength) {
  const start = segmentStart(path, rootLength, lastSegmentEnd(path, rootLength));
  return Math.max(start - 1, rootLength);
}

/**
 * @param {string} base
 * @param {string} [suffix]
 */
function withoutSuffix(base, suffix) {
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/**
 * @param {string} path  as the caller wrote it
 * @param {string} slashed  the same with forward slashes
 * @param {number} rootLength
 * @returns {ParsedPath}
 */
function parseParts(path, slashed, rootLength) {
  const base = lastSegment(slashed, rootLength);
  const ext = extensionOf(base);
  return {
    root: path.slice(0, rootLength),
    dir: path.slice(0, directoryLength(slashed, rootLength)),
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/**
 * @param {Partial<ParsedPath>} parts
 * @param {string} separator
 */
function formatParts(parts, separator) {
  if (parts === null || typeof parts !== 'object' || Array.isArray(parts)) {
    throw invalidArgType('pathObject', 'Object', parts);
  }
  const { root, name, ext } = parts;
  const dot = ext && ext[0] !== '.' ? '.' : '';
  const base = parts.base || `${name || ''}${dot}${ext || ''}`;
  const dir = parts.dir || root;
  if (!dir) return base;
  return dir === root ? `${dir}${base}` : `${dir}${separator}${base}`;
}

/**
 * The steps from one list of segments to another.
 * @param {string[]} from
 * @param {string[]} to
 * @param {(a: string, b: string) => boolean} same
 */
function stepsBetween(from, to, same) {
  let shared = 0;
  while (shared < from.length && shared < to.length && same(from[shared], to[shared])) shared++;
  return from.slice(shared).fill('..').concat(to.slice(shared));
}

module.exports = {
  collapse,
  directoryLength,
  extensionOf,
  formatParts,
  lastSegment,
  parseParts,
  stepsBetween,
  withoutSuffix,
};
