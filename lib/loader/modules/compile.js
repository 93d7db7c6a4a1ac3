'use strict';

// Turns the text of a CommonJS module into a function, and tells ES module syntax from errors.

const { settings } = require('./settings.js');

const compiler = binding('compiler');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/** V8's complaints about syntax that only an ES module may use. */
const MODULE_ONLY_SYNTAX = [
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
];

/**
 * @param {string} source
 * @param {string} filename
 * @param {string | symbol} referrer decides how import() works in this code
 * @returns {SourceUnit}
 */
function sourceUnit(source, filename, referrer = filename) {
  return {
    source,
    filename,
    referrer,
    lineOffset: 0,
    columnOffset: 0,
    cachedData: undefined,
    cachedDataRejected: undefined,
    sourceURL: undefined,
    sourceMapURL: undefined,
  };
}

/**
 * Compiles a module by way of the compile cache and the source map registry, where they are on.
 * @template {Function | CompiledModule} T
 * @param {SourceUnit} unit
 * @param {'commonjs' | 'module'} format
 * @param {(unit: SourceUnit) => T} compile
 * @returns {T}
 */
function compileUnit(unit, format, compile) {
  const { compileCache, onCompiled } = settings;
  const compiled = compileCache ? compileCache.compile(unit, format, compile) : compile(unit);
  onCompiled?.(unit);
  settings.onCovered?.(unit);
  return compiled;
}

/** @param {SourceUnit} unit */
function compileBody(unit) {
  return compiler.compileFunction(unit, PARAMETERS, undefined, []);
}

/** @param {unknown} error */
function isModuleOnlySyntax(error) {
  return error instanceof SyntaxError && MODULE_ONLY_SYNTAX.includes(error.message);
}

/**
 * Whether source that failed to compile as CommonJS was meant as an ES module.
 * @param {unknown} error
 * @param {string} source
 */
function isMeantAsModule(error, source) {
  if (isModuleOnlySyntax(error)) return true;
  if (!(error instanceof SyntaxError)) return false;
  // Top-level await, or a declaration named like a CommonJS parameter, has no message of its own.
  try {
    compiler.compileModule(sourceUnit(source, ''), undefined, () => {});
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {boolean} mayBeModule whether ES module syntax is an answer rather than an error
 * @returns {Function | undefined} undefined for an ES module
 */
function compileCommonJs(source, filename, mayBeModule) {
  try {
    return compileUnit(sourceUnit(source, filename), 'commonjs', compileBody);
  } catch (error) {
    if (mayBeModule && settings.detectModule && isMeantAsModule(error, source)) return undefined;
    throw require('./errors.js').explainSyntaxError(error, filename, isModuleOnlySyntax(error));
  }
}

/**
 * A module's source and format as the engine takes them, which is without TypeScript's types.
 * @param {string} source
 * @param {string} name
 * @param {string | undefined} format
 */
function plainSource(source, name, format) {
  if (typeof format !== 'string' || !format.endsWith('typescript')) return { source, format };
  return require('./typescript.js').toJavaScript(source, name, format);
}

module.exports = { sourceUnit, compileUnit, compileCommonJs, isMeantAsModule, plainSource };
