'use strict';

// The imports of the hooks' own thread, which go through the hooks so far. That thread cannot stop
// for them as others do, so it fetches a graph asynchronously.

const { builtinFacades } = require('../esm/facades.js');
const graph = require('../esm/graph.js');
const { settings } = require('../settings.js');
const chain = require('./chain.js');

/** @typedef {import('../esm/record.js').ModuleRecord} ModuleRecord */

/** So that two importers load a module once. @type {Map<string, Promise<ModuleRecord>>} */
const loading = new Map();

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Attributes} requested
 */
async function fetchOne(specifier, parentURL, requested) {
  const conditions = [...settings.importConditions];
  const resolved = await chain.resolve(specifier,
    { conditions, importAttributes: requested, parentURL });
  const { format, importAttributes = requested } = resolved;
  const url = String(resolved.url);
  const key = graph.recordKey(url, importAttributes);
  const known = graph.knownRecord(key);
  if (known) return known;

  const record = loading.get(key) ?? chain.load(url, { format, importAttributes })
    .then(({ format, source }) => {
      return graph.knownRecord(key) ?? graph.addRecord(key, url, { format: `${format}`, source });
    })
    .finally(() => loading.delete(key));
  loading.set(key, record);
  return record;
}

/**
 * @param {ModuleRecord} record
 * @param {Set<ModuleRecord>} [seen]
 */
async function fetchImports(record, seen = new Set()) {
  builtinFacades.get(record.url)?.provide(() => true);
  if (seen.has(record) || record.status !== 'unlinked') return record;
  seen.add(record);
  const dependencies = record.dependencies ?? await Promise.all(record.requests.map((request) => {
    return fetchOne(request.specifier, record.url, request.attributes);
  }));
  if (record.dependencies === undefined) record.link(dependencies);
  await Promise.all(dependencies.map((dependency) => fetchImports(dependency, seen)));
  return record;
}

/**
 * Fetches a module and all that it leads to.
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Attributes} attributes
 */
async function fetchGraph(specifier, parentURL, attributes) {
  return fetchImports(await fetchOne(specifier, parentURL, attributes));
}

module.exports = { fetchGraph };
