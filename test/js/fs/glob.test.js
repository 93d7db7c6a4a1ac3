'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');

const TREE = { 'a.js': '', '.hidden.js': '', 'd/b.js': '', 'd/e/c.txt': '', link: '->d' };

for (const [pattern, options, expected] of [
  ['*.js', {}, ['a.js']],
  ['.*', {}, ['.hidden.js']],
  ['**/*.js', {}, ['a.js', 'd/b.js']],
  ['**/*.js', { followSymlinks: true }, ['a.js', 'd/b.js', 'link/b.js']],
  ['d/**', {}, ['d', 'd/b.js', 'd/e', 'd/e/c.txt']],
  ['**/', {}, ['.', 'd', 'd/e']],
  ['link/*.js', {}, ['link/b.js']],
  ['./d/{b,e/c}.@(js|txt)', {}, ['d/b.js', 'd/e/c.txt']],
  [['a.js', '?.js', 'missing/*'], {}, ['a.js']],
  ['d/**', { exclude: ['**/e'] }, ['d', 'd/b.js']],
  ['d/**', { exclude: (name) => name === 'e' }, ['d', 'd/b.js']],
]) {
  test(`${pattern} ${Object.keys(options)} finds ${expected}`, async (t) => {
    const settings = { ...options, cwd: folder(t, TREE)() };
    assert.deepEqual(fs.globSync(pattern, settings).sort(), expected);
    assert.deepEqual((await promisify(fs.glob)(pattern, settings)).sort(), expected);
    assert.deepEqual((await Array.fromAsync(fs.promises.glob(pattern, settings))).sort(), expected);
  });
}

test('an absolute pattern can give Dirents', (t) => {
  const at = folder(t, TREE);
  const [entry] = fs.globSync(at('d/*.js'), { withFileTypes: true });
  assert.deepEqual([entry.parentPath, entry.name, entry.isFile()], [at('d'), 'b.js', true]);
});

test('following links does not go round a loop', (t) => {
  const cwd = folder(t, { 'd/up': '->..' })();
  assert.deepEqual(fs.globSync('**', { cwd, followSymlinks: true }).sort(), ['.', 'd', 'd/up']);
});
