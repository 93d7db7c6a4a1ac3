'use strict';

// Runs TypeScript by blanking out its types, which leaves every line and column where it was.

const { codedError } = require('../../base/errors.js');
const { validateObject, validateOneOf, validateString } = require('../../base/validate.js');
const { warnExperimental } = require('../../base/warn-once.js');
const { showLocationInStack } = require('./errors.js');
const { settings } = require('./settings.js');

/** @type {Record<string, string>} */
const ERROR_CODES = {
  InvalidSyntax: 'ERR_INVALID_TYPESCRIPT_SYNTAX',
  UnsupportedSyntax: 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX',
};

/**
 * @param {string} source
 * @param {string} name of the file, for errors
 * @returns {string}
 */
function stripTypes(source, name) {
  try {
    return require('vendor:amaro').transformSync(source, { mode: 'strip-only' }).code;
  } catch (problem) {
    const { code, message, snippet, startLine } = Object(problem);
    if (!Object.hasOwn(ERROR_CODES, code)) throw problem;
    const error = codedError(SyntaxError, ERROR_CODES[code], message);
    throw showLocationInStack(error, '\n', `${name}:${startLine}\n${snippet}`);
  }
}

/**
 * @param {string} source
 * @param {string} name a path or a URL
 * @param {string} format 'typescript', 'module-typescript' or 'commonjs-typescript'
 * @returns {{ source: string, format: string | undefined }} with no format if the syntax decides
 */
function toJavaScript(source, name, format) {
  if (name.includes('/node_modules/')) {
    throw codedError(
      Error,
      'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING',
      `Stripping types is currently unsupported for files under node_modules, for "${name}"`,
    );
  }
  const plain = format.replace(/-?typescript$/, '');
  const strip = () => stripTypes(source, name);
  const code = settings.compileCache?.transpile(source, name, strip) ?? strip();
  return { source: code, format: plain || undefined };
}

/**
 * @param {string} code
 * @param {{ mode?: 'strip', sourceMap?: false, sourceUrl?: string }} [options]
 */
function stripTypeScriptTypes(code, options = {}) {
  warnExperimental('stripTypeScriptTypes');
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip']);
  validateOneOf(sourceMap, 'options.sourceMap', [false, undefined]);
  validateString(sourceUrl, 'options.sourceUrl');
  return stripTypes(code, sourceUrl) + (sourceUrl && `\n\n//# sourceURL=${sourceUrl}`);
}

module.exports = { stripTypes, toJavaScript, stripTypeScriptTypes };
