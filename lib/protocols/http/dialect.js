'use strict';

// Where Node's idea of HTTP differs from Beast's. Nothing here runs for well-formed messages:
// once the parser has refused a line, `explain` names the fault as Node does, and `repair` rewrites
// a head that Node would take after all.

const { METHODS } = require('./constants.js');

/** @typedef {{ code: string, reason: string, at: number }} Fault `at` counts from the line. */

/** @type {(code: string, reason: string, at?: number) => Fault} */
const fault = (code, reason, at = 0) => ({ code: `HPE_${code}`, reason, at });

/** Node reads the methods of HTTP/2's preface and of RTSP to their end before it refuses them. */
const RECOGNIZED = [
  ...METHODS, 'PRI', 'ANNOUNCE', 'DESCRIBE', 'FLUSH', 'GET_PARAMETER', 'PAUSE', 'PLAY', 'RECORD',
  'REDIRECT', 'SETUP', 'SET_PARAMETER', 'TEARDOWN',
];
const NOT_HTTP = 'Expected HTTP/, RTSP/ or ICE/';
const BARE_LF = /(?<!\r)\n/;
const KNOWN_VERSION = /^(0\.9|1\.[01]|2\.0)/;
const TARGET = /^(?:[/*]|[a-z]+:\/\/)[!-~]*$/i;

/**
 * @param {string} text
 * @param {string} expected
 */
function sharedLength(text, expected) {
  let length = 0;
  while (length < expected.length && text[length] === expected[length]) length++;
  return length;
}

/**
 * @param {string} line All or the start of a request line.
 * @returns {Fault | undefined}
 */
function explainMethod(line) {
  const at = Math.max(...RECOGNIZED.map((method) => sharedLength(line, `${method} `)));
  if (at === line.length || line[at - 1] === ' ') return undefined;
  const whole = METHODS.includes(line.slice(0, at));
  return fault('INVALID_METHOD',
    whole ? 'Expected space after method' : 'Invalid method encountered', at);
}

/**
 * @param {string} line
 * @param {number} start Where the protocol's name should be.
 * @returns {Fault | undefined}
 */
function explainVersion(line, start) {
  const name = sharedLength(line.slice(start), 'HTTP/');
  if (name < 5) return fault('INVALID_CONSTANT', NOT_HTTP, start + name);
  if (KNOWN_VERSION.test(line.slice(start + 5))) return undefined;
  return fault('INVALID_VERSION', 'Invalid HTTP version', start + 8);
}

/** @param {string} line */
function explainRequestLine(line) {
  if (line.startsWith('PRI * HTTP/2.0')) {
    return fault('PAUSED_H2_UPGRADE', 'Pause on PRI/Upgrade', 24);
  }
  const [start, method, target] = /^(\S*) *([!-~]*)/.exec(line) ?? ['', '', ''];
  const early = explainMethod(line);
  if (early) return early;
  if (!METHODS.includes(method)) {
    return fault('INVALID_METHOD', 'Invalid method encountered', method.length);
  }
  if (!/[ \r\n]/.test(line[start.length] ?? '')) {
    return fault('INVALID_URL', 'Invalid char in url path', start.length);
  }
  if (!isValidTarget(method, target)) {
    return fault('INVALID_URL', 'Invalid characters in url', start.length + 1);
  }
  return explainVersion(line, start.length + 1) ??
    fault('INVALID_VERSION', 'Expected CRLF after version', start.length + 10);
}

/** @param {string} line */
function explainStatusLine(line) {
  const early = explainVersion(line, 0);
  if (early) return early;
  if (line[8] !== ' ') return fault('INVALID_VERSION', 'Expected space after version', 8);
  const digits = /^\d{0,3}/.exec(line.slice(9))?.[0].length ?? 0;
  if (digits < 3) return fault('INVALID_STATUS', 'Invalid status code', 9 + digits);
  if (!/[ \r\n]/.test(line[12])) return fault('INVALID_STATUS', 'Invalid response status', 12);
  const end = line.search(/[\r\n]/);
  return line[end] === '\n' ?
    fault('CR_EXPECTED', 'Missing expected CR after response line', end + 1) :
    fault('STRICT', 'Expected LF after CR', end + 1);
}

/**
 * @param {string} line
 * @param {string} before The fields so far.
 */
function explainField(line, before) {
  if (line[0] === '\n') return fault('INVALID_HEADER_TOKEN', 'Invalid header field char', 1);
  if (line[0] === '\r') return fault('STRICT', 'Expected LF after headers', 1);
  const [start, name, colon, value] =
    /^([\w!#$%&'*+.^`|~-]*)(:?)[ \t]*([\t -~\x80-\xff]*)/.exec(line) ?? ['', '', '', ''];
  const end = start.length;
  if (!name || !colon) return fault('INVALID_HEADER_TOKEN', 'Invalid header token', name.length);
  if (line[end] === '\n') {
    return fault('CR_EXPECTED', 'Missing expected CR after header value', end);
  }
  if (line[end] !== '\r') return fault('INVALID_HEADER_TOKEN', 'Invalid header value char', end);
  if (line[end + 1] !== '\n') {
    return fault('LF_EXPECTED', 'Missing expected LF after header value', end + 1);
  }
  if (/[ \t]/.test(line[end + 2] ?? '')) {
    return fault('INVALID_HEADER_TOKEN', 'Unexpected whitespace after header value', end + 2);
  }
  return explainFraming(name.toLowerCase(), value, before, end - value.length);
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} before
 * @param {number} at
 */
function explainFraming(name, value, before, at) {
  const hasLength = /^content-length:/im.test(before);
  if (name === 'transfer-encoding') {
    const conflict = hasLength && "Transfer-Encoding can't be present with Content-Length";
    const reason = value ? 'Invalid `Transfer-Encoding` header value' : 'Empty Transfer-Encoding';
    return fault('INVALID_TRANSFER_ENCODING', conflict || reason, at);
  }
  if (name !== 'content-length') return fault('INVALID_HEADER_TOKEN', 'Invalid header token', at);
  if (hasLength) return fault('UNEXPECTED_CONTENT_LENGTH', 'Duplicate Content-Length', at);
  let reason = /\D/.test(value.trim()) ?
    'Invalid character in Content-Length' : 'Content-Length overflow';
  if (!value) reason = 'Empty Content-Length';
  if (/^transfer-encoding:/im.test(before)) {
    reason = "Content-Length can't be present with Transfer-Encoding";
  }
  return fault('INVALID_CONTENT_LENGTH', reason, at);
}

/**
 * @param {string} text From the start of a head.
 * @param {number} offset Where the refused line starts.
 * @param {boolean} isRequest
 * @returns {Fault}
 */
function explainHead(text, offset, isRequest) {
  if (offset === 0) return isRequest ? explainRequestLine(text) : explainStatusLine(text);
  // Beast counts the blank line as read even when it is malformed.
  const start = text[offset - 1] === '\n' ? offset : offset - 2;
  if (text[start] === ' ' && start === text.indexOf('\n') + 1) {
    return fault('UNEXPECTED_SPACE', 'Unexpected space after start line', start + 1);
  }
  const found = explainField(text.slice(start), text.slice(0, start));
  return { ...found, at: found.at + start };
}

/**
 * Beast judges whole lines, but a peer that speaks another protocol may never send one.
 * @param {string} text The start of a head.
 * @param {boolean} isRequest
 * @returns {Fault | undefined}
 */
function explainUnfinishedHead(text, isRequest) {
  const found = isRequest ? explainRequestLine(text) : explainStatusLine(text);
  const isCertain = /METHOD|CONSTANT/.test(found.code) && found.at < text.length;
  return isCertain ? found : undefined;
}

/** @param {string} line */
function explainChunkLine(line) {
  const [start, size, extensions] = /^([\da-f]*)(;[^\r\n]*)?/i.exec(line) ?? ['', '', ''];
  const at = start.length;
  if (/^0*[^0].{16}/.test(size)) return fault('INVALID_CHUNK_SIZE', 'Chunk size overflow', at);
  if (size && line[at] === '\n') {
    return fault('CR_EXPECTED',
      `Missing expected CR after chunk ${extensions ? 'extension name' : 'size'}`, at + 1);
  }
  if (size && extensions) return fault('STRICT', 'Invalid character in chunk extensions', at);
  return fault('INVALID_CHUNK_SIZE', 'Invalid character in chunk size', at);
}

/**
 * @param {string} text From the line of a chunked body at which the parser has stopped.
 * @param {boolean} afterData Whether a chunk's data comes just before it.
 * @param {boolean} inTrailers
 * @param {boolean} refused Otherwise the parser waits for the rest of the line.
 * @returns {Fault | undefined} Nothing if the wait may yet end well.
 */
function explainChunk(text, afterData, inTrailers, refused) {
  const isBroken = refused || BARE_LF.test(text);
  if (inTrailers) return isBroken ? explainField(text, 'transfer-encoding:') : undefined;
  const skip = afterData ? 2 : 0;
  if (!'\r\n'.startsWith(text.slice(0, skip))) {
    return fault('STRICT', 'Expected LF after chunk data');
  }
  const line = text.slice(skip);
  if (!isBroken && /^([\da-f]+(;[^]*|\r\n?)?)?$/i.test(line)) return undefined;
  const found = explainChunkLine(line);
  return { ...found, at: found.at + skip };
}

/**
 * @param {string} method
 * @param {string} target
 */
function isValidTarget(method, target) {
  return method === 'CONNECT' ? /^[!-~]+$/.test(target) : TARGET.test(target);
}

/** @param {string} char */
const hide = (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`;

/** Undoes the escapes in the items of a repaired head. @param {string} text */
function reveal(text) {
  return text.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/**
 * Rewrites a head into the form that Beast accepts, hiding harmless oddities behind `%` escapes.
 * @param {string} text From the start of a head.
 * @param {HttpValidation} validation
 * @returns {{ head: string, size: number, version: number } | undefined} Nothing if the head has
 *   not all arrived. `size` and `version` are those of the original.
 */
function repair(text, validation) {
  const insecure = validation === 'insecure';
  const end = (insecure ? /\n\r?\n/ : /\r\n\r\n/).exec(text);
  if (!end) return undefined;
  const size = end.index + end[0].length;
  let head = text.slice(0, size).replaceAll('%', hide);
  if (insecure) {
    head = head.replace(/\r?\n/g, '\r\n').replace(/\r\n[ \t]+/g, ' ');
    if (/^transfer-encoding:/im.test(head)) head = head.replace(/^c(?=ontent-length:)/gim, hide);
  }
  // Of a response's codings only the last counts. Gateways are known to repeat "chunked".
  if (insecure || (head.startsWith('HTTP/') && !/^content-length:/im.test(head))) {
    head = head.replace(/^t(?=ransfer-encoding:[^]*^transfer-encoding:)/gim, hide);
  }
  const lineEnd = head.indexOf('\r\n');
  let version = 11;
  const startLine = head.slice(0, lineEnd)
    .replace(/^([A-Z-]+) +(\S+)$/, '$1 $2 HTTP/0.9')
    .replace(/^([A-Z-]+) +(\S+) +(?=HTTP)/, '$1 $2 ')
    .replace(/^HTTP\S+ \d{3}$/, '$& ')
    .replace(/(?<=^HTTP\S+ \d{3} .*)[^\t\r\n -~\x80-\xff]/g, hide)
    .replace(/(?<=^HTTP\/|^\S+ \S+ HTTP\/)\d\.\d/, (given) => {
      if (!insecure && !KNOWN_VERSION.test(given)) return given;
      version = Number(given.replace('.', ''));
      return version > 10 && version !== 20 ? '1.1' : '1.0';
    });
  // A Connection header that is not a list of tokens has no meaning, but is no fault either.
  let fields = head.slice(lineEnd).replace(/^(?:proxy-)?connection:(.*)/gim, (line, value) =>
    (/[^\w\s,-]|\w\s+\w/.test(value) ? hide(line) + line.slice(1) : line));
  if (validation !== 'strict') fields = fields.replace(/[^\0\t\r\n -~\x80-\xff]/g, hide);
  return { head: startLine + fields, size, version };
}

module.exports = {
  BARE_LF, explainChunk, explainHead, explainUnfinishedHead, fault, isValidTarget, repair, reveal,
};
