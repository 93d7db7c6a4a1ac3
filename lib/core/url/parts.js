'use strict';

// The URL Standard's parser. Where the standard goes a character at a time, this cuts the text
// at its delimiters and keeps each piece that needs no change. whatwg-url, which follows the
// standard step by step, is the oracle of test/js/url/differential.test.js.

const {
  CONTROLS, FRAGMENT, PATH, QUERY, SPECIAL_QUERY, USERINFO, percentEncode,
} = require('./encode-sets.js');
const { parseHost } = require('./host.js');

const SLASH = 0x2f;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const AT = 0x40;
const SPACE = 0x20;
const MAX_PORT = 65535;

const UNPRINTABLE = /[^!-~]/;
/** What most URLs look like. Only their dots and their queries can need any work. */
const USUAL = new RegExp([
  /^(https?:|wss?:)\/\/(?:([\w.~-]+)(?::([\w.~-]*))?@)?/,
  /((?:[a-z\d_.-]{0,250}\.)?[a-z][a-z\d_-]{0,63})(?::(\d{1,5}))?/,
  /(\/[\w!$%&'()*+,\-./:;=@~]*)?(\?[!"$-~\x80-\ud7ff]*)?(#[!#-;=?-_a-~]*)?$/,
].map(({ source }) => source).join(''));
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?=\/|$)/gi;
const STARTS_WITH_DRIVE = /^[a-z][:|](?:[/\\]|$)/i;
const PATH_WITH_DRIVE = /^\/[a-z]:(?:\/|$)/i;

/**
 * @param {string} protocol
 * @returns {string | undefined} Empty for `file:`, and nothing for a scheme that is not special.
 */
function defaultPortOf(protocol) {
  switch (protocol) {
    case 'https:': case 'wss:': return '443';
    case 'http:': case 'ws:': return '80';
    case 'ftp:': return '21';
    case 'file:': return '';
    default: return undefined;
  }
}

/** A URL as the strings that it is written with. */
class Parts {
  username = '';
  password = '';
  /** @type {string | null} */
  hostname = null;
  port = '';
  pathname = '';
  /** With its `?`, or empty for none. */
  query = '';
  /** With its `#`, or empty for none. */
  fragment = '';

  /** @param {string} protocol With its colon. */
  constructor(protocol) {
    this.protocol = protocol;
    this.isSpecial = defaultPortOf(protocol) !== undefined;
  }

  get hasOpaquePath() {
    return this.hostname === null && this.pathname.charCodeAt(0) !== SLASH;
  }

  get host() {
    return this.port === '' ? this.hostname ?? '' : `${this.hostname}:${this.port}`;
  }

  /** @returns {string} */
  get origin() {
    if (defaultPortOf(this.protocol)) return `${this.protocol}//${this.host}`;
    const inner = this.protocol === 'blob:' ? parseParts(this.pathname) : null;
    return inner?.protocol === 'http:' || inner?.protocol === 'https:' ? inner.origin : 'null';
  }

  get href() {
    const { username, password, pathname } = this;
    const credentials = username || password ? `${username}${password && `:${password}`}@` : '';
    let authority = `//${credentials}${this.host}`;
    // With no host, a path must not be mistaken for one.
    if (this.hostname === null) authority = pathname.startsWith('//') ? '/.' : '';
    return `${this.protocol}${authority}${pathname}${this.query}${this.fragment}`;
  }

  /** @param {number} code */
  isSlash(code) {
    return code === SLASH || (code === BACKSLASH && this.isSpecial);
  }

  /** @param {string} text With its `?`. */
  setQuery(text) {
    this.query = percentEncode(text, this.isSpecial ? SPECIAL_QUERY : QUERY);
  }

  /**
   * @param {string} digits
   * @returns {boolean} Whether they are a port.
   */
  setPort(digits) {
    let number = 0;
    for (let i = 0; i < digits.length; i++) {
      const digit = digits.charCodeAt(i) - 0x30;
      number = number * 10 + digit;
      if (digit < 0 || digit > 9 || number > MAX_PORT) return false;
    }
    const port = digits.charCodeAt(0) === 0x30 ? `${number}` : digits;
    this.port = port === defaultPortOf(this.protocol) ? '' : port;
    return true;
  }

  /**
   * @param {string} text Empty, or starting with a slash.
   * @param {string} [folder] A path that it continues, with no slash at its end.
   */
  setPath(text, folder = '') {
    const slashed = this.isSpecial && text.includes('\\') ? text.replaceAll('\\', '/') : text;
    const path = folder + percentEncode(slashed, PATH);
    this.pathname = this.protocol === 'file:'
      ? withoutFileDots(path)
      : withoutDots(path, 0) || (this.isSpecial ? '/' : '');
  }

  /** @param {Parts} base */
  takeAuthority({ username, password, hostname, port }) {
    this.username = username;
    this.password = password;
    this.hostname = hostname;
    this.port = port;
  }
}

/**
 * @param {string} path
 * @param {number} start How much of it `..` cannot remove.
 * @returns {string}
 */
function withoutDots(path, start) {
  DOT_SEGMENT.lastIndex = start;
  if (!DOT_SEGMENT.test(path)) return path;
  /** @type {string[]} The result up to each segment that is kept, for `..` to go back to. */
  const earlier = [];
  let result = path.slice(0, start);
  for (let from = start; from < path.length;) {
    let end = from + 1;
    while (end < path.length && path.charCodeAt(end) !== SLASH) end++;
    const segment = path.slice(from, end);
    const dots = countDots(segment);
    if (dots === 0) {
      earlier.push(result);
      result += segment;
    } else if (dots === 2) {
      result = earlier.pop() ?? result;
    }
    if (dots > 0 && end === path.length) result += '/';
    from = end;
  }
  return result;
}

/**
 * 1 for `/.` and 2 for `/..`, however they are spelled, and otherwise 0.
 * @param {string} segment
 */
function countDots(segment) {
  if (segment.length > '/%2e%2e'.length || (segment[1] !== '.' && segment[1] !== '%')) return 0;
  const plain = segment.length > '/..'.length ? segment.replace(/%2e/gi, '.') : segment;
  return plain === '/..' ? 2 : Number(plain === '/.');
}

/** @param {string} path A drive letter that is or becomes its first segment stays there. */
function withoutFileDots(path) {
  const drives = /\/[a-z][:|](?=\/|$)/gi;
  let depth = 0;
  for (let from = 0, drive; (drive = drives.exec(path)); from = drives.lastIndex, depth++) {
    for (const [segment] of path.slice(from, drive.index).matchAll(/\/[^/]*/g)) {
      depth = Math.max(depth + [1, 0, -1][countDots(segment)], 0);
    }
    if (depth === 0) return withoutDots(`/${drive[0][1]}:${path.slice(drives.lastIndex)}`, 3);
  }
  return withoutDots(path, 0) || '/';
}

/**
 * Where a host ends and `:port` may begin.
 * @param {string} text
 */
function endOfHost(text) {
  if (!text.includes('[')) return text.includes(':') ? text.indexOf(':') : text.length;
  let isInBrackets = false;
  for (let i = 0; i < text.length; i++) {
    if (text[i] === '[' || text[i] === ']') isInBrackets = text[i] === '[';
    else if (text[i] === ':' && !isInBrackets) return i;
  }
  return text.length;
}

/**
 * Reads credentials, host, port and path.
 * @param {Parts} url
 * @param {string} text
 * @param {number} from
 */
function readAuthority(url, text, from) {
  let start = from;
  while (url.isSpecial && start < text.length && url.isSlash(text.charCodeAt(start))) start++;
  let end = start;
  let at = -1;
  let colon = -1;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (code === AT) at = end;
    else if (code === COLON && colon === -1) colon = end;
    else if (url.isSlash(code)) break;
  }
  if (at !== -1) {
    const hasPassword = colon !== -1 && colon < at;
    url.username = percentEncode(text.slice(start, hasPassword ? colon : at), USERINFO);
    if (hasPassword) url.password = percentEncode(text.slice(colon + 1, at), USERINFO);
    start = at + 1;
  }
  const place = text.slice(start, end);
  const hostEnd = colon === -1 ? place.length : endOfHost(place);
  if (hostEnd === 0 && (url.isSpecial || at !== -1 || place !== '')) return false;
  url.hostname = parseHost(place.slice(0, hostEnd), url.isSpecial);
  if (url.hostname === null || !url.setPort(place.slice(hostEnd + 1))) return false;
  url.setPath(text.slice(end));
  return true;
}

