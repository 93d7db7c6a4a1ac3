'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../project.js');

test('a file gets its absolute path and its arguments, and is the main module', () => {
  const p = project({
    'a.js': 'console.log(JSON.stringify([process.argv.slice(1), require.main === module]))',
    'b.mjs': 'console.log(import.meta.main)',
  });
  assert.deepEqual(JSON.parse(p.run(['a', '-e', 'x']).stdout), [[p.file('a'), '-e', 'x'], true]);
  assert.equal(p.run(['b.mjs']).stdout, 'true\n');
});

test('a missing entry is named, with status 1', () => {
  const p = project();
  const { status, stderr } = p.run(['gone.js']);
  assert.equal(status, 1);
  assert.ok(stderr.includes(`Cannot find module '${p.file('gone.js')}'`), stderr);
});

for (const [name, source, caret] of [
  ['throws.js', '  throw new Error("x");', '  ^'],
  ['throws.mjs', '  null.x;', '       ^'],
  ['syntax.js', 'let a b', '      ^'],
  ['syntax.mjs', 'let a b', '      ^'],
]) {
  test(`${name} shows the line at fault once`, () => {
    const { status, stderr } = project({ [name]: `\n${source}` }).run([name]);
    assert.equal(status, 1);
    assert.ok(stderr.includes(`${name}:2\n${source}\n${caret}\n`), stderr);
    assert.equal(stderr.split('^').length, 2, stderr);
  });
}

test('an entry that never stops awaiting is pointed out, with status 13', () => {
  const { status, stderr } = project({ 'a.mjs': '\nawait new Promise(() => {})' }).run(['a.mjs']);
  assert.equal(status, 13);
  assert.match(stderr, /unsettled top-level await at file:.*a\.mjs:2\n/);
});

test('--print sees the built-in modules, and prints when the work is done', () => {
  const code = 'new Promise((resolve) => setTimeout(resolve, 1, path.sep + process.argv[1]))';
  assert.equal(project().run(['-p', code, 'x']).stdout, "Promise { '/x' }\n");
});

test('--eval and standard input take either kind of module', () => {
  const p = project();
  const code = 'import { sep } from "path"; console.log(sep)';
  assert.equal(p.run(['-e', code]).stdout, '/\n');
  assert.equal(p.run([], { input: code }).stdout, '/\n');
  assert.equal(p.run(['-', 'x'], { input: 'console.log(process.argv[2])' }).stdout, 'x\n');
  assert.equal(p.run(['--input-type=module', '-e', 'console.log(this)']).stdout, 'undefined\n');
  assert.match(p.run(['--input-type=commonjs', '-e', code]).stderr, /SyntaxError/);
  assert.equal(p.run(['--input-type=other', '-e', '']).status, 9);
});

test('--check reports syntax errors and runs nothing', () => {
  const p = project({ 'good.mjs': 'export {}; console.log(1)', 'bad.js': 'let a b' });
  const { status, stdout } = p.run(['-c', 'good.mjs']);
  assert.deepEqual([status, stdout], [0, '']);
  assert.match(p.run(['-c', 'bad.js']).stderr, /bad\.js:1\nlet a b/);
  assert.equal(p.run(['-c'], { input: 'let a b' }).status, 1);
});

test('--require runs before --import, which is awaited before the entry', () => {
  const p = project({
    'r.js': 'console.log("require", module.isPreloading)',
    'i.mjs': 'await new Promise(setImmediate); console.log("import")',
    'a.js': 'console.log("entry", require.main === module)',
  });
  const { stdout } = p.run(['--import', './i.mjs', '-r', './r.js', 'a.js']);
  assert.equal(stdout, 'require true\nimport\nentry true\n');
});
