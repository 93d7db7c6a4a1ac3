'use strict';

const { fileHrefToPath } = require('../../core/url/file-url.js');

/**
 * @typedef {{ line: number, column: number, file: string }} Location
 * @typedef {import('./invoke.js').Limits & {
 *   concurrency?: number | boolean | null, only?: boolean, plan?: number, tags?: string[],
 *   skip?: string | boolean, todo?: string | boolean, expectFailure?: unknown,
 *   name?: string, fn?: Function }} TestOptions
 * @typedef {{ name: string, options: TestOptions, fn: Function, location?: Location }} Declaration
 */

/**
 * Where the user's code called `api`.
 * @param {Function} api
 * @returns {Location | undefined}
 */
function callerOf(api) {
  const { prepareStackTrace, stackTraceLimit } = /** @type {any} */ (Error);
  const keepSites = (/** @type {Error} */ _error, /** @type {unknown[]} */ sites) => sites;
  Object.assign(Error, { prepareStackTrace: keepSites, stackTraceLimit: 1 });
  const holder = { stack: /** @type {any} */ (undefined) };
  Error.captureStackTrace(holder, api);
  const [site] = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const file = site?.getFileName();
  if (!file) return undefined;
  return {
    line: site.getLineNumber(),
    column: site.getColumnNumber(),
    file: file.startsWith('file:') ? fileHrefToPath(file) : file,
  };
}

/**
 * Sorts out `([name][, options][, fn])`.
 * @param {any[]} args
 * @param {Function} api The function that received them.
 * @param {TestOptions} [overrides]
 * @returns {Declaration}
 */
function parseDeclaration(args, api, overrides) {
  /** @type {TestOptions} */
  const options = { ...args.find((arg) => typeof arg === 'object' && arg !== null), ...overrides };
  const fn = options.fn ?? args.find((arg) => typeof arg === 'function');
  const given = options.name ?? args[0];
  const name = (typeof given === 'string' && given) || fn?.name || '<anonymous>';
  return { name, options, fn: fn ?? (() => {}), location: callerOf(api) };
}

module.exports = { callerOf, parseDeclaration };