/** @param {string} text */
function parseFileHost(text) {
  const host = text && parseHost(text, true);
  return host === 'localhost' ? '' : host;
}

/**
 * @param {Parts} url
 * @param {string} text What follows `file:`.
 * @param {Parts | undefined} base
 */
function readFile(url, text, base) {
  const slashed = text.replaceAll('\\', '/');
  if (slashed.startsWith('//')) {
    const rest = slashed.slice(2);
    const host = STARTS_WITH_DRIVE.test(rest) ? '' : rest.split('/', 1)[0];
    url.hostname = parseFileHost(host);
    const path = rest.slice(host.length);
    url.setPath(path.startsWith('/') ? path : `/${path}`);
    return url.hostname !== null;
  }
  url.hostname = base?.hostname ?? '';
  const isAbsolute = slashed.startsWith('/');
  const path = isAbsolute ? slashed : `/${slashed}`;
  if (base === undefined || STARTS_WITH_DRIVE.test(path.slice(1))) {
    url.setPath(path);
  } else if (text === '') {
    url.pathname = base.pathname;
    url.query = base.query;
  } else {
    const drive = PATH_WITH_DRIVE.test(base.pathname) ? base.pathname.slice(0, 3) : '';
    url.setPath(path, (!isAbsolute && folderOf(base)) || drive);
  }
  return true;
}

