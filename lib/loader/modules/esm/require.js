'use strict';

// require() of an ES module: evaluated on the spot, without draining either queue (S10).

const { codedError } = require('../../../base/errors.js');
const { pathToFileHref } = require('../../../core/url/file-url.js');
const { basename, dirname } = require('../../../base/path/posix.js');
const { sourceUnit } = require('../compile.js');
const { describeStack } = require('../errors.js');
const { hasScheme, toPathOrHref } = require('../href.js');
const { Module, requireStack } = require('../module.js');
const { findScope } = require('../package-json.js');
const { settings } = require('../settings.js');
const graph = require('./graph.js');
const { instantiate } = require('./loader.js');
const { ModuleRecord } = require('./record.js');

/** @typedef {import('../module.js').CommonJsModule} CommonJsModule */

/** @type {WeakMap<ModuleRecord, object>} */
const markedNamespaces = new WeakMap();

/**
 * @param {string} filename
 * @param {string | null | undefined} requirer
 */
function requireDisabled(filename, requirer) {
  const dynamicImport = 'dynamic import() which is available in all CommonJS modules';
  const scope = filename.endsWith('.js') ? findScope(dirname(filename)) : undefined;
  const advice = scope?.type === 'module'
    ? `Instead either rename ${basename(filename)} to end in .cjs, change the requiring code to ` +
      `use ${dynamicImport}, or change "type": "module" to "type": "commonjs" in ${scope.path}.`
    : `Instead change the require of ${filename} to a ${dynamicImport}.`;
  const from = requirer ? ` from ${requirer}` : '';
  const message = `require() of ES Module ${filename}${from} not supported.\n${advice}`;
  return codedError(Error, 'ERR_REQUIRE_ESM', message);
}

/**
 * @param {string} action
 * @param {string | null | undefined} from
 */
function cycleError(action, from) {
  const message = `Cannot ${action} in a cycle. (from ${from})`;
  return codedError(Error, 'ERR_REQUIRE_CYCLE_MODULE', message);
}

/**
 * Throws if the graph leads back to a module, of either kind, that has not finished running.
 * @param {ModuleRecord} root
 * @param {string | null | undefined} requirer
 */
function rejectCycle(root, requirer) {
  /** @param {ModuleRecord} record */
  const isRunning = (record) => record.status === 'evaluating' ||
    (graph.isCommonJs(record) && Module._cache[toPathOrHref(record.url)]?.loaded === false);

  if (isRunning(root)) throw cycleError(`require() ES Module ${toPathOrHref(root.url)}`, requirer);
  for (const importer of root.unfinishedGraph()) {
    if (importer.status === 'evaluated' || importer.status === 'errored') continue;
    importer.dependencies?.forEach((target, index) => {
      const { specifier, isSource } = importer.requests[index];
      if (isSource || !isRunning(target)) return;
      const kind = graph.isCommonJs(target) ? 'CommonJS Module' : 'Module';
      throw cycleError(`import ${kind} ${specifier}`, toPathOrHref(importer.url));
    });
  }
}

/**
 * A live view of a module's exports plus `__esModule`, by which transpiled code knows that the
 * default export is `.default`.
 * @param {ModuleRecord} record
 */
function markedNamespace(record) {
  let namespace = markedNamespaces.get(record);
  if (namespace) return namespace;
  const source = "export * from ''; export { default } from ''; export const __esModule = true;";
  const view = ModuleRecord.fromSource(sourceUnit(source, record.url), () => {});
  view.link(view.requests.map(() => record));
  view.instantiate();
  view.evaluateNow();
  namespace = view.namespace;
  markedNamespaces.set(record, namespace);
  return namespace;
}

/**
 * @param {string} filename
 * @param {string} source
 * @param {CommonJsModule | null | undefined} parent
 * @returns {unknown} the value of module.exports
 */
function requireModule(filename, source, parent) {
  if (!settings.requireModule) throw requireDisabled(filename, parent?.filename);
  const url = hasScheme(filename) ? filename : pathToFileHref(filename);
  return requireRecord(graph.recordFromSource(url, source), filename, parent);
}

/**
 * @param {ModuleRecord} root
 * @param {string} filename
 * @param {CommonJsModule | null | undefined} parent
 * @returns {unknown} the value of module.exports
 */
function requireRecord(root, filename, parent) {
  graph.fetchGraph(root);
  rejectCycle(root, parent?.filename);
  instantiate(root);
  if (binding('modules').isGraphAsync(root.handle)) {
    throw codedError(
      Error,
      'ERR_REQUIRE_ASYNC_MODULE',
      'require() cannot be used on an ESM graph with top-level await. Use import() instead.\n' +
        `Required module: ${filename}${describeStack(requireStack(parent))}`,
    );
  }
  try {
    root.evaluateNow();
  } catch (error) {
    throw require('./explain.js').explainEvaluationError(error, root);
  }

  const { namespace } = root;
  if ('module.exports' in namespace) return namespace['module.exports'];
  return 'default' in namespace && !('__esModule' in namespace) ? markedNamespace(root) : namespace;
}

module.exports = { cycleError, requireDisabled, requireModule, requireRecord };
