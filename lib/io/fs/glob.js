'use strict';

// fs.glob. All the patterns walk the tree together, so each directory is listed at most once, and
// only if some pattern needs more from it than a name that it spells out.

const { invalidArgType } = require('../../base/errors.js');
const { GLOBSTAR, compileGlob } = require('../../base/path/glob.js');
const { basename, dirname, isAbsolute, join, resolve } = require('../../base/path/posix.js');
const {
  validateArray,
  validateBoolean,
  validateObject,
  validateString,
} = require('../../base/validate.js');
const { toPath } = require('./arguments.js');
const { constants } = require('./constants.js');
const { Dirent, direntFromMode, mapEntries } = require('./dirent.js');
const { known } = require('./styles.js');
const { call, promiseOf, sequence } = require('./task.js');

const native = binding('fs');

/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/** @typedef {import('../../base/path/glob.js').Segment} Segment */

/**
 * What is left of a pattern, as a list. `first` marks the start of the whole pattern.
 * @typedef {{ segment: Segment, rest: Cursor | undefined, first: boolean }} Cursor
 */

/**
 * A directory still to be searched, with the identities of those above it if links are followed.
 * @typedef {{ path: string, cursors: Set<Cursor>, ancestors: string[] }} Visit
 */

/**
 * @param {Segment[]} segments
 * @returns {Cursor | undefined}
 */
function toCursor(segments) {
  /** @type {Cursor | undefined} */
  let rest;
  for (let at = segments.length - 1; at >= 0; at--)
    rest = { segment: segments[at], rest, first: at === 0 };
  return rest;
}

/**
 * @param {any} list
 * @param {string} name
 * @returns {string[]}
 */
function toStrings(list, name) {
  validateArray(list, name);
  for (const [index, item] of list.entries()) validateString(item, `${name}[${index}]`);
  return list;
}

/**
 * A look at a file that may be missing or unreadable, which to a glob is only a failure to match.
 * @param {(callback?: (outcome: any) => void) => unknown} issue
 * @param {(outcome: any) => unknown} convert
 */
function attempt(issue, convert) {
  const tolerate = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];
  return call('scandir', issue, { convert, tolerate });
}

class Search {
  #cwd;
  #withFileTypes;
  #followSymlinks;
  /** @type {((entry: unknown) => unknown) | undefined} */
  #excludes;
  /** @type {import('../../base/path/glob.js').Glob[]} */
  #excluded = [];
  /** @type {Visit[]} Last in, first out. */
  #pending = [];
  #seen = new Set();
  /** @type {(string | Dirent)[]} */
  #matches = [];

  /**
   * @param {any} pattern
   * @param {any} options
   */
  constructor(pattern, options = {}) {
    validateObject(options, 'options');
    const { cwd, exclude, withFileTypes, followSymlinks = false } = options;
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#cwd = `${toPath(cwd ?? '.', 'options.cwd')}`;
    this.#withFileTypes = Boolean(withFileTypes);
    this.#followSymlinks = followSymlinks;
    if (Array.isArray(exclude)) {
      const patterns = toStrings(exclude, 'options.exclude');
      this.#excluded = patterns.map((text) => compileGlob(resolve(this.#cwd, text)));
    } else if (typeof exclude === 'function') {
      this.#excludes = exclude;
    } else if (exclude !== undefined && exclude !== null) {
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    }

    if (typeof pattern !== 'object') validateString(pattern, 'patterns');
    const patterns = typeof pattern === 'string' ? [pattern] : toStrings(pattern, 'patterns');
    /** @type {Map<string, Visit>} */
    const roots = new Map();
    for (const segments of patterns.flatMap((text) => compileGlob(text).set)) {
      const absolute = segments[0] === '' && segments.length > 1;
      const cursor = toCursor(absolute ? segments.slice(1) : segments);
      if (cursor) plan(roots, absolute ? '/' : '.', cursor, []);
    }
    this.#pending = [...roots.values()];
  }

  get done() {
    return this.#pending.length === 0;
  }