/** @param {Parts} url */
const folderOf = ({ pathname }) => pathname.slice(0, Math.max(pathname.lastIndexOf('/'), 0));

/**
 * @param {Parts} url
 * @param {string} text
 * @param {Parts} base
 */
function readRelative(url, text, base) {
  const isAbsolute = url.isSlash(text.charCodeAt(0));
  if (isAbsolute && url.isSlash(text.charCodeAt(1))) return readAuthority(url, text, 2);
  url.takeAuthority(base);
  if (isAbsolute) {
    url.setPath(text);
  } else if (text !== '') {
    url.setPath(`/${text}`, folderOf(base));
  } else {
    url.pathname = base.pathname;
    url.query = base.query;
  }
  return true;
}

/** @param {string} text */
const withoutBreaks = (text) => text.toWellFormed().replace(/[\t\n\r]/g, '');

/** @param {string} text */
function tidy(text) {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= SPACE) start++;
  while (end > start && text.charCodeAt(end - 1) <= SPACE) end--;
  return withoutBreaks(text.slice(start, end));
}

/** @param {RegExpExecArray} found By USUAL. */
function fromUsual(found) {
  const url = new Parts(found[1]);
  url.username = found[2] ?? '';
  url.password = found[3] ?? '';
  url.hostname = found[4];
  if (found[5] !== undefined && !url.setPort(found[5])) return null;
  url.pathname = found[6] === undefined ? '/' : withoutDots(found[6], 0);
  if (found[7] !== undefined) url.setQuery(found[7]);
  url.fragment = found[8] ?? '';
  return url;
}

/**
 * @param {string} input
 * @param {Parts} [base]
 * @returns {Parts | null}
 */
function parseAgainst(input, base) {
  const usual = USUAL.exec(input);
  if (usual !== null) return fromUsual(usual);
  const isPrintable = !UNPRINTABLE.test(input);
  const whole = isPrintable ? input : tidy(input);
  const hash = whole.indexOf('#');
  const end = hash === -1 ? whole.length : hash;
  const mark = whole.indexOf('?');
  const pathEnd = mark === -1 || mark > end ? end : mark;
  const protocol = SCHEME.exec(whole)?.[0].toLowerCase();
  if (protocol === undefined && (base === undefined || (base.hasOpaquePath && hash !== 0)))
    return null;
  const url = new Parts(protocol ?? /** @type {Parts} */ (base).protocol);
  const text = whole.slice(protocol?.length, pathEnd);
  const kin = base?.protocol === url.protocol ? base : undefined;
  if (url.protocol === 'file:') {
    if (!readFile(url, text, kin)) return null;
  } else if (kin && (url.isSpecial || protocol === undefined)) {
    if (!readRelative(url, text, kin)) return null;
  } else if (url.isSpecial || text.startsWith('//')) {
    if (!readAuthority(url, text, url.isSpecial ? 0 : 2)) return null;
  } else if (text.startsWith('/')) {
    url.setPath(text);
  } else {
    url.pathname = isPrintable ? text : opaquePath(text, pathEnd < whole.length);
  }
  if (pathEnd < end) url.setQuery(whole.slice(pathEnd, end));
  if (hash !== -1) url.fragment = percentEncode(whole.slice(hash), FRAGMENT);
  return url;
}

/**
 * @param {string} text
 * @param {boolean} isFollowed A last space is then escaped, or it would go with what follows.
 */
function opaquePath(text, isFollowed) {
  const path = percentEncode(text, CONTROLS);
  return isFollowed && path.endsWith(' ') ? `${path.slice(0, -1)}%20` : path;
}

/** A program tends to resolve many URLs against one. */
const lastBase = { text: '', parts: /** @type {Parts | null} */ (null) };

/**
 * @param {string} input
 * @param {string} [base]
 */
function parseParts(input, base = undefined) {
  if (base === undefined) return parseAgainst(input);
  if (base !== lastBase.text) {
    lastBase.parts = parseAgainst(base);
    lastBase.text = base;
  }
  return lastBase.parts && parseAgainst(input, lastBase.parts);
}

module.exports = { Parts, defaultPortOf, endOfHost, parseFileHost, parseParts, withoutBreaks };
