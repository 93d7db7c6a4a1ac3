'use strict';

// Mistakes, and files as editors really save them.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../project.js');

const BOM = '\ufeff';

for (const [args, status, message] of [
  [['folder'], 1, /Cannot find module '.*folder'/],
  [['--nope'], 9, /bad option: --nope/],
  [['-e'], 9, /-e requires an argument/],
  [['-r'], 9, /-r requires an argument/],
  [['-c', '-e', '1'], 9, /either --check or --eval/],
  [['--test', '-e', '1'], 9, /either --test or --eval/],
  [['-r', 'gone', '-e', '1'], 1, /Cannot find module 'gone'/],
  [['--import', 'gone', '-e', '1'], 1, /Cannot find package 'gone'/],
  [['-e', 'null.a'], 1, /^\[eval\]:1\nnull\.a\n {5}\^\n\nTypeError/],
  [['--input-type=module', '-p', '1'], 1, /ERR_EVAL_ESM_CANNOT_PRINT/],
  [['mixed.js'], 1, /mixed\.js:1\n.*\n +\^\n\nReferenceError: require is not defined in ES module/],
  [['bad.json'], 1, /SyntaxError: .*bad\.json: /],
  [['broken/a.js'], 1, /Invalid package config .*broken\/package\.json/],
]) {
  test(`${args.join(' ')} names the cause, with status ${status}`, () => {
    const result = project({
      'folder/other.js': '',
      'mixed.js': 'import "os"; require("os")',
      'bad.json': '{"a":',
      'broken/package.json': '{,}',
      'broken/a.js': '',
    }).run(args);
    assert.match(result.stderr, message);
    assert.deepEqual([result.status, result.stdout], [status, '']);
  });
}

for (const extension of ['js', 'cjs', 'mjs']) {
  test(`a .${extension} file may have a shebang, CRLF, a BOM and an odd path`, async () => {
    const name = `é 日本/a #1 100% ?.${extension}`;
    const body = 'globalThis.seen = [`a\r\nb`, "é", new Error().stack];\r\n';
    for (const start of ['#!/usr/bin/env gyre\r\n', `${BOM}\r\n`]) {
      await project({ [name]: start + body }).import(name);
      const [template, letter, stack] = globalThis.seen;
      assert.deepEqual([template, letter], ['a\nb', 'é']);
      assert.match(stack.split('\n')[1], /js:3:10\)?$/);
    }
    const entry = project({ [name]: `${BOM}console.log("é")\r\n` }).run([name]);
    assert.equal(entry.stdout, 'é\n');
  });
}

test('package.json and JSON modules may have a BOM and CRLF', async () => {
  const p = project({
    'package.json': `${BOM}{\r\n"type": "module"\r\n}\r\n`,
    'a.js': 'export { default } from "./a.json" with { type: "json" }',
    'a.json': `${BOM}[1,\r\n2]`,
  });
  assert.deepEqual((await p.import('a.js')).default, [1, 2]);
});

test('a stack overflow is a RangeError, caught or not', () => {
  const recurse = () => recurse() + 1;
  assert.throws(recurse, RangeError);
  const { status, stderr } = project().run(['-e', '(function f() { f() })()']);
  assert.equal(status, 1);
  assert.match(stderr, /RangeError: Maximum call stack size exceeded/);
});

test('--print takes its code from standard input', () => {
  for (const args of [['-p'], ['-p', '-']]) {
    assert.equal(project().run(args, { input: '1 + 1' }).stdout, '2\n');
  }
});

test('with source maps, an uncaught error shows the original line', () => {
  const map = { version: 3, sources: ['a.src'], sourcesContent: ['\n  raise'], mappings: 'AACE' };
  const p = project({ 'a.js': 'throw new Error()\n//# sourceMappingURL=a.map', 'a.map': map });
  assert.match(p.run(['--enable-source-maps', 'a.js']).stderr, /a\.src:2\n {2}raise\n {2}\^\n/);
});

for (const entry of ['a.cjs', 'a.mjs', 'imports.mjs']) {
  test(`${entry} may replace the methods of the built-in prototypes`, () => {
    const source = `
      const types = [Array, Map, Set, WeakMap, WeakSet, String, Function, Promise];
      const places = types.flatMap(({ prototype }) => Reflect.ownKeys(prototype)
        .filter((key) => Object.getOwnPropertyDescriptor(prototype, key).value instanceof Function)
        .filter((key) => key !== 'constructor').map((key) => ({ prototype, key })));
      setTimeout(() => { process.exitCode = 42 });
      for (let i = 0; i < places.length; i++) {
        Reflect.set(places[i].prototype, places[i].key, () => { throw new Error('replaced') });
      }`;
    const p = project({ 'a.cjs': source, 'a.mjs': source, 'imports.mjs': 'import "./a.cjs"' });
    const { status, stderr } = p.run([entry]);
    assert.equal(status, 42, stderr);
  });
}

test('what a program adds to Object.prototype does not steer the loaders', () => {
  const p = project({
    'main.js': `
      for (const name of ['name', 'main', 'type', 'exports', 'format', 'source', 'url']) {
        const fail = () => { throw new Error(name) };
        Object.defineProperty(Object.prototype, name, { __proto__: null, get: fail, set: fail });
      }
      import('./a.mjs').then(({ a }) => { process.exitCode = a + require('b') });`,
    'a.mjs': 'export const a = 40',
    'node_modules/b/package.json': {},
    'node_modules/b/index.js': 'module.exports = 2',
  });
  const { status, stderr } = p.run(['main.js']);
  assert.equal(status, 42, stderr);
});
