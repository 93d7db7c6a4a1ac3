'use strict';

// Reading and writing URLs by the rules of url.parse() and url.format(), which follow no standard.

const { invalidArgValue } = require('../../base/errors.js');
const { escapeAscii, legacyEncode } = require('./percent.js');

/**
 * @typedef {object} Fields
 * @property {string | null} protocol
 * @property {boolean | null} slashes
 * @property {string | null} auth
 * @property {string | null} host
 * @property {string | null} port
 * @property {string | null} hostname
 * @property {string | null} hash
 * @property {string | null} search
 * @property {string | object | null} query
 * @property {string | null} pathname
 * @property {string | null} path
 * @property {string | null} href
 */

const MAX_HOSTNAME_LENGTH = 255;
const SLASHED_PROTOCOL = /^(?:https?|wss?|ftp|gopher|file):$/;
const BARE_PATH = /^(\/\/?(?!\/)[^\s#?@]*)(\?[^\s#]*)?$/;
const PATH_QUERY_FRAGMENT = /^([^?#]+)?(\?[^#]*)?(#.*)?$/s;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const ENDS_HOST = /[ "%';<>\\^`{|}]|$/;
const FORBIDDEN_IN_NAME = /[\0\t\n\r #%/:<>?@[\\\]^|]/;

/** @param {string | null} protocol */
const isSlashed = (protocol) => SLASHED_PROTOCOL.test(protocol ?? '');
/** @param {string} hostname */
const isBracketed = (hostname) => hostname.startsWith('[') && hostname.endsWith(']');
/** @param {number} code */
const isPadding = (code) => code <= 0x20 || code === 0xa0 || code === 0xfeff;

/**
 * Trims, and reads backslashes before the query as slashes, as browsers do.
 * @param {string} input
 */
function tidy(input) {
  let start = 0;
  let end = input.length;
  while (start < end && isPadding(input.charCodeAt(start))) start++;
  while (end > start && isPadding(input.charCodeAt(end - 1))) end--;
  const text = input.slice(start, end);
  return text.includes('\\') ? text.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/')) : text;
}

/**
 * Divides `host` into `hostname` and `port`.
 * @param {Fields} url
 */
function splitHost(url) {
  const host = url.host ?? '';
  const port = /:(\d*)$/.exec(host);
  if (port?.[1]) url.port = port[1];
  const hostname = host.slice(0, port?.index);
  if (hostname !== '') url.hostname = hostname;
}

/**
 * @param {string} hostname  in lower case
 * @param {string} input  the whole URL
 */
function checkedHostname(hostname, input) {
  const bracketed = isBracketed(hostname);
  const ascii = bracketed || /^[ -~]*$/.test(hostname) ?
    hostname :
    require('vendor:idna').toASCII(hostname);
  // Mapping must not bring in a delimiter, or the host that we report is not the one reached.
  if (!ascii || FORBIDDEN_IN_NAME.test(bracketed ? ascii.replace(/[:[\]]/g, '') : ascii)) {
    throw require('./whatwg.js').invalidURL(input);
  }
  return /** @type {string} */ (ascii);
}

/**
 * Takes the credentials and the host from the start of `text`, and returns what follows them.
 * @param {Fields} url
 * @param {string} text
 * @param {string} input  the whole URL
 */
function readAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at !== -1) url.auth = decodeURIComponent(authority.slice(0, at));
  const afterAuth = authority.slice(at + 1);
  url.host = afterAuth.slice(0, afterAuth.search(ENDS_HOST));
  const rest = afterAuth.slice(url.host.length) + text.slice(end);

  splitHost(url);
  let hostname = (url.hostname ?? '').toLowerCase();
  const bracketed = isBracketed(hostname);
  if (!bracketed && hostname.includes(':')) {
    throw invalidArgValue('url', 'Invalid port in url', input);
  }
  if (hostname.length > MAX_HOSTNAME_LENGTH) hostname = '';
  if (hostname !== '') hostname = checkedHostname(hostname, input);
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = bracketed ? hostname.slice(1, -1) : hostname;
  return bracketed && rest[0] !== '/' ? `/${rest}` : rest;
}

/**
 * Sets `path` and `href` from the other fields.
 * @template {Fields} T
 * @param {T} url
 */
function summarize(url) {
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = formatFields(url);
  return url;
}

/**
 * @param {Fields} url  to fill in
 * @param {string} input
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesDenoteHost]
 */
function parseFields(url, input, parseQuery, slashesDenoteHost) {
  let rest = tidy(input);
  // A server's request path is taken as it is, unescaped.
  let tail = slashesDenoteHost ? null : BARE_PATH.exec(rest);
  if (tail === null) {
    const scheme = /^[a-z\d.+-]+:/i.exec(rest)?.[0];
    if (scheme) url.protocol = scheme.toLowerCase();
    rest = rest.slice(scheme?.length);
    if (url.protocol !== 'javascript:') {
      if (
        rest.startsWith('//') &&
        (scheme || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))
      ) {
        url.slashes = true;
        rest = readAuthority(url, rest.slice(2), input);
      } else if (scheme && !isSlashed(url.protocol)) {
        rest = readAuthority(url, rest, input);
      }
      rest = rest.replace(UNSAFE, escapeAscii);
    }
    tail = /** @type {RegExpExecArray} */ (PATH_QUERY_FRAGMENT.exec(rest));
  }
  url.pathname = tail[1] ?? (url.hostname && isSlashed(url.protocol) ? '/' : null);
  url.search = tail[2] ?? null;
  url.hash = tail[3] ?? null;
  const query = url.search?.slice(1) ?? null;
  summarize(url);
  url.query = parseQuery ? require('./querystring.js').parse(query) : query;
}

/** @param {Partial<Fields>} url */
function formatAuthority({ auth, host, hostname, port }) {
  let text = host;
  if (!text && hostname) {
    text = hostname.includes(':') && !isBracketed(hostname) ? `[${hostname}]` : hostname;
    if (port) text += `:${port}`;
  }
  if (!text) return '';
  return auth ? `${legacyEncode(`${auth}`).replaceAll('%3A', ':')}@${text}` : text;
}

/**
 * @param {string} mark
 * @param {string} text
 */
function startingWith(mark, text) {
  return text === '' || text[0] === mark ? text : mark + text;
}

/** @param {Partial<Fields>} url */
function formatFields(url) {
  let protocol = `${url.protocol || ''}`;
  if (protocol !== '' && !protocol.endsWith(':')) protocol += ':';
  let authority = formatAuthority(url);
  let pathname = `${url.pathname || ''}`.replace(/[?#]/g, escapeAscii);
  if (url.slashes || (authority !== '' && isSlashed(protocol))) {
    authority = `//${authority}`;
    pathname = startingWith('/', pathname);
  } else if (protocol === 'file:') {
    authority = '//';
  }
  let search = url.search || '';
  if (search === '' && typeof url.query === 'object' && url.query !== null) {
    const query = require('./querystring.js').stringify(url.query);
    search = query && `?${query}`;
  }
  search = startingWith('?', search.replaceAll('#', '%23'));
  return `${protocol}${authority}${pathname}${search}${startingWith('#', url.hash || '')}`;
}

module.exports = { formatFields, isSlashed, parseFields, splitHost, summarize };
