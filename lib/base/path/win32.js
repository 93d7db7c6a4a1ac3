'use strict';

// Windows paths, for programs that handle them on another system. The work is done on forward
// slashes, which are turned back at the end.

const { validateString } = require('../validate.js');
const posix = require('./posix.js');
const segments = require('./segments.js');

const DRIVE = /^[a-z]:/i;
const SHARE = /^\/\/([^/]+)\/+([^/]+)/;
const ROOT = /^(?:\/\/[^/]+\/+[^/]+|[a-z]:)?\/?/i;
const RESERVED = 'CON|PRN|AUX|NUL|(?:COM|LPT)[1-9\\xb9\\xb2\\xb3]';
const RESERVED_DEVICE = new RegExp(`^(?:${RESERVED}):`, 'i');
const NAMESPACED_RESERVED_DEVICE = new RegExp(`^//[.?]/(?:${RESERVED}):`, 'i');

/** @param {string} path */
const forward = (path) => path.replaceAll('\\', '/');
/** @param {string} path */
const backward = (path) => path.replaceAll('/', '\\');
/** @type {(a: string, b: string) => boolean} */
const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();
/** @param {string} path */
const rootLength = (path) => /** @type {RegExpExecArray} */ (ROOT.exec(path))[0].length;
/** @param {string} path */
const baseOf = (path) => segments.lastSegment(forward(path), DRIVE.test(path) ? 2 : 0);

/**
 * Separates the device (a drive, a share or a namespace) from the rest of a path.
 * @param {string} path  with forward slashes
 */
function splitDevice(path) {
  const share = SHARE.exec(path);
  if (share === null) {
    const length = DRIVE.test(path) ? 2 : 0;
    const rest = path.slice(length);
    return { device: path.slice(0, length), rooted: rest[0] === '/', rest };
  }
  const [whole, server, name] = share;
  if (server === '.' || server === '?') {
    return { device: `//${server}`, rooted: true, rest: path.slice(4) };
  }
  return { device: `//${server}/${name}`, rooted: true, rest: path.slice(whole.length) };
}

/**
 * Windows keeps a working directory per drive, in variables named like `=C:`.
 * @param {string} device
 */
function workingDirectory(device) {
  if (device === '') return process.cwd();
  const path = process.env[`=${device}`] || process.cwd();
  return path[2] === '\\' && !sameName(path.slice(0, 2), device) ? `${device}\\` : path;
}

/** @param {string[]} paths */
function resolve(...paths) {
  let device = '';
  let rooted = false;
  let tail = '';
  for (let i = paths.length - 1; i >= -1 && !(rooted && device); i--) {
    const path = i >= 0 ? paths[i] : workingDirectory(device);
    validateString(path, `paths[${i}]`);
    const part = splitDevice(forward(path));
    if (device && part.device && !sameName(device, part.device)) continue;
    device ||= part.device;
    if (rooted) continue;
    tail = `${part.rest}/${tail}`;
    rooted = part.rooted;
  }
  return backward(`${device}${rooted ? '/' : ''}${segments.collapse(tail, rooted)}`) || '.';
}

/** @param {string} path */
function normalize(path) {
  validateString(path, 'path');
  const slashed = forward(path);
  const reserved = NAMESPACED_RESERVED_DEVICE.exec(slashed) ?? RESERVED_DEVICE.exec(slashed);
  const { device, rooted, rest } = reserved === null ?
    splitDevice(slashed) :
    { device: reserved[0], rooted: slashed[0] === '/', rest: slashed.slice(reserved[0].length) };

  let tail = segments.collapse(rest, rooted) || (rooted ? '' : '.');
  if (tail !== '' && slashed.endsWith('/')) tail += '/';
  if (rooted) return backward(`${device}/${tail}`);
  // A relative path must not come out looking like a drive or a device.
  const misleading = reserved !== null ||
    (device === '' && (DRIVE.test(tail) || /:(?:\/|$)/.test(slashed)));
  return backward(`${misleading ? './' : ''}${device}${tail}`);
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean);
  let joined = parts.join('\\');
  // Only a first part that is written as a share makes one.
  if (!/^[\\/]{2}[^\\/]/.test(parts[0] ?? '')) joined = joined.replace(/^[\\/]{2,}/, '\\');
  const namesDevice = joined.split('\\').some((segment) => RESERVED_DEVICE.test(segment));
  return namesDevice ? backward(joined) : normalize(joined);
}

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const destination = resolve(to);
  const source = resolve(from).split('\\').filter(Boolean);
  const target = destination.split('\\').filter(Boolean);
  const related = source.length === 0 || target.length === 0 || sameName(source[0], target[0]);
  return related ? segments.stepsBetween(source, target, sameName).join('\\') : destination;
}

/** @param {string} path */
function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC\\${full.slice(2)}`;
  return /^[a-z]:\\/i.test(full) ? `\\\\?\\${full}` : full;
}

/** @param {string} path */
function dirname(path) {
  return parse(path).dir || '.';
}

/**
 * @param {string} path
 * @param {string} [suffix]
 */
function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  return path === suffix ? '' : segments.withoutSuffix(baseOf(path), suffix);
}

/** @param {string} path */
function extname(path) {
  validateString(path, 'path');
  return segments.extensionOf(baseOf(path));
}

/** @param {Partial<import('./segments.js').ParsedPath>} pathObject */
function format(pathObject) {
  return segments.formatParts(pathObject, '\\');
}

/** @param {string} path */
function parse(path) {
  validateString(path, 'path');
  const slashed = forward(path);
  return segments.parseParts(path, slashed, rootLength(slashed));
}

/**
 * @param {string} path
 * @param {string} pattern
 * @returns {boolean}
 */
function matchesGlob(path, pattern) {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return require('./glob.js').matchesGlob(path, pattern, true);
}

const win32 = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  matchesGlob,
  sep: '\\',
  delimiter: ';',
};
Object.assign(win32, { win32, posix, _makeLong: toNamespacedPath });

module.exports = win32;