  /**
   * Searches one more directory.
   * @returns {Steps<(string | Dirent)[]>} The new matches.
   */
  *advance() {
    const visit = /** @type {Visit} */ (this.#pending.pop());
    if (this.#followSymlinks) {
      const identity = yield attempt(
        (done) => native.stat(this.#locate(visit.path), true, done),
        (fields) => `${fields[0]}:${fields[7]}`,
      );
      // Inside itself, through a link: it is a match like any other, but ** goes no further.
      if (visit.ancestors.includes(identity)) yield* this.#leaveLoop(visit);
      visit.ancestors = [...visit.ancestors, identity];
    }

    /** @type {Map<string, Visit>} */
    const next = new Map();
    // ** also stands for no directory at all. The set grows while it is read.
    for (const { segment, rest } of visit.cursors)
      if (segment === GLOBSTAR && rest) visit.cursors.add(rest);
    /** @type {Cursor[]} */
    const wild = [];
    for (const cursor of visit.cursors) {
      if (typeof cursor.segment === 'string') yield* this.#stepByName(visit, cursor, next);
      else wild.push(cursor);
    }
    if (wild.length > 0) yield* this.#stepByListing(visit, wild, next);

    for (const child of next.values()) {
      if (!this.#isExcluded(child.path) && !(yield* this.#isRefused(child.path)))
        this.#pending.push(child);
    }
    return this.#matches.splice(0);
  }

  /**
   * @param {Visit} visit
   * @returns {Steps<void>}
   */
  *#leaveLoop({ path, cursors }) {
    for (const cursor of cursors) {
      if (cursor.segment !== GLOBSTAR) continue;
      cursors.delete(cursor);
      if (cursor.rest) cursors.add(cursor.rest);
      else yield* this.#match(path);
    }
  }

  /**
   * @param {Visit} visit
   * @param {Cursor} cursor
   * @param {Map<string, Visit>} next
   * @returns {Steps<void>}
   */
  *#stepByName({ path, ancestors }, { segment, rest, first }, next) {
    const target = join(path, String(segment));
    if (rest) {
      plan(next, target, rest, segment === '.' || segment === '..' ? [] : ancestors);
    } else if (segment === '' || segment === '.') {
      // A closing slash asks for a directory.
      const entry = first ? undefined : yield this.#look(path);
      if (entry?.isDirectory()) yield* this.#match(path, entry);
    } else {
      const entry = yield this.#look(target);
      if (entry) yield* this.#match(target, entry);
    }
  }

  /**
   * @param {Visit} visit
   * @param {Cursor[]} cursors
   * @param {Map<string, Visit>} next
   * @returns {Steps<void>}
   */
  *#stepByListing({ path, ancestors }, cursors, next) {
    const directory = this.#locate(path);
    /** @type {Dirent[] | undefined} */
    const entries = yield attempt(
      (done) => native.scandir(directory, false, false, done),
      (found) => mapEntries(found, (name, type) => new Dirent(name, type, directory)),
    );
    if (cursors.some(({ segment, rest }) => segment === GLOBSTAR && !rest))
      yield* this.#match(path);

    for (const entry of entries ?? []) {
      const name = String(entry.name);
      const child = join(path, name);
      const enterable = entry.isDirectory() || (yield* this.#isFollowedLink(entry, child));
      for (const cursor of cursors) {
        const { segment, rest } = cursor;
        if (segment === GLOBSTAR) {
          if (name.startsWith('.') || this.#excludes?.(this.#withFileTypes ? entry : name))
            continue;
          if (enterable) plan(next, child, cursor, ancestors);
          else if (!rest) yield* this.#match(child, entry);
          // As in Bash, a ** that does not lead the pattern may end at a link.
          else if (entry.isSymbolicLink() && !cursor.first) plan(next, child, rest, ancestors);
        } else if (typeof segment === 'object' && segment.test(name)) {
          if (!rest) yield* this.#match(child, entry);
          else if (enterable) plan(next, child, rest, ancestors);
        }
      }
    }
  }

  /**
   * @param {Dirent} entry
   * @param {string} path
   * @returns {Steps<boolean>}
   */
  *#isFollowedLink(entry, path) {
    if (!this.#followSymlinks || !entry.isSymbolicLink()) return false;
    return yield attempt(
      (done) => native.modeOf(this.#locate(path), done),
      (mode) => (mode & constants.S_IFMT) === constants.S_IFDIR,
    );
  }

  /**
   * @param {string} path
   * @param {Dirent} [entry]
   * @returns {Steps<void>}
   */
  *#match(path, entry) {
    if (this.#seen.has(path) || this.#isExcluded(path, entry === undefined)) return;
    entry ??= yield this.#look(path);
    if (entry === undefined) return;
    this.#seen.add(path);
    this.#matches.push(this.#withFileTypes ? entry : path);
  }

  /**
   * @param {string} path
   * @param {boolean} [asDirectory] Whether a pattern for all that is inside it counts too.
   */
  #isExcluded(path, asDirectory = true) {
    if (this.#excluded.length === 0) return false;
    const absolute = resolve(this.#cwd, path);
    const spellings = asDirectory ? [absolute, `${absolute}/`] : [absolute];
    return this.#excluded.some((glob) => spellings.some((text) => glob.match(text)));
  }

  /**
   * Whether the caller's function keeps the search out of a directory.
   * @param {string} path
   * @returns {Steps<boolean>}
   */
  *#isRefused(path) {
    if (!this.#excludes || path === '.') return false;
    const entry = this.#withFileTypes ? yield this.#look(path) : path;
    return entry === undefined || Boolean(this.#excludes(entry));
  }

  /** @param {string} path */
  #look(path) {
    const located = this.#locate(path);
    return attempt(
      (done) => native.lstat(located, false, done),
      (fields) => direntFromMode(basename(located), fields[1], dirname(located)),
    );
  }

  /** @param {string} path */
  #locate(path) {
    return String(toPath(isAbsolute(path) ? path : join(this.#cwd, path)));
  }
}

/**
 * @param {Map<string, Visit>} visits
 * @param {string} path
 * @param {Cursor} cursor
 * @param {string[]} ancestors
 */
function plan(visits, path, cursor, ancestors) {
  const visit = visits.get(path) ?? { path, cursors: new Set(), ancestors };
  visits.set(path, visit);
  visit.cursors.add(cursor);
}

/**
 * @param {import('./styles.js').Style} style
 * @param {Search} search
 * @returns {Steps<unknown[]>}
 */
function* collect(style, search) {
  const found = [];
  while (!search.done) found.push(yield* search.advance());
  return yield known(style, found.flat());
}

/** @type {import('./styles.js').Operation} */
function glob(pattern, options) {
  return sequence(collect(this, new Search(pattern, options)));
}

/**
 * @param {unknown} pattern
 * @param {unknown} options
 */
async function* iterateGlob(pattern, options) {
  const search = new Search(pattern, options);
  while (!search.done) yield* await promiseOf(sequence(search.advance()));
}

module.exports = { glob, iterateGlob };
