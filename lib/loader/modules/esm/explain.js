'use strict';

// Adds advice to the errors that come from mixing up the two kinds of module.

const { dirname } = require('../../../base/path/posix.js');
const { showLocationInStack } = require('../errors.js');
const { toPathOrHref } = require('../href.js');
const { findScope } = require('../package-json.js');
const { isCommonJs } = require('./graph.js');

/** @typedef {import('./record.js').ModuleRecord} ModuleRecord */

const engine = binding('engine');

const MISSING_EXPORT = /^The requested module '(.*)' does not provide an export named '(.*)'$/;
const MISSING_COMMONJS_NAME = /^(require|module|exports|__filename|__dirname) is not defined$/;

/**
 * @param {Error} error
 * @param {string} message
 */
function reword(error, message) {
  // The engine finds the place from the stack as it was made.
  engine.setErrorLocation(error, engine.throwLocation(error));
  const { stack, message: old } = error;
  error.message = message;
  if (typeof stack === 'string') error.stack = stack.replace(old, () => message);
}

/**
 * @param {unknown} error from binding a graph's imports
 * @param {ModuleRecord} root
 */
function explainLinkError(error, root) {
  if (!(error instanceof SyntaxError)) return error;
  const [, specifier, name] = MISSING_EXPORT.exec(error.message) ?? [];
  const location = engine.throwLocation(error);
  const importer = [...root.unfinishedGraph()].find(({ url }) => location.startsWith(`${url}:`));
  const index = importer?.requests.findIndex((request) => request.specifier === specifier) ?? -1;
  const target = importer?.dependencies?.[index];
  if (target && isCommonJs(target)) {
    const braces = /\{.*\}/.exec(location.split('\n')[1])?.[0].replace(/\s+as\s+/g, ': ');
    reword(
      error,
      `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS ` +
        'module, which may not support all module.exports as named exports.\nCommonJS modules ' +
        'can always be imported via the default export, for example using:\n\n' +
        `import pkg from '${specifier}';\n${braces ? `const ${braces} = pkg;\n` : ''}`,
    );
  }
  return showLocationInStack(error, '', location);
}

/**
 * @param {unknown} error from evaluating a graph
 * @param {ModuleRecord} root
 */
function explainEvaluationError(error, root) {
  if (!(error instanceof ReferenceError)) return error;
  const name = MISSING_COMMONJS_NAME.exec(error.message)?.[1];
  if (name === undefined) return error;

  if (binding('modules').hasTopLevelAwait(root.handle) && !root.url.endsWith('.mjs')) {
    reword(
      error,
      `Cannot determine intended module format because both '${name}' and top-level await are ` +
        'present. If the code is intended to be CommonJS, wrap await in an async function. If ' +
        'the code is intended to be an ES module, replace require() with import.',
    );
    return Object.assign(error, { code: 'ERR_AMBIGUOUS_MODULE_SYNTAX' });
  }
  let message = `${error.message} in ES module scope`;
  if (name === 'require') message += ', you can use import instead';
  const path = toPathOrHref(root.url);
  const scope = path[0] === '/' && path.endsWith('.js') ? findScope(dirname(path)) : undefined;
  if (scope?.type === 'module') {
    message += "\nThis file is being treated as an ES module because it has a '.js' file " +
      `extension and '${scope.path}' contains "type": "module". To treat it as a CommonJS ` +
      "script, rename it to use the '.cjs' file extension.";
  }
  reword(error, message);
  return error;
}

module.exports = { explainLinkError, explainEvaluationError };
