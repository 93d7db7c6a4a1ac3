'use strict';

// The default `eval` of a REPL: JavaScript as a script, plus top-level await and static imports.

const { sourceUnit } = require('../../loader/modules/compile.js');
const { workingDirectory } = require('../../loader/modules/href.js');
const { option } = require('../../base/options.js');
const { join } = require('../../base/path/posix.js');
const { locate, realms } = require('../../loader/vm/contexts.js');
const { Recoverable, Thrown, withoutFrames } = require('./errors.js');
const { outline } = require('./outline.js');
const { Declarations, rewrite } = require('./rewrite.js');
const { asMeant, isIncomplete, parse, suddenEnd } = require('./syntax.js');

const compiler = binding('compiler');

const STRICT = "'use strict'; void 0;";

/**
 * @typedef {import('./syntax.js').SyntaxNode} SyntaxNode
 * @typedef {(error: unknown, value?: unknown) => void} Done
 *
 * @typedef {object} Entry
 * @property {SyntaxNode[]} imports
 * @property {boolean} awaits
 * @property {() => void} declare
 * @property {() => any} run If it awaits, gives a promise for its value in an array.
 *
 * @typedef {object} Host What an evaluator asks of its REPL.
 * @property {boolean} allowsRedeclaring
 * @property {boolean} isLoadingFile
 * @property {boolean} isStrict
 * @property {<T>(task: () => T) => T} interruptibly
 * @property {(task: () => void) => void} takeTurn
 * @property {(done: Done) => Done} waitFor Holds input until the function
 *   that it returns is called, or the user gives up.
 */

/** Imports are resolved as if from a file in the current directory. */
function referrer() {
  return join(workingDirectory(), '[repl]');
}

/** @param {SyntaxNode} node An identifier or a string literal. */
function nameOf(node) {
  return node.name ?? node.value;
}

/**
 * @param {SyntaxNode[]} imports
 * @returns {Promise<Map<string, unknown>>} The value of each name that they declare.
 */
async function loadImports(imports) {
  const { importDynamically } = require('../../loader/modules/esm/loader.js');
  const values = new Map();
  for (const { source, attributes, specifiers } of imports) {
    const given = Object.create(null);
    for (const { key, value } of attributes) given[nameOf(key)] = value.value;
    const namespace = await importDynamically(source.value, referrer(), given);
    for (const { type, imported, local } of specifiers) {
      const name = type === 'ImportSpecifier' ? nameOf(imported) : 'default';
      const isWhole = type === 'ImportNamespaceSpecifier';
      if (!isWhole && !(name in namespace)) {
        const message =
          `The requested module '${source.value}' ` + `does not provide an export named '${name}'`;
        throw withoutFrames(new SyntaxError(message));
      }
      values.set(local.name, isWhole ? namespace : namespace[name]);
    }
  }
  return values;
}

class Evaluator {
  /** @type {WeakMap<object, Declarations>} */
  #declarations = new WeakMap();
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {object} context */
  declarationsIn(context) {
    if (!this.#declarations.has(context)) this.#declarations.set(context, new Declarations());
    return /** @type {Declarations} */ (this.#declarations.get(context));
  }

  /**
   * @param {string} source
   * @param {object} context
   * @param {string} [name]
   * @param {string} [preamble] Goes on a line of its own, before the first.
   * @returns {() => any} Runs it.
   */
  compile(source, context, name = '', preamble = '') {
    const unit = sourceUnit(preamble ? `${preamble}\n${source}` : source, name, referrer());
    if (preamble) unit.lineOffset = -1;
    const script = compiler.compileScript(unit);
    return () => compiler.runScript(script, realms.get(context));
  }

  /**
   * The engine has the last word on what the parser refused, and explains it better.
   * @param {string} source
   * @param {object} context
   * @param {string} name
   */
  #compileUnparsed(source, context, name) {
    try {
      return this.compile(source, context, name, this.#host.isStrict ? STRICT : '');
    } catch (error) {
      // A script's complaint would be about these words, which are not the fault.
      if (/\b(await|import)\b/.test(source)) {
        compiler.compileModule(sourceUnit(source, name), undefined, () => {});
      }
      throw error;
    }
  }

  /**
   * @param {string} code
   * @param {object} context
   * @param {string} name
   * @returns {Entry}
   */
  #prepare(code, context, name) {
    const { allowsRedeclaring, isLoadingFile, isStrict } = this.#host;
    const source = asMeant(code.replace(/^#!/, '//'));
    const program = parse(source, allowsRedeclaring && isLoadingFile);
    if (program === undefined) {
      const run = this.#compileUnparsed(source, context, name);
      return { imports: [], awaits: false, declare() {}, run };
    }

    const found = outline(program);
    if (option('--no-experimental-repl-await')) found.awaits = false;
    const { imports, awaits, globals } = found;
    const declared = this.declarationsIn(context);
    const strict = isStrict || program.body[0]?.directive === 'use strict' ? STRICT : '';
    if (!awaits && !allowsRedeclaring && imports.length === 0) {
      const run = this.compile(source, context, name, strict);
      return { imports, awaits, declare: () => declared.add(globals), run };
    }

    const { declarations, body } = rewrite(source, program, found, declared);
    const runDeclarations = this.compile(declarations, context, name, strict);
    const declare = () => {
      runDeclarations();
      declared.add(globals);
    };
    if (!awaits)
      return { imports, awaits, declare, run: this.compile(body, context, name, strict) };
    const makeBody = this.compile(`${body}\n})`, context, name, `${strict}(async () => {`);
    return { imports, awaits, declare, run: () => makeBody()() };
  }

  /**
   * @param {Entry} entry
   * @param {object} context
   * @param {Map<string, unknown>} imported
   * @param {Done} done
   */
  #run(entry, context, imported, done) {
    let value;
    try {
      value = this.#host.interruptibly(() => {
        entry.declare();
        imported.forEach((each, name) => {
          this.compile(`(function () { ${name} = arguments[0]; })`, context)()(each);
        });
        return entry.run();
      });
    } catch (error) {
      done(Thrown.wrap(error));
      return;
    }
    if (!entry.awaits) {
      done(null, value);
      return;
    }
    const finish = this.#host.waitFor(done);
    value.then(
      (/** @type {unknown[] | undefined} */ result) => finish(null, result?.[0]),
      (/** @type {unknown} */ error) => finish(Thrown.wrap(error)),
    );
  }

  /**
   * @param {string} code
   * @param {object} context
   * @param {string} name
   * @param {Done} done
   */
  evaluate(code, context, name, done) {
    if (code.trim() === '') {
      done(null);
      return;
    }
    const complaint = suddenEnd(code);
    if (complaint) {
      done(new Recoverable(withoutFrames(complaint)));
      return;
    }
    let entry;
    try {
      entry = this.#prepare(code, context, name);
    } catch (error) {
      const fault = locate(withoutFrames(/** @type {Error} */ (error)));
      done(isIncomplete(code) ? new Recoverable(fault) : fault);
      return;
    }
    if (entry.imports.length === 0) {
      this.#run(entry, context, new Map(), done);
      return;
    }
    const resume = this.#host.waitFor((error, imported) => {
      if (error) done(error);
      else
        this.#host.takeTurn(() => this.#run(entry, context, /** @type {any} */ (imported), done));
    });
    loadImports(entry.imports).then(
      (imported) => resume(null, imported),
      (error) => resume(Thrown.wrap(error)),
    );
  }
}

module.exports = { Evaluator };
