'use strict';

// Fetches ES modules and all that they import, synchronously, and remembers each by its URL.

const { invalidArgType } = require('../../../base/errors.js');
const { fileHrefToPath, isURL } = require('../../../core/url/file-url.js');
const { readText } = require('../../../io/fs/loader-files.js');
const { option } = require('../../../base/options.js');
const { dirname } = require('../../../base/path/posix.js');
const { compileCommonJs, compileUnit, plainSource, sourceUnit } = require('../compile.js');
const errors = require('../errors.js');
const { toPathOrHref } = require('../href.js');
const { settings } = require('../settings.js');
const { Demand } = require('./demand.js');
const facades = require('./facades.js');
const { ModuleRecord } = require('./record.js');
const { resolveSpecifier } = require('./resolve.js');
const { readModule, sourceText, unknownFormat } = require('./source.js');

/** @typedef {import('./source.js').Loaded} Loaded */
/** @typedef {{ url: string, format?: string | null, importAttributes?: Attributes }} Resolved */

const compiler = binding('compiler');

/** @type {Attributes} */
const NO_ATTRIBUTES = Object.freeze(Object.create(null));

/** @type {Map<string, ModuleRecord>} By URL, after the `type` attribute if there is one. */
const records = new Map();

/** @type {Map<string, ModuleRecord>} CommonJS files of which only the default has been imported. */
const defaultOnlyRecords = new Map();

/** @type {Map<string, Resolved>} By importer and specifier. */
const resolutions = new Map();

/** @type {WeakSet<ModuleRecord>} */
const commonJsRecords = new WeakSet();

/** @type {WeakMap<ModuleRecord, Demand>} For each module whose imports are still to be fetched. */
const demands = new WeakMap();

/** @type {WeakMap<ModuleRecord, number>} The length of the longest chain of imports below. */
const depths = new WeakMap();

/** @type {string | undefined} */
let mainUrl;

function isHooked() {
  return settings.hooks !== undefined || settings.hooksThread !== undefined;
}

/** @param {string} url */
function setMainUrl(url) {
  mainUrl = url;
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Attributes} attributes
 * @param {boolean} [isMain]
 * @returns {Resolved}
 */
function resolve(specifier, parentURL, attributes, isMain = false) {
  const resolved = isHooked()
    ? require('../hooks.js').resolveImported(specifier, parentURL, attributes, isMain)
    : { url: resolveSpecifier(specifier, parentURL, undefined, isMain), format: undefined };
  if (isMain) setMainUrl(resolved.url);
  return resolved;
}

/**
 * The same import always gives the same module, even once its file is gone.
 * @param {string} specifier
 * @param {string} parentURL
 */
function resolveOnce(specifier, parentURL) {
  const key = `${parentURL} ${specifier}`;
  const resolved = resolutions.get(key) ?? resolve(specifier, parentURL, NO_ATTRIBUTES);
  resolutions.set(key, resolved);
  return resolved;
}

/**
 * import.meta.resolve(), which answers for a file that does not exist too.
 * @param {string} specifier
 * @param {string} parentURL
 */
function resolveWithoutLoading(specifier, parentURL) {
  try {
    return resolve(specifier, parentURL, NO_ATTRIBUTES).url;
  } catch (error) {
    const { code, url } = Object(error);
    const isAbsent = code === 'ERR_MODULE_NOT_FOUND' || code === 'ERR_UNSUPPORTED_DIR_IMPORT';
    if (url && isAbsent) return url;
    throw error;
  }
}

/**
 * @param {Record<string, unknown>} meta
 * @param {string} url
 */
function fillMeta(meta, url) {
  if (url.startsWith('file:')) {
    const filename = fileHrefToPath(url);
    meta.dirname = dirname(filename);
    meta.filename = filename;
  }
  meta.main = url === mainUrl;
  meta.resolve = {
    resolve(/** @type {unknown} */ specifier, /** @type {unknown} */ parent = url) {
      const base = option('--experimental-import-meta-resolve') ? parent : url;
      if (typeof base !== 'string' && !isURL(base)) {
        throw invalidArgType('parentURL', ['string', 'URL'], base);
      }
      return resolveWithoutLoading(`${specifier}`, `${base}`);
    },
  }.resolve;
  meta.url = url;
}

/**
 * @param {string} url
 * @param {string} source
 */
function compileModule(url, source) {
  let handle;
  try {
    handle = compileUnit(sourceUnit(source, url), 'module', (unit) => {
      return compiler.compileModule(unit, undefined, (meta) => fillMeta(meta, url));
    });
  } catch (error) {
    throw errors.keepLocation(error);
  }
  const record = new ModuleRecord(url, handle);
  demands.set(record, new Demand(source));
  return record;
}

/**
 * @param {string} url
 * @param {string} typed
 * @param {string} typedFormat
 * @returns {Loaded}
 */
function stripTypes(url, typed, typedFormat) {
  const { source, format } = plainSource(typed, url, typedFormat);
  if (format !== undefined) return { format, source };
  const body = compileCommonJs(source, toPathOrHref(url), true);
  return { format: body ? 'commonjs' : 'module', source, body };
}

