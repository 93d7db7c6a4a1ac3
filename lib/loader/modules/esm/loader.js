'use strict';

// Runs ES modules from the microtask queue (S9, S10). Files are read at once; only the number of
// microtask turns before and after evaluation makes an import asynchronous. Programs can see those
// counts as the order of their callbacks, so they are Node's.
// test/js/modules/order.test.js pins them.

const { toHref } = require('../href.js');
const { settings } = require('../settings.js');
const graph = require('./graph.js');
const { ModuleRecord, noSourcePhase } = require('./record.js');

const TURNS_TO_FAIL_FETCHING = 4;
const TURNS_TO_EVALUATE = 5;
const TURNS_PER_IMPORT_LEVEL = 2;
const TURNS_TO_FIND_EVALUATED = 2;
const TURNS_TO_SETTLE = 4;

/**
 * @template T
 * @param {() => ModuleRecord | Promise<ModuleRecord>} fetchRoot
 * @param {(record: ModuleRecord) => T} pickResult
 * @param {number} turnsToSettle after the evaluation has been awaited
 * @returns {Promise<T>}
 */
async function runGraph(fetchRoot, pickResult, turnsToSettle) {
  let root;
  let turns;
  try {
    const fetched = fetchRoot();
    root = fetched instanceof ModuleRecord ? fetched : await fetched;
    const depth = graph.fetchGraph(root);
    turns = root.status === 'unlinked' || root.status === 'linked'
      ? TURNS_TO_EVALUATE + depth * TURNS_PER_IMPORT_LEVEL
      : TURNS_TO_FIND_EVALUATED;
  } catch (error) {
    // An import is as unsettled as the hook that serves it.
    const neverSettled = Object(error).code === 'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED';
    if (neverSettled) await new Promise(() => {});
    for (let turn = 0; turn < TURNS_TO_FAIL_FETCHING; turn++) await undefined;
    throw error;
  }
  for (let turn = 0; turn < turns; turn++) await undefined;

  try {
    await instantiateAndEvaluate(root);
  } catch (error) {
    throw require('./explain.js').explainEvaluationError(error, root);
  } finally {
    for (let turn = 0; turn < turnsToSettle; turn++) await undefined;
  }
  return pickResult(root);
}

/** @param {ModuleRecord} root */
function instantiate(root) {
  try {
    root.instantiate();
  } catch (error) {
    throw require('./explain.js').explainLinkError(error, root);
  }
}

/** @param {ModuleRecord} root */
function instantiateAndEvaluate(root) {
  instantiate(root);
  return root.evaluate();
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Attributes} attributes
 */
async function importSource(specifier, parentURL, attributes) {
  const { sourceObject } = graph.fetchOne(specifier, parentURL, attributes);
  if (!sourceObject) throw noSourcePhase(specifier, parentURL);
  return sourceObject;
}

/** @param {ModuleRecord} root */
function namespaceOf(root) {
  return root.namespace;
}

/**
 * import(), as called from the code of a URL or path.
 * @param {string} specifier
 * @param {string} referrer
 * @param {Attributes} [attributes]
 * @param {boolean} [isSource]
 * @returns {Promise<any>} the module's namespace
 */
function importDynamically(specifier, referrer, attributes = graph.NO_ATTRIBUTES, isSource) {
  const parentURL = toHref(referrer);
  if (isSource) return importSource(specifier, parentURL, attributes);
  const fetch = settings.asyncHooks?.fetchGraph ?? graph.fetchOne;
  const run = () => {
    return runGraph(() => fetch(specifier, parentURL, attributes), namespaceOf, TURNS_TO_SETTLE);
  };
  const channel = settings.importChannel;
  return channel?.hasSubscribers ? channel.tracePromise(run, { parentURL, url: specifier }) : run();
}

module.exports = { importDynamically, instantiate, runGraph };
