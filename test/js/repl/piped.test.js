'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');
const { run } = require('../run.js');

/** What is printed for each entry. */
function answers(input, { args = [], ...options } = {}) {
  const child = run(['-i', ...args], { input, ...options });
  assert.equal(child.stderr, '');
  assert.equal(child.status, 0);
  return child.stdout
    .split(/^> /m)
    .slice(1)
    .map((answer) => answer.trim())
    .filter(Boolean);
}

function check(pairs, options) {
  const printed = answers(pairs.map(([entry]) => `${entry}\n`).join(''), options);
  assert.deepEqual(
    printed.map((answer) => answer.split('\n')[0]),
    pairs.map(([, first]) => first),
  );
}

test('each line waits for the await before it, and the last needs no newline', () => {
  const input = '\ufeffconst n = await timers.promises.setTimeout(5, 2)\r\n[n,\r\nn]\r\nn';
  assert.deepEqual(answers(input), ['undefined', '| [ 2, 2 ]', '2']);
});

test('each line has its own checkpoint', () => {
  const input = 'let n = 0; process.nextTick(() => n++); queueMicrotask(() => n *= 5); n\nn\n';
  assert.deepEqual(answers(input), ['0', '5']);
});

test('input that stops short says so', () => {
  assert.deepEqual(answers('await new Promise(() => {})\nf(\n'), [
    'Uncaught Error: Nothing is left that could settle this await',
    '| Uncaught SyntaxError: Unexpected end of input',
  ]);
});

test('it ends when nothing reads its output', () => {
  const script = 'yes 1 | head -100000 | { "$0" -i; echo "status $?" >&2; } | head -1';
  const { stderr } = spawnSync('sh', ['-c', script, process.execPath], { encoding: 'utf8' });
  assert.match(stderr, /^status 1$/m);
});

test('a name can be declared again, even after a failure', () => {
  check([
    ['const a = missing', 'Uncaught ReferenceError: missing is not defined'],
    ['const a = 1; const read = () => a', 'undefined'],
    ['let a = 2; read()', '2'],
    ['function a() {}; read()', '[Function: a]'],
    ['class a {}; read()', '[class a]'],
    ['let a; [read(), "a" in globalThis]', '[ undefined, false ]'],
    ['var v = 1; globalThis.v', '1'],
    ['let v = 2; v', '2'],
  ]);
});

test('a constant cannot be assigned to', () => {
  const refused = 'Uncaught TypeError: Assignment to constant variable.';
  check([
    ['const c = await 1', 'undefined'],
    ...['c = 2', 'c++', '[c] = [2]', '({ c = 2 } = {})', 'for (c of [2]);'].map((entry) => [
      entry,
      refused,
    ]),
    ['function set() { c = 2 } set()', refused],
    ['c ||= 2', '1'],
    ['((c) => ++c)(c)', '2'],
  ]);
});

test('rewriting keeps the meaning of an entry', () => {
  check([
    ['if (await 1) var x = 1; else var y = 2; [x, y]', '[ 1, undefined ]'],
    ['for (var i = 0, j; i < 2; i++) await 0; i', '2'],
    ['await 0; var x; x // comment', '1'],
    ['class A {}[1].length', '1'],
    ['let z = 1;await z', '1'],
    ['await 0; { let inner } typeof inner', "'undefined'"],
    ['"use strict"; function f() { return this } await f()', 'undefined'],
    ['const g = () => {}; [g.name, String(g)]', "[ 'g', '() => {}' ]"],
    ['var await = 3; await', '3'],
  ]);
});

test('an error in a loaded file names its line', () => {
  const cwd = project().dir;
  fs.writeFileSync(`${cwd}/f.js`, '\ufeff#!/bin/gyre\r\nimport "os";\r\nawait 0;\r\nnull.x\r\n');
  assert.match(answers('.load f.js\n', { cwd })[0], /^Uncaught TypeError.*\n +at REPL1:4:\d+$/);
});

test('a syntax error beside an await or import is the one reported', () => {
  assert.match(answers('await 1; a b\n')[0], /Unexpected identifier 'b'$/);
});

test('any value can be thrown, and one that cannot be shown does no harm', () => {
  check([
    ['throw null', 'Uncaught null'],
    ['await Promise.reject(0)', 'Uncaught 0'],
    ['({ [util.inspect.custom]() { throw 1 } })', 'Uncaught 1'],
    ['throw { [util.inspect.custom]() { throw 1 } }', 'Uncaught #<Object>'],
  ]);
});

test('declaring the name of a built-in does no harm', () => {
  check([
    [
      'class Set {}; class Map {}; let process, Error, Object, Promise, Reflect, String',
      'undefined',
    ],
    ['[{ a: new Set }]', '[ { a: Set {} } ]'],
    ['await 1', '1'],
    ['x', 'Uncaught ReferenceError: x is not defined'],
  ]);
});

test('additions to the standard prototypes do no harm', () => {
  check([
    ['Object.prototype.type = Object.prototype.value = Array.prototype.last = "a"', "'a'"],
    ['const { a } = await { a: [2] }; a', '[ 2 ]'],
  ]);
});

test('--eval runs first, and NODE_REPL_MODE makes entries strict', () => {
  check(
    [
      ['n', '1'],
      ['m = 2', 'Uncaught ReferenceError: m is not defined'],
    ],
    {
      args: ['-e', 'var n = 1'],
      env: { NODE_REPL_MODE: 'strict' },
    },
  );
});

test("a tick's exception comes after the prompt, as on Node, and the session goes on", () => {
  assert.deepEqual(answers('process.nextTick(() => { throw "tick" })\n1 + 1\n'),
    ['undefined', "Uncaught 'tick'", '2']);
});
