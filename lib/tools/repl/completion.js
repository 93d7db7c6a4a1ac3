'use strict';

// What could come next at the end of some text: a command, a variable, a property, a module or a
// path.

const fs = require('../../io/fs/index.js');
const { builtinModules } = require('../../loader/modules/builtins.js');
const { resolve } = require('../../base/path/posix.js');
const { Peeker, chainOf } = require('./peek.js');
const { parse, tokenize } = require('./syntax.js');

const { namedKeys } = binding('values');

/**
 * @typedef {import('./syntax.js').Token} Token
 *
 * @typedef {object} Suggestions
 * @property {string[][]} groups Candidates, whether or not they match what is typed.
 * @property {string} typed The start of the last word.
 * @property {string} [stem] The expression before that word, with its dot.
 */

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const LEGACY_ACCESSOR = /^__(define|lookup)[GS]etter__$/;
const KEYWORDS = (
  'async await break case catch class const continue debugger default delete do else export ' +
  'extends false finally for function if import in instanceof let new null return switch this ' +
  'throw true try typeof var void while with yield'
).split(' ');

/** @param {unknown} value */
function propertyGroups(value) {
  return chainOf(value).map((link) => {
    return /** @type {string[]} */ (namedKeys(link, true)).filter((key) => {
      return typeof key === 'string' && !LEGACY_ACCESSOR.test(key);
    });
  });
}

/** @param {string[][]} groups */
function identifiersIn(groups) {
  return groups.map((group) => group.filter((name) => IDENTIFIER.test(name)));
}

/**
 * The entries of the folder that a half-typed path is in. Folders end in a slash.
 * @param {string} typed
 * @param {string} [base]
 */
function pathsNear(typed, base = '.') {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  /** @type {(name: string) => string} */
  const slash = (name) => (fs.existsSync(`${resolve(base, folder, name)}/`) ? '/' : '');
  try {
    return /** @type {string[]} */ (fs.readdirSync(resolve(base, folder))).map(
      (name) => folder + name + slash(name),
    );
  } catch {
    return [];
  }
}

/**
 * Where the chain of names, literals and brackets that ends at `last` begins.
 * @param {Token[]} tokens
 * @param {number} last
 */
function chainStart(tokens, last) {
  let depth = 0;
  for (let i = last; i >= 0; i--) {
    const { kind, text } = tokens[i];
    if (kind === 'sign' && /^[)\]}]$/.test(text)) depth++;
    if (kind === 'sign' && /^([([{]|\$\{)$/.test(text)) depth--;
    if (depth > 0) continue;
    const before = tokens[i - 1];
    if (before === undefined) return i;
    const isDotted = /^\??\.$/.test(text) || /^\??\.$/.test(before.text);
    const isOperand =
      (before.kind !== 'sign' && before.kind !== 'keyword') || /^(this|[)\]])$/.test(before.text);
    const touches = before.start + before.text.length === tokens[i].start;
    if (!isDotted && !(isOperand && touches)) return i;
  }
  return 0;
}

