'use strict';

// Finds what an entry declares, assigns, imports and awaits.

/**
 * @typedef {import('./syntax.js').SyntaxNode} SyntaxNode
 * @typedef {{ name: string, start: number, end: number, isShorthand: boolean }} Target
 *
 * @typedef {object} Outline
 * @property {boolean} awaits Whether it has an `await` outside any function.
 * @property {SyntaxNode[]} imports
 * @property {{ node: SyntaxNode, parent: SyntaxNode }[]} variables Declarations of globals.
 * @property {SyntaxNode[]} functions
 * @property {SyntaxNode[]} classes
 * @property {Map<string, string>} globals Each name declared, to 'var', 'let' or 'const'.
 * @property {Target[]} assigned Names assigned to that no inner scope declares.
 */

/**
 * The variables that a pattern binds or assigns.
 * @param {SyntaxNode | null} pattern
 * @returns {Target[]}
 */
function targetsOf(pattern, isShorthand = false) {
  switch (pattern?.type) {
    case 'Identifier':
      return [{ name: pattern.name, start: pattern.start, end: pattern.end, isShorthand }];
    case 'ObjectPattern':
    case 'ArrayPattern':
      return (pattern.properties ?? pattern.elements).flatMap((/** @type {SyntaxNode} */ part) =>
        targetsOf(part),
      );
    case 'Property':
      return targetsOf(pattern.value, pattern.shorthand);
    case 'AssignmentPattern':
      return targetsOf(pattern.left, isShorthand);
    case 'RestElement':
      return targetsOf(pattern.argument);
    default:
      return [];
  }
}

/**
 * Calls the visitor for the type of each node, with the path from the root to that node.
 * @param {any} part A node, a list of them, or any other field of a node.
 * @param {Record<string, (node: SyntaxNode, path: SyntaxNode[]) => void>} visitors
 * @param {SyntaxNode[]} path
 */
function walk(part, visitors, path) {
  if (Array.isArray(part)) {
    part.forEach((each) => walk(each, visitors, path));
  } else if (Object.hasOwn(part ?? {}, 'type')) {
    path.push(part);
    Object.values(part).forEach((field) => walk(field, visitors, path));
    visitors[/Function|^Class(?!Body)/.exec(part.type)?.[0] ?? part.type]?.(part, path);
    path.pop();
  }
}

/** @param {SyntaxNode[]} path */
function isOutsideFunctions(path) {
  return !path.some(({ type }) => /Function|StaticBlock/.test(type));
}

/**
 * @param {SyntaxNode} program
 * @returns {Outline}
 */
function outline(program) {
  /** @type {Outline} */
  const found = {
    awaits: false,
    imports: [],
    variables: [],
    functions: [],
    classes: [],
    globals: new Map(),
    assigned: [],
  };
  const innerNames = new Set();

  /** @type {(pattern: SyntaxNode | null, globalKind?: string | false) => void} */
  const declare = (pattern, globalKind) => {
    targetsOf(pattern).forEach(({ name }) => {
      if (globalKind) found.globals.set(name, globalKind);
      else innerNames.add(name);
    });
  };
  /** @param {SyntaxNode} pattern */
  const assign = (pattern) => targetsOf(pattern).forEach((target) => found.assigned.push(target));

  /** @type {Record<string, (node: SyntaxNode, path: SyntaxNode[]) => void>} */
  const visitors = {
    AwaitExpression(_node, path) {
      found.awaits ||= isOutsideFunctions(path);
    },
    ForOfStatement(node, path) {
      found.awaits ||= node.await && isOutsideFunctions(path);
      assign(node.left);
    },
    ForInStatement: (node) => assign(node.left),
    AssignmentExpression: (node) => assign(node.left),
    UpdateExpression: (node) => assign(node.argument),
    CatchClause: (node) => declare(node.param),
    ImportDeclaration(node, path) {
      if (path.length > 2) return;
      found.imports.push(node);
      node.specifiers.forEach((/** @type {SyntaxNode} */ { local }) => declare(local, 'const'));
    },
    VariableDeclaration(node, path) {
      const { kind } = node;
      found.awaits ||= kind === 'await using' && isOutsideFunctions(path);
      const isGlobal =
        kind === 'var' ? isOutsideFunctions(path) : path.length === 2 && !kind.endsWith('using');
      if (isGlobal) found.variables.push({ node, parent: path[path.length - 2] });
      node.declarations.forEach((/** @type {SyntaxNode} */ { id }) =>
        declare(id, isGlobal && kind),
      );
    },
    Function(node, path) {
      const isGlobal = path.length === 2;
      if (isGlobal) found.functions.push(node);
      declare(node.id, isGlobal && 'var');
      node.params.forEach((/** @type {SyntaxNode} */ parameter) => declare(parameter));
    },
    Class(node, path) {
      const isGlobal = path.length === 2;
      if (isGlobal) found.classes.push(node);
      declare(node.id, isGlobal && 'let');
    },
  };
  walk(program, visitors, []);
  found.assigned = found.assigned.filter(({ name }) => !innerNames.has(name));
  return found;
}

module.exports = { outline };
