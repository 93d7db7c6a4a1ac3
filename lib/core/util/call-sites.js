'use strict';

const { validateBoolean, validateInteger, validateObject } = require('../../base/validate.js');
const { option } = require('../../base/options.js');

const { stackFrames } = binding('values');

const MAX_FRAMES = 200;

/**
 * @typedef {object} CallSite
 * @property {string} functionName
 * @property {string} scriptId
 * @property {string} scriptName
 * @property {number} lineNumber
 * @property {number} columnNumber
 * @property {number} column
 */

/** @param {CallSite} site */
function applySourceMap(site) {
  const map = require('../../loader/modules/source-maps.js').findSourceMap(site.scriptName);
  const entry = map?.findEntry(site.lineNumber - 1, site.columnNumber - 1);
  if (entry?.originalSource === undefined) return;
  site.functionName = entry.name ?? site.functionName;
  site.scriptName = entry.originalSource;
  site.lineNumber = entry.originalLine + 1;
  site.column = site.columnNumber = entry.originalColumn + 1;
}

/**
 * @param {number | { sourceMap?: boolean }} [frameCount]
 * @param {{ sourceMap?: boolean }} [options]
 * @returns {CallSite[]}
 */
function getCallSites(frameCount = 10, options) {
  const hasNoCount = options === undefined && typeof frameCount === 'object';
  const count = hasNoCount ? 10 : /** @type {number} */ (frameCount);
  const settings = hasNoCount ? frameCount : options === undefined ? {} : options;
  validateObject(settings, 'options');
  const { sourceMap = option('--enable-source-maps') === true } = settings;
  validateBoolean(sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, MAX_FRAMES);

  return stackFrames(count + 1)
    .slice(1)
    .map(([functionName, id, scriptName, lineNumber, column]) => {
      const site = {
        functionName,
        scriptId: `${id}`,
        scriptName,
        lineNumber,
        columnNumber: column,
        column,
      };
      if (sourceMap) applySourceMap(site);
      return Object.setPrototypeOf(site, null);
    });
}

module.exports = { getCallSites };
