'use strict';

// A URL as the strings it is written with. Most URLs arrive already in their parsed form and are
// only cut up here; whatwg-url is loaded for the rest, and for every change but the query's.

/**
 * @typedef {object} Parts
 * @property {string} protocol  with its colon
 * @property {string} username
 * @property {string} password
 * @property {string | null} hostname
 * @property {string} port
 * @property {string} pathname
 * @property {string} query  with its `?`, or empty for none
 * @property {string} fragment  with its `#`, or empty for none
 */

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
// A last label that starts with a letter cannot be read as a number.
const HOST = `(?:[a-z\\d-]+\\.)*[a-z][a-z\\d-]*|${OCTET}(?:\\.${OCTET}){3}`;
const PLAIN_START = new RegExp(`^(?:(https?:|wss?:)//(${HOST})(?::([1-9]\\d{0,4}))?|file://)`);
const PLAIN_REST = /^(\/[\w!$%&'()*+,\-./:;=@~]*)?(\?[!$%&(-;=?-~]*)?(#[!#-;=?-_a-~]*)?$/;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?:\/|$)/i;
const MAX_PORT = 65535;
/** @type {Record<string, string>} */
const DEFAULT_PORTS = { 'http:': '80', 'https:': '443', 'ws:': '80', 'wss:': '443', 'ftp:': '21' };

const library = () => require('vendor:whatwg-url').parser;

/**
 * @param {string} input
 * @returns {Parts | null} null if parsing might change the text
 */
function splitPlain(input) {
  const start = PLAIN_START.exec(input);
  const rest = start && PLAIN_REST.exec(input.slice(start[0].length));
  if (!start || !rest) return null;
  const { 1: protocol = 'file:', 2: hostname = '', 3: port = '' } = start;
  const { 1: pathname = '/', 2: query = '', 3: fragment = '' } = rest;
  if (port === DEFAULT_PORTS[protocol] || +port > MAX_PORT || DOT_SEGMENT.test(pathname))
    return null;
  return { protocol, username: '', password: '', hostname, port, pathname, query, fragment };
}

/**
 * @param {any} record  whatwg-url's
 * @returns {Parts}
 */
function fromRecord(record) {
  return {
    protocol: `${record.scheme}:`,
    username: record.username,
    password: record.password,
    hostname: record.host === null ? null : library().serializeHost(record.host),
    port: `${record.port ?? ''}`,
    pathname: library().serializePath(record),
    query: record.query === null ? '' : `?${record.query}`,
    fragment: record.fragment === null ? '' : `#${record.fragment}`,
  };
}

/**
 * @param {string} input
 * @param {string} [base]
 * @returns {Parts | null}
 */
function parseParts(input, base) {
  let plain = null;
  if (base === undefined) {
    plain = splitPlain(input);
  } else if (input[0] === '/' && input[1] !== '/') {
    const from = splitPlain(base);
    if (from?.hostname) plain = splitPlain(originOf(from) + input);
  }
  if (plain !== null) return plain;
  const baseURL = base === undefined ? undefined : library().basicURLParse(base.toWellFormed());
  if (baseURL === null) return null;
  const record = library().basicURLParse(input.toWellFormed(), { baseURL });
  return record && fromRecord(record);
}

/** @param {Parts} parts */
function hostOf({ hostname, port }) {
  return port === '' ? hostname ?? '' : `${hostname}:${port}`;
}

/**
 * @param {Parts} parts
 * @returns {string}
 */
function originOf(parts) {
  if (parts.protocol in DEFAULT_PORTS) return `${parts.protocol}//${hostOf(parts)}`;
  const inner = parts.protocol === 'blob:' ? parseParts(parts.pathname) : null;
  return inner?.protocol === 'http:' || inner?.protocol === 'https:' ? originOf(inner) : 'null';
}

/** @param {Parts} parts */
function hrefOf(parts) {
  const { username, password, pathname } = parts;
  const credentials = username || password ? `${username}${password && `:${password}`}@` : '';
  let authority = `//${credentials}${hostOf(parts)}`;
  // With no host, a path must not be mistaken for one.
  if (parts.hostname === null) authority = pathname.startsWith('//') ? '/.' : '';
  return `${parts.protocol}${authority}${pathname}${parts.query}${parts.fragment}`;
}

/**
 * The parts after one of URL's setters. A value that does not parse changes nothing.
 * @param {Parts} parts
 * @param {string} property
 * @param {string} value
 */
function withProperty(parts, property, value) {
  const parser = library();
  const url = parser.basicURLParse(hrefOf(parts));
  const text = value.toWellFormed();
  /** @type {(stateOverride: string, input?: string) => void} */
  const parseFrom = (stateOverride, input = text) =>
    parser.basicURLParse(input, { url, stateOverride });

  if (property === 'protocol') {
    parseFrom('scheme start', `${text}:`);
  } else if (property === 'search' || property === 'hash') {
    const [field, mark] = property === 'search' ? ['query', '?'] : ['fragment', '#'];
    url[field] = text === '' ? null : '';
    if (text !== '') parseFrom(field, text[0] === mark ? text.slice(1) : text);
  } else if (parser.hasAnOpaquePath(url)) {
    return parts;
  } else if (property === 'host' || property === 'hostname') {
    parseFrom(property);
  } else if (property === 'pathname') {
    url.path = [];
    parseFrom('path start');
  } else if (parser.cannotHaveAUsernamePasswordPort(url)) {
    return parts;
  } else if (property === 'username') {
    parser.setTheUsername(url, text);
  } else if (property === 'password') {
    parser.setThePassword(url, text);
  } else if (text === '') {
    url.port = null;
  } else {
    parseFrom('port');
  }
  return fromRecord(url);
}

module.exports = { hostOf, hrefOf, originOf, parseParts, withProperty };