/**
 * @param {string} url
 * @param {Loaded} loaded
 * @param {boolean} defaultOnly
 * @returns {ModuleRecord}
 */
function createRecord(url, { format, source, body, isRouted }, defaultOnly) {
  switch (format) {
    case 'module':
      return compileModule(url, sourceText(source));
    case 'builtin':
      return facades.builtinFacade(url).record;
    case 'json':
      return facades.jsonFacade(url, sourceText(source));
    case 'text':
      return facades.valueFacade(url, sourceText(source));
    case 'wasm':
      return facades.wasmFacade(url, /** @type {ArrayBufferView} */ (source));
    case 'commonjs': {
      const text = sourceText(source ?? readText(fileHrefToPath(url)));
      const use = { isMain: url === mainUrl, defaultOnly };
      const record = facades.commonJsFacade(url, { source: text, format, body, isRouted }, use);
      commonJsRecords.add(record);
      return record;
    }
    case 'addon':
      return facades.commonJsFacade(url, { source: '' }, { isMain: false, defaultOnly: true });
    case 'typescript':
    case 'module-typescript':
    case 'commonjs-typescript':
      return createRecord(url, stripTypes(url, sourceText(source), format), defaultOnly);
    default:
      throw unknownFormat(format, url);
  }
}

/**
 * @param {string} url
 * @param {Attributes} attributes
 */
function recordKey(url, { type }) {
  return type === undefined ? url : `${type} ${url}`;
}

/** @param {string} key */
function knownRecord(key) {
  return records.get(key);
}

/**
 * @param {string} key
 * @param {string} url
 * @param {Loaded} loaded
 * @param {boolean} [defaultOnly]
 */
function addRecord(key, url, loaded, defaultOnly = false) {
  settings.onLoading?.(url);
  const record = createRecord(url, loaded, defaultOnly);
  (defaultOnly && isCommonJs(record) ? defaultOnlyRecords : records).set(key, record);
  return record;
}

/**
 * The record of one module, whose own imports may still be unfetched.
 * @param {Resolved} resolved
 * @param {Attributes} requested
 * @param {boolean} defaultOnly whether the importer can reach only the default export
 */
function recordFor({ url, format, importAttributes }, requested, defaultOnly) {
  const attributes = importAttributes ?? requested;
  const key = recordKey(url, attributes);
  const known = records.get(key) ?? (defaultOnly ? defaultOnlyRecords.get(key) : undefined);
  if (known) return known;

  const loaded = isHooked()
    ? require('../hooks.js').loadImported(url, attributes, format)
    : readModule(url, attributes, format);
  return addRecord(key, loaded.responseURL ?? url, loaded, defaultOnly);
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Attributes} attributes
 * @param {Demand} [demand] what the importer uses; everything if absent
 */
function fetchOne(specifier, parentURL, attributes, demand) {
  const resolved =
    isHooked() ? resolve(specifier, parentURL, attributes) : resolveOnce(specifier, parentURL);
  const mocked = settings.mocks?.mockedImport(resolved.url);
  if (mocked) return mocked;
  // Load hooks expect to see a module once, which a second record for it would break.
  const defaultOnly = !isHooked() && demand?.usesOnlyDefault(specifier) === true;
  const record = recordFor(resolved, attributes, defaultOnly);
  facades.builtinFacades.get(resolved.url)?.provide((name) => {
    return demand?.mayUse(specifier, name) ?? true;
  });
  return record;
}

/**
 * Fetches all that a module leads to. A failure leaves the rest to a later attempt.
 * @param {ModuleRecord} record
 * @param {Set<ModuleRecord>} [seen] by this attempt
 * @returns {number} the length of its longest chain of imports
 */
function fetchGraph(record, seen = new Set()) {
  let depth = depths.get(record);
  if (depth !== undefined && (record.status !== 'unlinked' || seen.has(record))) return depth;
  if (seen.has(record)) return -1;
  seen.add(record);
  depths.delete(record);
  if (record.dependencies === undefined) {
    record.link(record.requests.map(({ specifier, attributes }) => {
      return fetchOne(specifier, record.url, attributes, demands.get(record));
    }));
    demands.delete(record);
  }
  depth = 0;
  for (const [index, dependency] of (record.dependencies ?? []).entries()) {
    if (!record.requests[index].isSource) depth = Math.max(depth, fetchGraph(dependency, seen) + 1);
  }
  depths.set(record, depth);
  return depth;
}

/**
 * The record of a module whose source the caller has read, unless its URL has one already.
 * @param {string} url
 * @param {string} source
 */
function recordFromSource(url, source) {
  let record = records.get(url);
  if (!record) records.set(url, record = compileModule(url, sourceText(source)));
  return record;
}

/** @param {ModuleRecord} record */
function isCommonJs(record) {
  return commonJsRecords.has(record);
}

module.exports = {
  NO_ATTRIBUTES,
  setMainUrl,
  resolve,
  recordKey,
  knownRecord,
  addRecord,
  recordFor,
  recordFromSource,
  fetchOne,
  fetchGraph,
  isCommonJs,
};
