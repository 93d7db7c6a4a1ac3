'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const Module = require('node:module');
const { test } = require('node:test');
const { project } = require('../project.js');

test('a file wins over a folder, and extensions are tried in order', () => {
  const p = project({
    'a.js': 'module.exports = "a.js"',
    'a.json': '"a.json"',
    'a/index.js': 'module.exports = "a/index.js"',
    'b.json': '"b.json"',
  });
  assert.deepEqual(['./a', './a/', './a/.', './b'].map(p.require), [
    'a.js', 'a/index.js', 'a/index.js', 'b.json',
  ]);
});

test('the nearest node_modules folder wins', () => {
  const p = project({
    'node_modules/dep.js': 'module.exports = "outer"',
    'node_modules/@s/pkg/package.json': { main: 'lib/start' },
    'node_modules/@s/pkg/lib/start.js': 'module.exports = require("dep")',
    'node_modules/@s/pkg/node_modules/dep.js': 'module.exports = "inner"',
  });
  assert.deepEqual([p.require('dep'), p.require('@s/pkg')], ['outer', 'inner']);
});

test('a missing module names the chain of files that required it', () => {
  const p = project({ 'a.js': 'require("./gone")' });
  assert.throws(() => p.require('./a'), {
    code: 'MODULE_NOT_FOUND',
    requireStack: [p.file('a.js'), p.file('test.js')],
  });
});

test('a package installed after a failed require is found', () => {
  const p = project({ 'node_modules/late/start.js': 'module.exports = 1' });
  assert.throws(() => p.require('late'), { code: 'MODULE_NOT_FOUND' });
  fs.writeFileSync(p.file('node_modules/late/package.json'), '{"main":"start.js"}');
  assert.equal(p.require('late'), 1);
});

test('a module that threw runs again, and one that finished does not', () => {
  const p = project({
    'count.js': 'exports.n = 0',
    'a.js': 'if (++require("./count").n === 1) throw new Error("first")',
  });
  assert.throws(() => p.require('./a'), /first/);
  p.require('./a');
  p.require('./a');
  assert.equal(p.require('./count').n, 2);
  delete p.require.cache[p.file('a.js')];
  p.require('./a');
  assert.equal(p.require('./count').n, 3);
});

test('a cycle sees the exports so far, and a read of a later one warns', () => {
  const p = project({
    'a.js': 'exports.early = 1; require("./b"); exports.late = 2',
    'b.js': 'const a = require("./a"); console.log(a.early, a.late)',
  });
  const { stdout, stderr } = p.run(['a.js']);
  assert.equal(stdout, '1 undefined\n');
  assert.match(stderr, /non-existent property 'late' of module exports inside circular dependency/);
});

test('a BOM, CRLF, a shebang and an odd path change nothing', () => {
  const folder = 'a b/\u00e9#?%41';
  const p = project({
    [`${folder}/package.json`]: '\ufeff{\r\n"main": "m.js"\r\n}',
    [`${folder}/m.js`]: '\ufeff#!/usr/bin/env node\r\nmodule.exports = require("./d.json");\r\n',
    [`${folder}/d.json`]: '\ufeff[1]\r\n',
  });
  assert.deepEqual(p.require(`./${folder}`), [1]);
});

test('broken JSON and a broken package.json are named in the error', () => {
  const p = project({ 'bad.json': '{', 'node_modules/bad/package.json': '{' });
  assert.throws(() => p.require('./bad'), (error) => error.message.startsWith(p.file('bad.json')));
  assert.throws(() => p.require('bad'), {
    code: 'ERR_INVALID_PACKAGE_CONFIG',
    message: /node_modules\/bad\/package\.json/,
  });
});

test('a syntax error shows its line in the stack', () => {
  const p = project({ 'a.js': '\nlet a b' });
  assert.throws(() => p.require('./a'), (error) => {
    return error.stack.startsWith(`${p.file('a.js')}:2\nlet a b\n      ^\n\nSyntaxError`);
  });
});

test('a symbolic link is followed unless --preserve-symlinks is given', () => {
  const p = project({ 'real.js': 'console.log(__filename)', 'main.js': 'require("./link")' });
  fs.symlinkSync('real.js', p.file('link.js'));
  assert.equal(p.run(['main.js']).stdout, `${p.file('real.js')}\n`);
  assert.equal(p.run(['--preserve-symlinks', 'main.js']).stdout, `${p.file('link.js')}\n`);
  assert.equal(p.run(['--preserve-symlinks-main', 'link.js']).stdout, `${p.file('link.js')}\n`);
});

test('NODE_PATH adds folders to search', () => {
  const p = project({ 'extra/dep.js': 'console.log("found")' });
  assert.equal(p.run(['-e', 'require("dep")'], { env: { NODE_PATH: 'extra' } }).stdout, 'found\n');
});

test('a transpiler can add an extension and rewrite source', (t) => {
  const p = project({ 'a.up.js': 'MODULE.EXPORTS = 7' });
  t.after(() => delete Module._extensions['.up.js']);
  Module._extensions['.up.js'] = (module, filename) => {
    const compile = module._compile;
    module._compile = (source) => compile.call(module, source.toLowerCase(), filename);
    Module._extensions['.js'](module, filename);
  };
  assert.equal(p.require('./a'), 7);
});

test('replacements of _resolveFilename, wrap and fs.readFileSync take effect', (t) => {
  const p = project({ 'real.js': 'module.exports = [injected, "disk"]' });
  const { _resolveFilename, wrap } = Module;
  const { readFileSync } = fs;
  t.after(() => {
    Object.assign(Module, { _resolveFilename, wrap });
    fs.readFileSync = readFileSync;
  });
  Module._resolveFilename = (id, ...rest) =>
    _resolveFilename(id.replace('@alias', './real'), ...rest);
  Module.wrap = (source) => wrap(`const injected = 1; ${source}`);
  fs.readFileSync = (...args) => readFileSync(...args).replace('disk', 'patched');
  assert.deepEqual(p.require('@alias'), [1, 'patched']);
});

test('only public built-in modules can be reached', async () => {
  for (const id of ['node:internal/errors', 'node:../internal/errors.js', 'node:vendor:acorn']) {
    assert.throws(() => require(id), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
    await assert.rejects(import(id), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
    assert.equal(process.getBuiltinModule(id), undefined);
  }
  for (const id of ['internal/errors', 'vendor:acorn', 'test']) {
    assert.throws(() => project().require(id), { code: 'MODULE_NOT_FOUND' });
  }
});
