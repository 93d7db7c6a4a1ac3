'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');

test('an "exports" that is no string, array or object is ignored', async () => {
  for (const exports of [false, true, 0]) {
    const p = project({
      'node_modules/p/package.json': { exports, main: 'm.js' },
      'node_modules/p/m.js': 'module.exports = "main"',
      'a.mjs': 'export { default } from "p"',
    });
    assert.deepEqual([p.require('p'), (await p.import('a.mjs')).default], ['main', 'main']);
  }
});

test('an import gives the same module after its file is gone', async () => {
  const p = project({ 'a.mjs': '' });
  const first = await p.import('a.mjs');
  fs.rmSync(p.file('a.mjs'));
  assert.equal(await p.import('a.mjs'), first);
});

test('a cycle through require() of an ES module is refused wherever it starts', () => {
  const files = { 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./a.mjs")' };
  for (const start of ['./a.mjs', './b.cjs']) {
    assert.throws(() => project(files).require(start), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
  }
});

test('the hint for a missing import is spelled as a URL', async () => {
  const p = project({ 'a.mjs': 'import "./b#c"', 'b#c.js': '' });
  await assert.rejects(p.import('a.mjs'), { message: /Did you mean to import "\.\/b%23c\.js"/ });
});

test('an unsettled entry ends with 13 unless a failure was set', () => {
  for (const [code, status] of [[0, 13], [5, 5]]) {
    const p = project({ 'a.mjs': `process.exitCode = ${code}; await new Promise(() => {})` });
    assert.equal(p.run(['a.mjs']).status, status);
  }
});

test('the compile cache keeps stripped TypeScript, and sees it change', () => {
  const p = project({ 'a.ts': 'console.log(1 as number)' });
  const env = { NODE_COMPILE_CACHE: 'cache', NODE_DEBUG_NATIVE: 'COMPILE_CACHE' };
  const run = () => {
    const { stdout, stderr } = p.run(['a.ts'], { env });
    return [stdout, /retrieving transpile cache/.test(stderr)];
  };
  assert.deepEqual([run(), run()], [['1\n', false], ['1\n', true]]);
  fs.writeFileSync(p.file('a.ts'), 'console.log(2 as number)');
  assert.deepEqual(run(), ['2\n', false]);
});