class Completer {
  #session;

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * The expression that ends at a token.
   * @param {string} text
   * @param {Token[]} tokens
   * @param {number} last
   */
  #subject(text, tokens, last) {
    if (last < 0) return undefined;
    const { start } = tokens[chainStart(tokens, last)];
    const source = text.slice(start, tokens[last].start + tokens[last].text.length);
    const node = parse(`(${source})`)?.body[0].expression;
    return { start, value: node && new Peeker(this.#session, true).peek(node)?.value };
  }

  /**
   * @param {string} typed
   * @param {boolean} mayBlock
   */
  #modules(typed, mayBlock) {
    /** @param {string[]} paths */
    const loadable = (paths) => paths.filter((path) => /(\/|\.([cm]?js|json))$/.test(path));
    if (/^\.{0,2}\//.test(typed)) return mayBlock ? [loadable(pathsNear(typed))] : [];
    if (typed.startsWith('.')) return [['./', '../']];
    /** @type {string[]} */
    const folders = mayBlock ? (this.#session.repl.context.module?.paths ?? []) : [];
    const packages = folders
      .flatMap((folder) => loadable(pathsNear(typed, folder)))
      .filter((path) => !path.startsWith('.'))
      .map((path) => path.replace(/^((?:@[^/]+\/)?[^@/]+)\/$/, '$1'));
    const prefixed = builtinModules.map((name) => name.replace(/^(node:)?/, 'node:'));
    return [packages, prefixed, builtinModules.filter((name) => !name.startsWith('node:'))];
  }

  /**
   * For text that ends within a string.
   * @param {string} text
   * @param {Token[]} tokens
   * @param {boolean} mayBlock
   * @returns {Suggestions}
   */
  #inString(text, tokens, mayBlock) {
    const open = /** @type {Token} */ (tokens.pop());
    const isTemplate = tokens.at(-1)?.text === '`';
    if (isTemplate) tokens.pop();
    const typed = open.text.slice(isTemplate ? 0 : 1);
    const lead = tokens
      .slice(-6)
      .map((token) => token.text)
      .join(' ');
    if (/\b(require \(|require \. resolve \(|import \(|import|from)$/.test(lead)) {
      return { groups: this.#modules(typed, mayBlock), typed };
    }
    if (/\bfs \. (promises \. )?\w+ \($/.test(lead)) {
      return { groups: mayBlock ? [pathsNear(typed)] : [], typed };
    }
    const subject = lead.endsWith('[') ? this.#subject(text, tokens, tokens.length - 2) : undefined;
    return { groups: propertyGroups(subject?.value).slice(0, 1), typed };
  }

  /**
   * @param {string} text
   * @param {boolean} mayBlock Whether folders may be read.
   * @returns {Suggestions} The nearest group comes first.
   */
  #candidates(text, mayBlock) {
    const { evaluator, repl } = this.#session;
    const command = /^\s*\.([a-z]\w*|)$/i.exec(text);
    if (command) return { groups: [Object.keys(repl.commands)], typed: command[1] };
    const file = /^\s*\.(?:load|save)\s+(.*)$/.exec(text);
    if (file) return { groups: mayBlock ? [pathsNear(file[1])] : [], typed: file[1] };

    const tokens = tokenize(text);
    const last = tokens.at(-1);
    if (last?.kind === 'string' && last.isOpen) return this.#inString(text, tokens, mayBlock);
    const isAtEnd = last !== undefined && last.start + last.text.length === text.length;
    const isWord = isAtEnd && (last.kind === 'name' || last.kind === 'keyword');
    if (isAtEnd && !isWord && last.kind !== 'sign') return { groups: [], typed: '' };
    const typed = isWord ? /** @type {Token} */ (tokens.pop()).text : '';

    if (/^\??\.$/.test(tokens.at(-1)?.text ?? '')) {
      const subject = this.#subject(text, tokens, tokens.length - 2);
      const stem = text.slice(subject?.start, text.length - typed.length);
      return { groups: identifiersIn(propertyGroups(subject?.value)), typed, stem };
    }
    const globals = identifiersIn(propertyGroups(repl.context));
    const lexical = [...evaluator.declarationsIn(repl.context).lexical];
    return { groups: [lexical, ...globals, typed === '' ? [] : KEYWORDS], typed };
  }

  /**
   * @param {string} text
   * @param {boolean} mayBlock
   * @returns {Required<Suggestions>} Those that match in any case, each once, the nearest last.
   */
  #matches(text, mayBlock) {
    const { groups, typed, stem = '' } = this.#candidates(text, mayBlock);
    const seen = new Set();
    const start = typed.toLowerCase();
    /** @param {string} word */
    const isNewMatch = (word) => {
      return word.toLowerCase().startsWith(start) && !seen.has(word) && seen.add(word);
    };
    const matches = groups.map((group) => group.filter(isNewMatch).sort());
    return { groups: matches.reverse(), typed, stem };
  }

  /**
   * An answer as `replServer.complete()` gives it.
   * @param {string} text
   * @returns {[candidates: string[], typed: string]}
   */
  complete(text) {
    const { groups, typed, stem } = this.#matches(
      text,
      this.#session.repl.allowBlockingCompletions,
    );
    return [joinGroups(groups.map((group) => group.map((word) => stem + word))), stem + typed];
  }

  /**
   * An answer for a person: names with no stem, and in the case typed if there are any such.
   * @param {string} text
   * @param {boolean} mayBlock
   * @returns {[candidates: string[], typed: string]}
   */
  suggest(text, mayBlock) {
    const { groups, typed } = this.#matches(text, mayBlock);
    const exact = joinGroups(groups.map((group) => group.filter((word) => word.startsWith(typed))));
    return [exact.length > 0 ? exact : joinGroups(groups), typed];
  }
}

/**
 * An empty word parts one group from the next.
 * @param {string[][]} groups
 */
function joinGroups(groups) {
  return groups.flatMap((group) => (group.length > 0 ? ['', ...group] : [])).slice(1);
}

module.exports = { Completer };
