'use strict';

// Finds the source maps of the modules compiled while support is on, and maps stack traces by them.

const { formatStack } = require('../../prelude/stack-text.js');
const { fileKind, readText } = require('../../io/fs/loader-files.js');
const { validateBoolean, validateObject } = require('../../base/validate.js');
const { hasScheme, resolveHref, toHref, toPathOrHref } = require('./href.js');
const { stripBom } = require('./package-json.js');
const { settings } = require('./settings.js');
const { SourceMap } = require('./source-map.js');

/** @type {Readonly<{ enabled: boolean, nodeModules: boolean, generatedCode: boolean }>} */
let support = Object.freeze({
  __proto__: null,
  enabled: false,
  nodeModules: false,
  generatedCode: false,
});

/** @type {Map<string, SourceUnit | SourceMap>} By URL. A unit becomes its map when asked for. */
const maps = new Map();

/** @param {SourceUnit} unit */
function remember(unit) {
  if (!unit.sourceMapURL) return;
  if (!support.nodeModules && unit.filename.includes('/node_modules/')) return;
  maps.set(toHref(unit.filename), unit);
}

/**
 * @param {string} url of the generated file
 * @param {Pick<SourceUnit, 'source' | 'sourceMapURL'>} unit
 */
function readMap(url, { source, sourceMapURL = '' }) {
  const inline = /^data:[^,]*?(;base64)?,/.exec(sourceMapURL);
  const base = inline ? url : resolveHref(sourceMapURL, url);
  let text;
  if (inline) {
    const data = decodeURIComponent(sourceMapURL.slice(inline[0].length));
    const { Buffer } = require('../../core/buffer/index.js');
    text = Buffer.from(data, inline[1] ? 'base64' : 'utf8').toString();
  } else {
    text = readText(toPathOrHref(base));
  }
  const payload = JSON.parse(stripBom(text));
  const root = (payload.sourceRoot ?? '').replace(/[^/]$/, '$&/');
  payload.sources &&= payload.sources.map((/** @type {string} */ name) => {
    return resolveHref(root + name, base);
  });
  if (root) payload.sourceRoot = '';
  const lineLengths = source.split(/[\n\u2028\u2029]/).map((line) => line.length);
  return new SourceMap(payload, { lineLengths });
}

/**
 * @param {string} name the path or URL of a generated file
 * @returns {SourceMap | undefined}
 */
function findSourceMap(name) {
  if (typeof name !== 'string' || !(name[0] === '/' || hasScheme(name))) return undefined;
  const url = toHref(name);
  const known = maps.get(url);
  if (known === undefined) return undefined;
  if (known instanceof SourceMap) return known;
  maps.delete(url);
  try {
    const map = readMap(url, known);
    maps.set(url, map);
    return map;
  } catch {
    // Packages are often published without the maps that they name.
    return undefined;
  }
}

/**
 * @typedef {object} Frame
 * @property {() => string | undefined} getFileName
 * @property {() => number | null} getLineNumber
 * @property {() => number | null} getColumnNumber
 */

/** @param {Frame} site */
function formatFrame(site) {
  const text = String(site);
  const [file, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  if (!file || !line || !column) return text;
  const { originalSource, originalLine = 0, originalColumn = 0 } =
    findSourceMap(file)?.findEntry(line - 1, column - 1) ?? {};
  if (originalSource === undefined) return text;
  const place = `${toPathOrHref(originalSource)}:${originalLine + 1}:${originalColumn + 1}`;
  return text.replace(`${file}:${line}:${column}`, () => place);
}

/**
 * @param {Error} error
 * @param {Frame[]} frames
 */
function prepareStackTrace(error, frames) {
  const heading = Error.prototype.toString.call(error);
  return [heading, ...frames.map(formatFrame)].join('\n    at ');
}

/**
 * Installs or removes the mapping of stack traces. A formatter of the program's own is left alone.
 * @param {boolean} enabled
 */
function mapStackTraces(enabled) {
  const current = Reflect.get(Error, 'prepareStackTrace');
  if (![undefined, formatStack, prepareStackTrace].includes(current)) return;
  const value = enabled ? prepareStackTrace : formatStack;
  Reflect.defineProperty(Error, 'prepareStackTrace', { value, writable: true, configurable: true });
}

/**
 * The original of the place that an uncaught error shows, if its map has the source.
 * @param {string} location a file and line, that line's text, and a line of carets
 */
function mapLocation(location) {
  const [, file, line, indent] = /^(.*):(\d+)\n.*\n(\s*)\^/.exec(location) ?? [];
  const map = findSourceMap(file);
  const { originalSource, originalLine = 0, originalColumn = 0 } =
    map?.findEntry(Number(line) - 1, indent.length) ?? {};
  if (!map || originalSource === undefined) return location;
  const { sources, sourcesContent } = map.payload;
  const path = toPathOrHref(originalSource);
  const source = sourcesContent?.[sources?.indexOf(originalSource)] ??
    (fileKind(path) === 'file' ? readText(path) : undefined);
  const text = source?.split(/\r?\n/)[originalLine];
  if (text === undefined) return location;
  const marker = `${text.slice(0, originalColumn).replace(/[^\t]/g, ' ')}^`;
  return `${path}:${originalLine + 1}\n${text}\n${marker}\n`;
}

function getSourceMapsSupport() {
  return support;
}

/**
 * @param {boolean} enabled
 * @param {{ nodeModules?: boolean, generatedCode?: boolean }} [options]
 */
function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  support = Object.freeze({ __proto__: null, enabled, nodeModules, generatedCode });
  settings.onCompiled = enabled ? remember : undefined;
  settings.mapLocation = enabled ? mapLocation : undefined;
  mapStackTraces(enabled);
}

/** @param {boolean} enabled */
function setSourceMapsEnabled(enabled) {
  setSourceMapsSupport(enabled, { nodeModules: enabled === true, generatedCode: enabled === true });
}

module.exports = {
  SourceMap,
  findSourceMap,
  readMap,
  getSourceMapsSupport,
  setSourceMapsSupport,
  setSourceMapsEnabled,
};
