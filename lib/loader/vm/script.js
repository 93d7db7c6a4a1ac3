'use strict';

// vm.Script and vm.compileFunction().

const { invalidArgType } = require('../../base/errors.js');
const { sourceUnit } = require('../modules/compile.js');
const {
  validateArray,
  validateBoolean,
  validateInt32,
  validateObject,
  validateString,
} = require('../../base/validate.js');
const contexts = require('./contexts.js');
const { referrerFor } = require('./imports.js');

const compiler = binding('compiler');

/** @typedef {import('./contexts.js').RunOptions} RunOptions */

/**
 * @typedef {object} CompileOptions
 * @property {string} [filename]
 * @property {number} [lineOffset]
 * @property {number} [columnOffset]
 * @property {ArrayBufferView} [cachedData]
 * @property {boolean} [produceCachedData]
 * @property {unknown} [importModuleDynamically]
 */

/**
 * @param {string} source
 * @param {string} filename
 * @param {CompileOptions} options
 * @param {() => object} getOwner what an import callback is told is importing
 */
function unitFromOptions(source, filename, options, getOwner) {
  const { lineOffset = 0, columnOffset = 0, cachedData, importModuleDynamically } = options;
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw invalidArgType('options.cachedData', ['Buffer', 'TypedArray', 'DataView'], cachedData);
  }
  const referrer = referrerFor(importModuleDynamically, filename, getOwner);
  return { ...sourceUnit(source, filename, referrer), lineOffset, columnOffset, cachedData };
}

/**
 * @param {Function | CompiledScript | CompiledModule} code
 * @param {string} source
 */
function createCachedData(code, source) {
  return require('../../core/buffer/index.js').Buffer.from(compiler.createCodeCache(code, source));
}

/**
 * Compiles, and puts what became of the code cache on the object that the user is given.
 * @template {Function | CompiledScript} T
 * @param {SourceUnit} unit
 * @param {CompileOptions} options
 * @param {() => T} compile
 * @param {object} [owner] the compiled code itself if absent
 */
function compileFor(unit, { produceCachedData = false }, compile, owner) {
  validateBoolean(produceCachedData, 'options.produceCachedData');
  let code;
  try {
    code = compile();
  } catch (error) {
    throw contexts.locate(error);
  }
  const { cachedDataRejected } = unit;
  if (cachedDataRejected !== undefined) Object.assign(owner ?? code, { cachedDataRejected });
  if (produceCachedData) {
    const cachedData = createCachedData(code, unit.source);
    const cachedDataProduced = cachedData.length > 0;
    Object.assign(owner ?? code, cachedDataProduced && { cachedData }, { cachedDataProduced });
  }
  return code;
}

class Script {
  #code;
  #source;

  /**
   * @param {string} code
   * @param {CompileOptions | string} [options]
   */
  constructor(code, options = {}) {
    this.#source = `${code}`;
    const given = typeof options === 'string' ? { filename: options } : options;
    validateObject(given, 'options');
    const { filename = 'evalmachine.<anonymous>' } = given;
    validateString(filename, 'options.filename');
    const unit = unitFromOptions(this.#source, filename, given, () => this);
    this.#code = compileFor(unit, given, () => compiler.compileScript(unit), this);
    this.sourceURL = unit.sourceURL;
    this.sourceMapURL = unit.sourceMapURL;
  }

  createCachedData() {
    return createCachedData(this.#code, this.#source);
  }

  /**
   * @param {Realm} realm
   * @param {RunOptions | undefined} options
   */
  #run(realm, options) {
    return contexts.runLimited((onThrow) => {
      return compiler.runScript(this.#code, realm, onThrow);
    }, realm, options);
  }

  /** @param {RunOptions} [options] */
  runInThisContext(options) {
    return this.#run(undefined, options);
  }

  /**
   * @param {object} contextifiedObject
   * @param {RunOptions} [options]
   */
  runInContext(contextifiedObject, options) {
    return this.#run(contexts.realmOf(contextifiedObject), options);
  }

  /**
   * @param {object | symbol} [contextObject]
   * @param {RunOptions} [options]
   */
  runInNewContext(contextObject, options) {
    const context = contexts.createContext(contextObject, contexts.newContextOptions(options));
    return this.runInContext(context, options);
  }
}

/**
 * @param {string} code
 * @param {string[]} [params]
 * @param {CompileOptions & { parsingContext?: object, contextExtensions?: object[] }} [options]
 */
function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateArray(params, 'params');
  const names = Array.from(params);
  names.forEach((name, index) => validateString(name, `params[${index}]`));
  validateObject(options, 'options');
  const { filename = '', parsingContext, contextExtensions = [] } = options;
  validateString(filename, 'options.filename');
  const unit = unitFromOptions(code, filename, options, () => compiled);

  const realm = parsingContext === undefined ? undefined : contexts.realms.get(parsingContext);
  if (parsingContext !== undefined && realm === undefined) {
    throw invalidArgType('options.parsingContext', 'Context', parsingContext);
  }
  validateArray(contextExtensions, 'options.contextExtensions');
  const scopes = Array.from(contextExtensions);
  scopes.forEach((scope, index) => validateObject(scope, `options.contextExtensions[${index}]`));

  /** @type {Function} */
  const compiled = compileFor(unit, options, () => {
    const result = compiler.compileFunction(unit, names, realm, scopes);
    if (result) return result;
    throw new SyntaxError(`Every parameter must be an identifier: ${JSON.stringify(names)}`);
  });
  return compiled;
}

module.exports = { Script, compileFunction, createCachedData, unitFromOptions };
