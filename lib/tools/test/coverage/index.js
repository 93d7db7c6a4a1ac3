'use strict';

// Turns what V8 counted into the summary of the `test:coverage` event.

const { option, optionList } = require('../../../base/options.js');
const { compileGlob } = require('../../../base/path/glob.js');
const { relative, resolve } = require('../../../base/path/posix.js');
const { validateNumber, validateString } = require('../../../base/validate.js');
const fs = require('../../../io/fs/index.js');
const { toPathOrHref } = require('../../../loader/modules/href.js');
const { stripBom } = require('../../../loader/modules/package-json.js');
const { DEFAULT_PATTERNS, EXTENSIONS, findFiles } = require('../files.js');
const { finishCollecting, startCollecting } = require('./collect.js');
const { FileCoverage } = require('./file.js');

const KINDS = /** @type {const} */ (['Line', 'Branch', 'Function']);
const THRESHOLD_FLAGS = {
  lineCoverage: '--test-coverage-lines',
  branchCoverage: '--test-coverage-branches',
  functionCoverage: '--test-coverage-functions',
};

/** The options of `run()` that the command line stands for. */
function coverageFromFlags() {
  /** @type {Record<string, unknown>} */
  const options = {
    coverage: true,
    coverageExcludeGlobs: optionList('--test-coverage-exclude'),
    coverageIncludeGlobs: optionList('--test-coverage-include'),
    coverageIncludeAll: Boolean(option('--test-coverage-include-all')),
  };
  for (const [name, flag] of Object.entries(THRESHOLD_FLAGS)) {
    options[name] = Number(option(flag) ?? 0);
    validateNumber(options[name], flag, 0, 100);
  }
  return options;
}

/**
 * @param {any} globs
 * @param {string} name
 * @returns {string[]}
 */
function toGlobs(globs = [], name) {
  const list = [globs].flat();
  list.forEach((glob, index) => validateString(glob, `${name}[${index}]`));
  return list;
}

/** @param {Record<string, { total: number, covered: number }>} tally */
function figuresOf(tally) {
  const percent = (/** @type {typeof tally.Line} */ { total, covered }) =>
    (total === 0 ? 100 : (covered / total) * 100);
  return Object.fromEntries([
    ...KINDS.map((kind) => [`total${kind}Count`, tally[kind].total]),
    ...KINDS.map((kind) => [`covered${kind}Count`, tally[kind].covered]),
    ...KINDS.map((kind) => [`covered${kind}Percent`, percent(tally[kind])]),
  ]);
}

class Coverage {
  /** @type {Map<string, InstanceType<typeof FileCoverage> | undefined>} Undefined if left out. */
  #files = new Map();
  #cwd;
  #include;
  #exclude;
  #includesAll;
  #includesSelf;
  /** @type {Record<string, number>} */
  #thresholds = {};

  /** @param {Record<string, any>} options As documented for `run()`. */
  constructor(options) {
    const exclude = toGlobs(options.coverageExcludeGlobs, 'options.coverageExcludeGlobs');
    const include = toGlobs(options.coverageIncludeGlobs, 'options.coverageIncludeGlobs');
    this.#exclude = (exclude.length > 0 ? exclude : DEFAULT_PATTERNS)
      .map((glob) => compileGlob(glob));
    this.#include = include.map((glob) => compileGlob(glob));
    this.#cwd = resolve(options.cwd ?? '.');
    this.#includesAll = Boolean(options.coverageIncludeAll);
    this.#includesSelf = options.isolation === 'none' && !options.watch;
    for (const kind of ['line', 'branch', 'function']) {
      this.#thresholds[kind] = options[`${kind}Coverage`] ?? 0;
      validateNumber(this.#thresholds[kind], `options.${kind}Coverage`, 0, 100);
    }
  }

  start() {
    this.#files.clear();
    startCollecting(this.#includesSelf);
  }

  /** @param {string} path */
  #isWanted(path) {
    const near = relative(this.#cwd, path);
    const matches = (/** @type {any} */ glob) => glob.match(near) || glob.match(path);
    if (path[0] !== '/' || this.#exclude.some(matches)) return false;
    return this.#include.length > 0 ? this.#include.some(matches) : !/(^|\/)node_modules\//.test(near);
  }

  /**
   * @param {string} url Or a path.
   * @param {string | null} [text] If a source map holds it.
   */
  #fileAt(url, text) {
    const path = toPathOrHref(url);
    if (!this.#files.has(path)) {
      // A loader's hooks can make a module that is in no file.
      const exists = this.#isWanted(path) && (typeof text === 'string' || fs.existsSync(path));
      this.#files.set(path,
        exists ? new FileCoverage(stripBom(text ?? fs.readFileSync(path, 'utf8'))) : undefined);
    }
    return this.#files.get(path);
  }

  /** @param {any} report What one thread wrote. */
  #add({ result, 'source-map-cache': maps = {} }) {
    for (const { url, functions } of result) {
      if (!url.startsWith('file:')) continue;
      if (maps[url]?.data && process.sourceMapsEnabled) {
        require('./mapped.js').addMapped(functions, maps[url], (...args) => this.#fileAt(...args));
      } else {
        this.#fileAt(url)?.add(functions);
      }
    }
  }

  #summarize() {
    finishCollecting((report) => this.#add(report));
    if (this.#includesAll) {
      for (const name of findFiles(this.#cwd, `**/*.{${EXTENSIONS}}`)) {
        this.#fileAt(resolve(this.#cwd, name));
      }
    }
    const sum = Object.fromEntries(KINDS.map((kind) => [kind, { total: 0, covered: 0 }]));
    const files = [...this.#files.keys()].sort().flatMap((path) => {
      const tally = this.#files.get(path)?.tally();
      if (!tally) return [];
      for (const kind of KINDS) {
        sum[kind].total += tally[kind].total;
        sum[kind].covered += tally[kind].covered;
      }
      return {
        path, ...figuresOf(tally),
        functions: tally.Function.entries,
        branches: tally.Branch.entries,
        lines: tally.Line.entries,
      };
    });
    const totals = figuresOf(sum);
    return { workingDirectory: this.#cwd, files, totals, thresholds: this.#thresholds };
  }

  /** Ends the measuring. Any error means that the run has failed. */
  finish() {
    let summary;
    try {
      summary = this.#summarize();
    } catch (error) {
      return { errors: [`Error: Could not report code coverage. ${error}`] };
    }
    /** @type {string[]} */
    const errors = KINDS.flatMap((kind) => {
      const name = kind.toLowerCase();
      const [actual, least] = [summary.totals[`covered${kind}Percent`], this.#thresholds[name]];
      const text = `${actual.toFixed(2)}% ${name} coverage does not meet threshold of ${least}%.`;
      return actual < least ? `Error: ${text}` : /** @type {string[]} */ ([]);
    });
    return { summary, errors };
  }
}

module.exports = { Coverage, coverageFromFlags };
