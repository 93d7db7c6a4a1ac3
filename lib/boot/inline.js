'use strict';

// Entries that are not a file to run: --eval, --print, standard input, --check and the REPL.

const { codedError } = require('../base/errors.js');
const { readText } = require('../io/fs/loader-files.js');
const { option } = require('../base/options.js');
const { join } = require('../base/path/posix.js');
const { exposeBuiltins } = require('../loader/modules/builtins.js');
const { Module, compileRewrapped, makeRequire } = require('../loader/modules/cjs.js');
const {
  compileCommonJs, isMeantAsModule, plainSource, sourceUnit,
} = require('../loader/modules/compile.js');
const { keepLocation } = require('../loader/modules/errors.js');
const { declaredFormat, stripBom } = require('../loader/modules/package-json.js');
const { settings } = require('../loader/modules/settings.js');

const compiler = binding('compiler');

/**
 * Gives a global object the names that a CommonJS file in the current directory would have.
 * @param {object} target
 * @param {string} name such as '[eval]'
 */
function exposeCommonJs(target, name) {
  const directory = require('../loader/modules/href.js').workingDirectory();
  const owner = new Module(name);
  owner.filename = join(directory, name);
  owner.paths = Module._nodeModulePaths(directory);
  Object.assign(target, {
    __filename: name,
    module: owner,
    exports: owner.exports,
    __dirname: '.',
    require: makeRequire(owner),
  });
}

/** @returns {string | undefined} */
function inputType() {
  const type = option('--input-type');
  if (type === undefined || /^(module|commonjs)(-typescript)?$/.test(type)) return type;
  process.stderr.write(`${process.argv0}: --input-type must be "module", "commonjs", ` +
    '"module-typescript" or "commonjs-typescript"\n');
  return process.exit(9);
}

/** @param {() => void} start */
function afterImports(start) {
  if (option('--import') || option('--loader')) {
    require('../loader/modules/esm/main.js').afterImports(start);
  } else {
    start();
  }
}

/**
 * Prints once the program's work is done, so that a promise shows its outcome.
 * @param {unknown} value
 */
function printAtEnd(value) {
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    require('../io/console/index.js').log(value);
  };
  process.prependListener('exit', print).on('beforeExit', print);
}

/**
 * @param {string} source
 * @param {string} name
 * @param {string | undefined} format
 * @returns {{ source: string, script?: CompiledScript }} with no script for an ES module
 */
function compileInline(source, name, format) {
  if (format === 'module') return { source };
  try {
    return { source, script: compiler.compileScript(sourceUnit(source, name)) };
  } catch (error) {
    if (format === undefined && settings.detectModule && isMeantAsModule(error, source)) {
      return { source };
    }
    throw keepLocation(error);
  }
}

/**
 * Code with no --input-type is taken as TypeScript if only that makes sense of it.
 * @param {string} source
 * @param {string} name
 */
function withoutTypes(source, name) {
  try {
    if (!settings.stripTypes) return source;
    return require('../loader/modules/typescript.js').stripTypes(source, name);
  } catch {
    // The complaint about it as JavaScript stands.
    return source;
  }
}

/**
 * @param {string} text
 * @param {string} name
 */
function compileInput(text, name) {
  const { source, format } = plainSource(text, name, inputType());
  if (format !== undefined) return compileInline(source, name, format);
  try {
    const compiled = compileInline(source, name, format);
    if (!compiled.script) checkSyntax(source, name, 'module');
    return compiled;
  } catch {
    return compileInline(withoutTypes(source, name), name, format);
  }
}

/**
 * @param {string} text
 * @param {string} name
 */
function runInline(text, name) {
  const { source, script } = compileInput(text, name);
  if (script) {
    afterImports(() => {
      exposeCommonJs(globalThis, name);
      settings.beforeEntry?.();
      const value = compiler.runScript(script, undefined);
      if (option('--print')) printAtEnd(value);
    });
  } else if (option('--print')) {
    throw codedError(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', '--print cannot be used with ESM input');
  } else {
    require('../loader/modules/esm/main.js').runSourceModule(source);
  }
}

/** @param {string} source */
function exposeSource(source) {
  Object.defineProperty(process, '_eval', { value: source, enumerable: true, configurable: true });
}

/** @param {string} source */
function runWorkerSource(source) {
  exposeSource(source);
  runInline(source, '[worker eval]');
}

/** @param {string} source */
function runEval(source) {
  exposeSource(source);
  exposeBuiltins(globalThis);
  runInline(source, '[eval]');
}

/**
 * @param {string} text
 * @param {string} name
 * @param {string | undefined} textFormat
 */
function checkSyntax(text, name, textFormat) {
  const { source, format } = plainSource(text, name, textFormat);
  if (format !== 'module' && compileRewrapped(source, name)) return;
  if (format === 'module' || !compileCommonJs(source, name, format === undefined)) {
    compiler.compileModule(sourceUnit(source, name), undefined, () => {});
  }
}

/** @param {string} path */
function checkFile(path) {
  const filename = Module._resolveFilename(path, null, true);
  const source = stripBom(readText(filename));
  afterImports(() => checkSyntax(source, filename, declaredFormat(filename)));
}

function runStdin() {
  let text = '';
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (/** @type {string} */ chunk) => {
    text += chunk;
  });
  process.stdin.on('end', () => {
    if (option('--check')) checkSyntax(stripBom(text), '[stdin]', inputType());
    else runInline(stripBom(text), '[stdin]');
  });
}

/** @param {string | true | undefined} code from --eval, which runs first */
function runRepl(code) {
  afterImports(() => {
    require('../tools/repl/main.js').main();
    if (typeof code === 'string') {
      compiler.runScript(compiler.compileScript(sourceUnit(code, '[eval]')), undefined);
    }
  });
}

module.exports = { runEval, runWorkerSource, runStdin, runRepl, checkFile };
