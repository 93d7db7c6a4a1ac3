'use strict';

const { streamWantsColor } = require('../inspect/color-support.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { inspect } = require('../inspect/inspect.js');
const { validateBoolean, validateOneOf, validateString } = require('../../base/validate.js');

const DEFAULT_FOREGROUND = 39;
/** Ends both bold and dim, so it must stay when the other is to be reopened. */
const NORMAL_INTENSITY = 22;

/**
 * @param {any} format
 * @returns {[open: number | string, close: number]}
 */
function codesOf(format) {
  if (typeof format !== 'string' || !format.startsWith('#')) {
    if (typeof format !== 'string' || inspect.colors[format] === undefined) {
      validateOneOf(format, 'format', Object.getOwnPropertyNames(inspect.colors));
    }
    return inspect.colors[format];
  }
  if (!/^#(?:[\da-f]{3}){1,2}$/i.test(format)) {
    throw invalidArgValue('format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
  }
  const hex = format.length === 4 ? format.replace(/\w/g, '$&$&') : format;
  const channels = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return [`38;2;${channels.join(';')}`, DEFAULT_FOREGROUND];
}

/** @param {any} stream */
function isStream(stream) {
  return ['pipe', 'write', 'getReader', 'getWriter'].some(
    (method) => typeof stream?.[method] === 'function',
  );
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: object }} [options]
 */
function styleText(format, text, { validateStream = true, stream } = {}) {
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  const target = validateStream ? (stream ?? process.stdout) : undefined;
  if (validateStream && !isStream(target)) {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const formats = Array.isArray(format) ? format : [format];
  const styles = formats.filter((name) => name !== 'none').map(codesOf);
  if (validateStream && !streamWantsColor(target)) return text;

  let head = '';
  let tail = '';
  let body = text;
  for (const [open, close] of styles) {
    const opener = `\x1b[${open}m`;
    const closer = `\x1b[${close}m`;
    // Where a nested style ends, this one resumes.
    body = body.replaceAll(closer, (_, at, whole) => {
      if (at + closer.length === whole.length) return closer;
      return close === NORMAL_INTENSITY ? closer + opener : opener;
    });
    head += opener;
    tail = closer + tail;
  }
  return head + body + tail;
}

module.exports = { styleText };
