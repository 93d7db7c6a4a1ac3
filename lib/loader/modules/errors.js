'use strict';

// The module system's errors, worded as programs that inspect them expect.

const { codedError } = require('../../base/errors.js');
const { requireStack } = require('./module.js');

/** @typedef {import('./module.js').CommonJsModule} CommonJsModule */

const engine = binding('engine');

/** @param {string | undefined} importer */
function importedFrom(importer) {
  return importer ? ` imported from ${importer}` : '';
}

/** @param {string[]} stack */
function describeStack(stack) {
  return stack.length > 0 ? `\nRequire stack:\n- ${stack.join('\n- ')}` : '';
}

/**
 * require()'s error predates coded errors: its code is not part of its name.
 * @param {string} message
 * @param {object} properties
 */
function notFound(message, properties) {
  return Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' }, properties);
}

/**
 * @param {string} request
 * @param {CommonJsModule | null | undefined} parent
 */
function requireNotFound(request, parent) {
  const stack = requireStack(parent);
  return notFound(`Cannot find module '${request}'${describeStack(stack)}`, {
    requireStack: stack,
  });
}

/**
 * @param {string} main
 * @param {string} path of the package.json
 * @param {string} requestPath
 */
function mainNotFound(main, path, requestPath) {
  return notFound(
    `Cannot find module '${main}'. Please verify that the package.json has a valid "main" entry`,
    { path, requestPath },
  );
}

/**
 * @param {string} target
 * @param {string} path of the package
 */
function targetNotFound(target, path) {
  return notFound(`Cannot find module '${target}'`, { path });
}

/**
 * @param {string} name
 * @param {string | undefined} importer
 * @param {string} [hint]
 */
function packageNotFound(name, importer, hint = '') {
  const message = `Cannot find package '${name}'${importedFrom(importer)}${hint}`;
  return codedError(Error, 'ERR_MODULE_NOT_FOUND', message);
}

/** @param {string} specifier */
function unknownBuiltin(specifier) {
  return codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${specifier}`);
}

/**
 * @param {string} path
 * @param {string | undefined} importing
 * @param {string} reason
 */
function invalidPackageConfig(path, importing, reason) {
  const during = importing ? ` while importing ${importing}` : '';
  const message = `Invalid package config ${path}${during}. ${reason}`;
  return codedError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
}

/**
 * @param {string} specifier
 * @param {string} reason
 * @param {string | undefined} importer
 */
function invalidSpecifier(specifier, reason, importer) {
  const message = `Invalid module "${specifier}" ${reason}${importedFrom(importer)}`;
  return codedError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
}

/**
 * Makes an error that is thrown again still point at the source text that caused it.
 * @param {unknown} error
 */
function keepLocation(error) {
  if (error instanceof SyntaxError) engine.setErrorLocation(error, engine.throwLocation(error));
  return error;
}

/**
 * What to throw for a CommonJS file that does not compile.
 * @param {unknown} error
 * @param {string} filename
 * @param {boolean} hasModuleSyntax
 */
function explainSyntaxError(error, filename, hasModuleSyntax) {
  if (!(error instanceof SyntaxError)) return error;
  if (hasModuleSyntax) {
    // At once, since the error may end the process before the next tick.
    const message = `Failed to load the ES module: ${filename}. Make sure to set "type": ` +
      '"module" in the nearest package.json file or use the .mjs extension.';
    process.emit('warning', Object.assign(new Error(message), { name: 'Warning' }));
  }
  return showLocationInStack(error);
}

/**
 * Starts an error's stack with the source line at fault, which no frame of a syntax error names.
 * @template {Error} T
 * @param {T} error
 * @param {string} [gap] between the location and the message
 * @param {string} [location]
 */
function showLocationInStack(error, gap = '\n', location = engine.throwLocation(error)) {
  if (location) {
    // A frozen error keeps its stack.
    if (Reflect.set(error, 'stack', `${location}${gap}${error.stack}`)) {
      engine.setErrorLocation(error, '');
    }
  }
  return error;
}

module.exports = {
  importedFrom,
  describeStack,
  requireNotFound,
  mainNotFound,
  targetNotFound,
  packageNotFound,
  unknownBuiltin,
  invalidPackageConfig,
  invalidSpecifier,
  keepLocation,
  explainSyntaxError,
  showLocationInStack,
};
