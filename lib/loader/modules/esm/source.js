'use strict';

// Reads what a module URL names, and decides its format.

const { codedError } = require('../../../base/errors.js');
const { fileHrefToPath } = require('../../../core/url/file-url.js');
const { readText } = require('../../../io/fs/loader-files.js');
const { option } = require('../../../base/options.js');
const { dirname, extname } = require('../../../base/path/posix.js');
const { isBuiltin } = require('../builtins.js');
const { compileCommonJs } = require('../compile.js');
const { unknownBuiltin } = require('../errors.js');
const { declaredFormat, findScope, stripBom } = require('../package-json.js');

/**
 * @typedef {object} Loaded
 * @property {string} format
 * @property {string | ArrayBuffer | ArrayBufferView | null} [source]
 * @property {Function} [body] the compiled source, if finding the format compiled it
 * @property {string} [responseURL] where a hook really found it
 * @property {boolean} [isRouted] whether a hook of module.register() gave the source
 */

const FORMAT_BY_EXTENSION = new Map([
  ['.json', 'json'],
  ['.wasm', 'wasm'],
  ['.node', 'addon'],
]);

const FORMAT_BY_MEDIA_TYPE = new Map([
  ['text/javascript', 'module'],
  ['application/javascript', 'module'],
  ['application/json', 'json'],
  ['application/wasm', 'wasm'],
]);

/** @type {Set<string>} */
const typelessPackages = new Set();

/**
 * The format that a file's name and package give it; null if that takes more.
 * @param {string} path
 */
function formatOfPath(path) {
  const extension = extname(path);
  if (extension === '') return findScope(dirname(path))?.type ?? null;
  return declaredFormat(path) ?? FORMAT_BY_EXTENSION.get(extension) ?? null;
}

/**
 * @param {string} url
 * @param {string} path
 */
function warnOfTypelessPackage(url, path) {
  const scope = findScope(dirname(path));
  if (!scope || path.includes('/node_modules/') || typelessPackages.has(scope.path)) return;
  typelessPackages.add(scope.path);
  process.emitWarning(
    `Module type of ${url} is not specified and it doesn't parse as CommonJS.\n` +
      'Reparsing as ES module because module syntax was detected. This incurs a performance ' +
      `overhead.\nTo eliminate this warning, add "type": "module" to ${scope.path}.`,
    { code: 'MODULE_TYPELESS_PACKAGE_JSON' },
  );
}

/**
 * @param {string} url
 * @param {string | null | undefined} knownFormat
 * @returns {Loaded}
 */
function readFile(url, knownFormat) {
  const path = fileHrefToPath(url);
  const format = knownFormat ?? formatOfPath(path);
  if (format === 'addon') return { format, source: null };
  if (format === 'wasm') {
    return { format, source: require('../../../io/fs/index.js').readFileSync(path) };
  }
  const extension = extname(path);
  if (format === null && extension !== '.js' && extension !== '') {
    const message = `Unknown file extension "${extension}" for ${path}`;
    throw codedError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
  }
  const source = stripBom(readText(path));
  if (format !== null) return { format, source };

  const body = compileCommonJs(source, path, true);
  if (body) return { format: 'commonjs', source, body };
  if (extension === '.js') warnOfTypelessPackage(url, path);
  return { format: 'module', source };
}

/**
 * @param {string} url
 * @param {string | null | undefined} knownFormat
 * @returns {Loaded}
 */
function readDataUrl(url, knownFormat) {
  const parts = /^data:([^/,]+\/[^;,]+)[^,]*?(;base64)?,([^#]*)/.exec(url);
  if (!parts) throw codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL', { input: url });
  const [, mediaType, base64, payload] = parts;
  const format = knownFormat ?? FORMAT_BY_MEDIA_TYPE.get(mediaType.trim().toLowerCase());
  if (!format) throw unknownFormat(mediaType, url);
  const text = require('../../../core/url/querystring.js').unescape(payload);
  const { Buffer } = require('../../../core/buffer/index.js');
  return { format, source: Buffer.from(text, base64 ? 'base64' : 'utf8') };
}

/**
 * @param {string} format
 * @param {string} url
 */
function unknownFormat(format, url) {
  const message = `Unknown module format: ${format} for URL ${url}`;
  return codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
}

/**
 * @param {string} url
 * @param {string} format
 * @param {string | undefined} type the import attribute
 */
function checkTypeAttribute(url, format, type) {
  const needed = format === 'json' || format === 'text' ? format : undefined;
  if (type === needed) return;
  if (type === undefined) {
    const message = `Module "${url}" needs an import attribute of "type: ${needed}"`;
    throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', message);
  }
  if (type === 'json') {
    const message = `Module "${url}" is not of type "${type}"`;
    throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', message);
  }
  const message = `Import attribute "type" with value "${type}" is not supported in ${url}`;
  throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
}

/**
 * @param {string} url
 * @param {string | null | undefined} knownFormat
 * @returns {Loaded}
 */
function readByScheme(url, knownFormat) {
  if (url.startsWith('file:')) return readFile(url, knownFormat);
  if (url.startsWith('data:')) return readDataUrl(url, knownFormat);
  if (isBuiltin(url)) return { format: 'builtin', source: null };
  if (url.startsWith('node:')) throw unknownBuiltin(url);
  throw codedError(
    Error,
    'ERR_UNSUPPORTED_ESM_URL_SCHEME',
    'Only URLs with a scheme in: file and data are supported by the default ESM loader. ' +
      `Received protocol '${url.slice(0, url.indexOf(':') + 1)}'`,
  );
}

/**
 * @param {string} url
 * @param {Attributes} attributes
 * @param {string | null} [knownFormat] from a resolve hook
 */
function readModule(url, attributes, knownFormat) {
  const asText = attributes.type === 'text' && option('--experimental-import-text');
  for (const [key, value] of Object.entries(attributes)) {
    if (key === 'type') continue;
    const message = `Import attribute "${key}" with value "${value}" is not supported in ${url}`;
    throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
  }
  const loaded = readByScheme(url, asText ? 'text' : knownFormat);
  checkTypeAttribute(url, loaded.format, attributes.type);
  return loaded;
}

/** @param {Loaded['source']} source */
function sourceText(source) {
  if (typeof source === 'string') return stripBom(source);
  const { TextDecoder } = require('../../../core/text/codecs.js');
  return new TextDecoder().decode(source ?? undefined);
}

module.exports = { readModule, formatOfPath, sourceText, unknownFormat };
