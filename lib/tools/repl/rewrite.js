'use strict';

// Splits an entry into a script that declares its globals and a body that only assigns them. The
// body can then sit in an async function, and can be run again. Lines keep their numbers.

/**
 * @typedef {import('./outline.js').Outline} Outline
 * @typedef {import('./syntax.js').SyntaxNode} SyntaxNode
 * @typedef {{ start: number, end: number, text: string }} Edit
 */

/** The globals that entries have declared. */
class Declarations {
  /** @type {Set<string>} Those that are not properties of the global object. */
  lexical = new Set();
  /** @type {Map<string, string>} Each name, to its latest kind. */
  #kinds = new Map();

  /** @param {string} name */
  kindOf(name) {
    return this.#kinds.get(name);
  }

  /** @param {Outline['globals']} globals */
  add(globals) {
    globals.forEach((kind, name) => {
      if (kind !== 'var' && !this.#kinds.has(name)) this.lexical.add(name);
      this.#kinds.set(name, kind);
    });
  }
}

/** @param {string} text */
function blank(text) {
  return text.replace(/./g, ' ');
}

/**
 * A part of the source with the edits that lie in it. One within another is dropped.
 * @param {string} source
 * @param {Edit[]} edits
 * @param {{ start: number, end: number }} part
 */
function applyEdits(source, edits, part) {
  let text = '';
  let done = part.start;
  edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .forEach((edit) => {
      if (edit.start < done || edit.end > part.end) return;
      text += source.slice(done, edit.start) + edit.text;
      done = edit.end;
    });
  return text + source.slice(done, part.end);
}

/** @type {(at: number, text: string) => Edit} */
const insertion = (at, text) => ({ start: at, end: at, text });

/**
 * Turns `let a = 1, b;` into `void( a = 1, b = void 0);`.
 * @param {Outline['variables'][number]} declaration
 * @returns {Edit[]}
 */
function assignVariables({ node, parent }) {
  const keyword = { start: node.start, end: node.start + node.kind.length };
  if (parent.left === node) return [{ ...keyword, text: blank(node.kind) }];
  /** @type {SyntaxNode[]} */
  const declarators = node.declarations;
  const { end } = declarators[declarators.length - 1];
  const needsSemicolon = end === node.end && parent.init !== node;
  return declarators
    .filter(({ init }) => init === null && node.kind !== 'var')
    .map((declarator) => insertion(declarator.end, ' = void 0'))
    .concat({ ...keyword, text: 'void(' }, insertion(end, needsSemicolon ? ');' : ')'));
}

/**
 * A constant is really a `let`, so that it can be declared again. This stands in for one where it
 * is assigned to.
 * @param {import('./outline.js').Target} target
 * @returns {Edit}
 */
function guardConstant({ name, start, end, isShorthand }) {
  const refuse = "throw new TypeError('Assignment to constant variable.')";
  const accessors = `get ${name}() { return ${name} } set ${name}(_) { ${refuse} }`;
  const guard = `new class { ${accessors} }().${name}`;
  return { start, end, text: isShorthand ? `${name}: ${guard}` : guard };
}

/**
 * The value goes in an array, so that a promise is shown and not awaited.
 * @param {SyntaxNode | undefined} last
 * @param {string} source
 * @returns {Edit[]}
 */
function returnValue(last, source) {
  if (last?.type !== 'ExpressionStatement') return [];
  const end = source[last.end - 1] === ';' ? last.end - 1 : last.end;
  return [insertion(last.start, ';return [('), insertion(end, ')]')];
}

/**
 * @param {string} source
 * @param {SyntaxNode} program
 * @param {Outline} found
 * @param {Declarations} declared By earlier entries.
 * @returns {{ declarations: string, body: string }} If the entry awaits, the body is that of a
 *   function, and returns the entry's value in an array or returns nothing.
 */
function rewrite(source, program, found, declared) {
  const guards = found.assigned
    .filter(({ name }) => (found.globals.get(name) ?? declared.kindOf(name)) === 'const')
    .map(guardConstant);

  let declarations = '';
  let done = 0;
  found.functions.forEach((node) => {
    const { name } = node.id;
    const text = applyEdits(source, guards, node);
    declarations += blank(source.slice(done, node.start));
    declarations += declared.lexical.has(name) ? `${name} = ${text};` : text;
    done = node.end;
  });
  found.globals.forEach((kind, name) => {
    if (declared.kindOf(name)) return;
    declarations += `\n${kind === 'var' ? 'var' : 'let'} ${name};`;
  });

  const edits = found.variables.flatMap(assignVariables).concat(
    found.classes.flatMap(({ start, end, id }) => [
      insertion(start, `void(${id.name} = `),
      insertion(end, ');'),
    ]),
    found.functions.concat(found.imports).map(({ start, end }) => {
      return { start, end, text: `;${blank(source.slice(start + 1, end))}` };
    }),
    guards,
    found.awaits ? returnValue(program.body.at(-1), source) : [],
  );
  return { declarations, body: applyEdits(source, edits, { start: 0, end: source.length }) };
}

module.exports = { Declarations, rewrite };
