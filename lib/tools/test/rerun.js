'use strict';

// --test-rerun-failures. Its file has one entry for each attempt so far, with the tests that had
// passed by then. A test is known by its place, and is run again unless all else agrees too.

const { codedError } = require('../../base/errors.js');
const { relative } = require('../../base/path/posix.js');
const fs = require('../../io/fs/index.js');
const { stripBom } = require('../../loader/modules/package-json.js');

/**
 * @typedef {import('./declaration.js').Location} Location
 * @typedef {object} Pass
 * @property {string} name
 * @property {number} passed_on_attempt
 * @property {number} duration_ms
 * @property {string} within The key of its parent, or the file that was run.
 * @property {(Location & { name: string })[]} children
 * @typedef {{ key: string, within: string, earlier?: Pass }} Identity
 */

/**
 * @param {string} path
 * @returns {Record<string, Pass>[]}
 */
function readAttempts(path) {
  if (!fs.existsSync(path)) return [];
  const text = stripBom(fs.readFileSync(path, 'utf8'));
  try {
    const attempts = text.trim() === '' ? [] : JSON.parse(text);
    if (attempts.every((/** @type {unknown} */ entry) => Object(entry) === entry)) return attempts;
  } catch {
    // Said below.
  }
  throw codedError(Error, 'ERR_INVALID_STATE',
    `${path} is not a file that --test-rerun-failures wrote`);
}

class Rerun {
  #path;
  #attempts;
  /** @type {Map<string, number>} How many tests each place has declared, by parent. */
  #declared = new Map();
  /** @type {Record<string, Pass>} */
  #passes = {};
  /** @type {Map<string, Pass['children']>} By the key of their parent. */
  #children = new Map();

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
    this.#attempts = readAttempts(path);
  }

  get attempt() {
    return this.#attempts.length;
  }

  /**
   * @param {import('./test.js').Test} test Newly declared.
   * @returns {Identity}
   */
  identify({ name, location, parent, session }) {
    const short = (/** @type {string} */ file = '') => relative(process.cwd(), file);
    const place = `${short(location?.file)}:${location?.line}:${location?.column}`;
    const within = parent?.identity?.key ?? short(session.entryFile);
    const repeats = this.#declared.get(`${within}>${place}`) ?? 0;
    this.#declared.set(`${within}>${place}`, repeats + 1);
    // A helper, or the body of a loop, declares tests for several parents from one place.
    const isShared = location?.file !== session.entryFile || within.includes(':(');
    const key = `${isShared ? `${within}>` : ''}${place}${repeats > 0 ? `:(${repeats})` : ''}`;
    const pass = this.#attempts.at(-1)?.[key];
    const isSame = pass?.name === name && pass.within === within && Array.isArray(pass.children);
    return { key, within, earlier: isSame ? pass : undefined };
  }

  /**
   * Takes note of a test that passed.
   * @param {import('./report.js').TestEvent['data']} result
   */
  record({ identity, name, file, line, column, details, skip, todo }) {
    if (identity === undefined || skip || todo) return;
    const { key, within } = identity;
    const { passed_on_attempt: attempt = this.attempt, duration_ms: duration } = details;
    this.#passes[key] = {
      name, passed_on_attempt: attempt, duration_ms: duration, within,
      children: this.#children.get(key) ?? [],
    };
    if (!this.#children.has(within)) this.#children.set(within, []);
    this.#children.get(within)?.push({ name, file, line, column });
  }

  save() {
    fs.writeFileSync(this.#path, JSON.stringify([...this.#attempts, this.#passes], null, 2));
  }
}

module.exports = { Rerun };
