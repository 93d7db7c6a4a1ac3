'use strict';

// url.resolve(): RFC 3986's reference resolution, as bent by what url.parse() makes of its inputs.

const { isSlashed, summarize } = require('./legacy-syntax.js');

/** @typedef {import('./legacy-syntax.js').Fields} Fields */

/** @param {Fields} url */
const segmentsOf = (url) => (url.pathname ? url.pathname.split('/') : []);

/**
 * @param {string[]} segments
 * @param {boolean} mayClimb  whether `..` may lead the result
 */
function removeDots(segments, mayClimb) {
  /** @type {string[]} */
  const kept = [];
  let climbs = 0;
  for (const segment of segments) {
    if (segment === '..') climbs += kept.pop() === undefined ? 1 : 0;
    else if (segment !== '.') kept.push(segment);
  }
  return mayClimb ? Array(climbs).fill('..').concat(kept) : kept;
}

/**
 * @param {Fields} url
 * @param {string | undefined} text  a host, perhaps after credentials
 */
function setAuthority(url, text = '') {
  const [first, second] = text.split('@');
  const hasAuth = first !== '' && second !== undefined;
  if (hasAuth) url.auth = first;
  url.host = url.hostname = hasAuth ? second : text;
}

/**
 * A reference such as `https:a/b` has another protocol and no slashes, yet names a host.
 * @param {Fields} result
 * @param {Fields} reference
 */
function switchProtocol(result, reference) {
  const { slashes } = result;
  Object.assign(result, reference);
  if (!isSlashed(reference.protocol)) return;
  result.slashes = slashes || reference.slashes;
  if (!reference.host && reference.protocol !== 'file:') {
    const segments = segmentsOf(reference);
    const at = segments.findIndex(Boolean);
    result.host = segments[at] ?? '';
    result.pathname = `/${at === -1 ? '' : segments.slice(at + 1).join('/')}`.replace(/^\/\//, '/');
  }
  result.host ||= '';
  result.hostname ||= result.host;
}

/**
 * The path of a URL like `mailto:a@b/c`, in which url.parse() took the start for a host.
 * @param {Fields} url
 */
function segmentsWithHost(url) {
  const segments = segmentsOf(url);
  if (!url.host) return segments;
  return [url.host, ...segments.slice(segments[0] === '' ? 1 : 0)];
}

/**
 * Joins the paths of a base and of a reference that has its protocol or none.
 * @param {Fields} result  a copy of the base
 * @param {Fields} reference
 */
function merge(result, reference) {
  const opaque = Boolean(result.protocol) && !isSlashed(result.protocol);
  const replaces = Boolean(reference.host || reference.pathname?.[0] === '/');
  const anchored = replaces ||
    Boolean(result.pathname?.[0] === '/' || (result.host && reference.pathname));
  const base = opaque ? segmentsWithHost(result) : segmentsOf(result);
  const added = opaque && reference.protocol ? segmentsWithHost(reference) : segmentsOf(reference);
  const rooted = anchored && (!opaque || added[0] === '' || base[0] === '');

  if (opaque) {
    Object.assign(result, { host: '', hostname: '', port: null });
    if (reference.protocol && reference.host) result.auth = null;
  } else if (replaces && reference.host !== null) {
    if (result.host !== reference.host) result.auth = null;
    const { host, port, hostname } = reference;
    Object.assign(result, { host, port, hostname });
  }
  const onlyQuery = !replaces && added.length === 0;
  if (!onlyQuery || reference.search !== null) {
    result.search = reference.search;
    result.query = reference.query;
  }
  if (onlyQuery && reference.search !== null) {
    if (opaque) setAuthority(result, base[0]);
    return;
  }

  let segments = base;
  if (!onlyQuery) segments = replaces ? added : base.slice(0, -1).concat(added);
  if (segments.length === 0) {
    result.pathname = null;
    return;
  }
  const last = segments[segments.length - 1];
  const endsInDots = (last === '.' || last === '..') && (result.host || segments.length > 1);
  segments = removeDots(segments, !anchored);
  if (rooted && segments[0] !== '') segments.unshift('');
  if ((last === '' || endsInDots) && !segments.join('/').endsWith('/')) segments.push('');
  if (opaque) setAuthority(result, segments[0] === '' ? '' : segments.shift());
  if (result.host && segments.length > 0 && segments[0] !== '') segments.unshift('');
  result.pathname = segments.length > 0 ? segments.join('/') : null;
  result.auth = reference.auth || result.auth;
  result.slashes ||= reference.slashes;
}

/**
 * @template {Fields} T
 * @param {T} result  a copy of the base, which becomes the answer
 * @param {Fields} reference
 */
function resolveFields(result, reference) {
  result.hash = reference.hash;
  if (reference.href === '') return summarize(result);
  if (reference.slashes && !reference.protocol) {
    Object.assign(result, reference, { protocol: result.protocol });
    if (isSlashed(result.protocol) && result.hostname) result.pathname ||= '/';
  } else if (reference.protocol && reference.protocol !== result.protocol) {
    switchProtocol(result, reference);
  } else {
    merge(result, reference);
  }
  return summarize(result);
}

module.exports = { resolveFields };
