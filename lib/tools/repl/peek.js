'use strict';

// Finds the value of an expression without running any of the user's code: no call, no getter and
// no proxy trap.

const { handedOut, isBuiltin, loadBuiltin } = require('../../loader/modules/builtins.js');

const { isProxy, scriptOf } = binding('values');

/** @typedef {import('./syntax.js').SyntaxNode} SyntaxNode */

/** Thrown when only running the expression would tell. */
const UNKNOWN = Symbol('unknown');

/**
 * `value` and its prototypes, up to the first proxy.
 * @param {unknown} value
 */
function chainOf(value) {
  const chain = [];
  let link = value === null || value === undefined ? null : Object(value);
  for (; link !== null && !isProxy(link); link = Object.getPrototypeOf(link)) chain.push(link);
  return chain;
}

class Peeker {
  #session;
  #mayLoad;

  /**
   * @param {import('./session.js').Session} session
   * @param {boolean} mayLoad Whether to load the parts of gyre that load on first use.
   */
  constructor(session, mayLoad) {
    this.#session = session;
    this.#mayLoad = mayLoad;
  }

  /**
   * @param {unknown} object
   * @param {PropertyKey} key
   */
  #property(object, key) {
    const holder = chainOf(object).find((link) => Object.hasOwn(link, key));
    const descriptor = holder && Object.getOwnPropertyDescriptor(holder, key);
    if (descriptor === undefined) throw UNKNOWN;
    if (Object.hasOwn(descriptor, 'value')) return descriptor.value;
    if (descriptor.get === undefined || !this.#isLoader(descriptor.get, object)) throw UNKNOWN;
    return Reflect.apply(descriptor.get, object, []);
  }

  /**
   * Many globals, and many exports of built-in modules, are getters that only load a value.
   * @param {Function} getter
   * @param {unknown} object
   */
  #isLoader(getter, object) {
    if (!this.#mayLoad || !scriptOf(getter)?.startsWith('node:')) return false;
    return [this.#session.repl.context, process, ...handedOut.values()].includes(object);
  }

  /** @param {string} name */
  #variable(name) {
    const { evaluator, repl } = this.#session;
    if (!evaluator.declarationsIn(repl.context).lexical.has(name)) {
      return this.#property(repl.context, name);
    }
    return evaluator.compile(name, repl.context)();
  }

  /**
   * An object could be converted by its own code, and sums on a BigInt can take minutes.
   * @param {SyntaxNode} node
   */
  #simpleValue(node) {
    const value = this.#valueOf(node);
    if (Object(value) === value || typeof value === 'bigint') throw UNKNOWN;
    return value;
  }

  /**
   * @param {string} formula Of `a` and `b`.
   * @param {SyntaxNode[]} operands
   */
  #compute(formula, operands) {
    const values = operands.map((operand) => this.#simpleValue(operand));
    return this.#session.evaluator.compile(`(a, b) => ${formula}`, globalThis)()(...values);
  }

  /**
   * @param {SyntaxNode} key
   * @param {boolean} isComputed
   */
  #key(key, isComputed) {
    return !isComputed && key.type === 'Identifier' ? key.name : this.#simpleValue(key);
  }

  /**
   * @param {SyntaxNode} node
   * @returns {any}
   */
  #valueOf(node) {
    switch (node.type) {
      case 'Literal':
        return node.value;
      case 'TemplateLiteral':
        if (node.expressions.length > 0) throw UNKNOWN;
        return node.quasis[0].value.cooked;
      case 'Identifier':
        return this.#variable(node.name);
      case 'ThisExpression':
        return this.#session.repl.context;
      case 'ChainExpression':
        return this.#valueOf(node.expression);
      case 'MemberExpression':
        return this.#property(this.#valueOf(node.object), this.#key(node.property, node.computed));
      case 'ArrayExpression':
        return node.elements.map((/** @type {SyntaxNode} */ element) => this.#valueOf(element));
      case 'ObjectExpression':
        return Object.fromEntries(
          node.properties.map((/** @type {SyntaxNode} */ { key, computed, value }) => {
            return [this.#key(key, computed), this.#valueOf(value)];
          }),
        );
      case 'UnaryExpression':
        if (node.operator === 'delete') throw UNKNOWN;
        return this.#compute(`${node.operator} a`, [node.argument]);
      case 'BinaryExpression':
      case 'LogicalExpression':
        return this.#compute(`a ${node.operator} b`, [node.left, node.right]);
      case 'CallExpression': {
        const name = node.callee.name === 'require' && node.arguments[0]?.value;
        if (this.#mayLoad && isBuiltin(name)) return loadBuiltin(name);
        throw UNKNOWN;
      }
      default:
        throw UNKNOWN;
    }
  }

  /**
   * @param {SyntaxNode} node
   * @returns {{ value: unknown } | undefined} undefined if it is unknown, or would throw.
   */
  peek(node) {
    try {
      return { value: this.#valueOf(node) };
    } catch {
      return undefined;
    }
  }
}

module.exports = { Peeker, chainOf };
