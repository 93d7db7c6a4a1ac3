'use strict';

// What assigning to each part of a URL does. A value that does not parse changes nothing.

const { FRAGMENT, USERINFO, percentEncode } = require('./encode-sets.js');
const { parseHost } = require('./host.js');
const { defaultPortOf, endOfHost, parseFileHost, withoutBreaks } = require('./parts.js');

/** @typedef {import('./parts.js').Parts} Parts */

/** @param {Parts} url */
const takesCredentials = ({ hostname, protocol }) => Boolean(hostname) && protocol !== 'file:';
/** @param {Parts} url */
const hasMoreThanHost = ({ username, password, port }) => Boolean(username || password || port);

/**
 * @param {Parts} url
 * @param {string} value
 */
function port(url, value) {
  const digits = /^\d+/.exec(withoutBreaks(value))?.[0];
  if (takesCredentials(url) && (value === '' || digits !== undefined)) url.setPort(digits ?? '');
}

/**
 * @param {Parts} url
 * @param {string} value
 * @param {boolean} takesPort
 * @returns {boolean} Whether the host was taken.
 */
function setHost(url, value, takesPort) {
  if (url.hasOpaquePath) return false;
  const [place] = withoutBreaks(value).split(url.isSpecial ? /[/\\?#]/ : /[/?#]/, 1);
  const end = url.protocol === 'file:' ? place.length : endOfHost(place);
  const hasPort = end < place.length;
  if (hasPort && (end === 0 || !takesPort)) return false;
  if (end === 0 && (defaultPortOf(url.protocol) || hasMoreThanHost(url))) return false;
  const host =
    url.protocol === 'file:' ? parseFileHost(place) : parseHost(place.slice(0, end), url.isSpecial);
  if (host === null) return false;
  url.hostname = host;
  if (end + 1 < place.length) port(url, place.slice(end + 1));
  return true;
}

/**
 * @param {string} value
 * @param {string} mark
 */
const marked = (value, mark) =>
  value && mark + withoutBreaks(value.slice(value.startsWith(mark) ? 1 : 0));

/** @type {Record<string, (url: Parts, value: string) => unknown>} */
module.exports = {
  protocol(url, value) {
    const protocol = /^[a-z][a-z\d+.-]*:/i.exec(`${withoutBreaks(value)}:`)?.[0].toLowerCase();
    if (protocol === undefined || url.isSpecial !== (defaultPortOf(protocol) !== undefined)) return;
    if (protocol === 'file:' ? hasMoreThanHost(url) : url.isSpecial && url.hostname === '') return;
    url.protocol = protocol;
    url.setPort(url.port);
  },

  username(url, value) {
    if (takesCredentials(url)) url.username = percentEncode(value.toWellFormed(), USERINFO);
  },

  password(url, value) {
    if (takesCredentials(url)) url.password = percentEncode(value.toWellFormed(), USERINFO);
  },

  host: (url, value) => setHost(url, value, true),
  hostname: (url, value) => setHost(url, value, false),
  port,

  pathname(url, value) {
    if (url.hasOpaquePath) return;
    const text = withoutBreaks(value);
    const isWhole = text === '' ? url.hostname !== null : url.isSlash(text.charCodeAt(0));
    url.setPath(isWhole ? text : `/${text}`);
  },

  search: (url, value) => url.setQuery(marked(value, '?')),

  hash(url, value) {
    url.fragment = percentEncode(marked(value, '#'), FRAGMENT);
  },
};
