'use strict';

const assert = require('node:assert/strict');
const { findPackageJSON } = require('node:module');
const { test } = require('node:test');
const { project } = require('../project.js');

/** A project with one package, `pkg`, each of whose files exports its own name. */
function withPackage(fields, names) {
  return project({
    'load.mjs': 'export default async (id) => (await import(id)).default',
    'node_modules/pkg/package.json': { name: 'pkg', ...fields },
    ...Object.fromEntries(names.map((name) => {
      return [`node_modules/pkg/${name}`, `module.exports = ${JSON.stringify(name)}`];
    })),
  });
}

test('conditions are tried in the order that the package lists them', async () => {
  const exports = { custom: './c.js', node: { import: './i.js', require: './r.js' } };
  const p = withPackage({ exports }, ['c.js', 'i.js', 'r.js']);
  assert.equal(p.require('pkg'), 'r.js');
  assert.equal(await p.require('./load.mjs').default('pkg'), 'i.js');
  assert.equal(p.run(['-C', 'custom', '-p', 'require("pkg")']).stdout, 'c.js\n');
});

test('the most specific pattern wins, and null hides a path', () => {
  const exports =
    { './*': './all/*.js', './x/*': './x/*.js', './x/*.js': './*.js', './x/no*': null };
  const p = withPackage({ exports }, ['all/a/b.js', 'x/a.js', 'a.js', 'x/not.js']);
  assert.deepEqual(['pkg/a/b', 'pkg/x/a', 'pkg/x/a.js'].map(p.require), [
    'all/a/b.js', 'x/a.js', 'a.js',
  ]);
  assert.throws(() => p.require('pkg/x/not'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
});

test('a list of targets skips the invalid ones', () => {
  assert.equal(withPackage({ exports: ['std:x', './a.js'] }, ['a.js']).require('pkg'), 'a.js');
});

test('neither a target nor a request can leave the package', async () => {
  const exports = { './up': '../x.js', './in': './%2E./x.js', './*': './*' };
  const p = withPackage({ exports }, []);
  const load = p.require('./load.mjs').default;
  for (const [id, code] of [
    ['pkg/up', 'ERR_INVALID_PACKAGE_TARGET'],
    ['pkg/in', 'ERR_INVALID_PACKAGE_TARGET'],
    ['pkg/a/../../x.js', 'ERR_INVALID_MODULE_SPECIFIER'],
    ['pkg/a%2fb.js', 'ERR_INVALID_MODULE_SPECIFIER'],
  ]) {
    assert.throws(() => p.require(id), { code });
    await assert.rejects(load(id), { code });
  }
});

test('a package reaches its #imports and its own name', async () => {
  const p = project({
    'package.json':
      { name: 'me', exports: './a.js', imports: { '#a': './a.js', '#d/*': 'dep/*.js' } },
    'a.js': 'module.exports = "a"',
    'node_modules/dep/x.js': 'module.exports = "x"',
    'm.mjs': 'import a from "#a"; import x from "#d/x"; import me from "me"; export { a, x, me }',
  });
  assert.deepEqual(['#a', '#d/x', 'me'].map(p.require), ['a', 'x', 'a']);
  assert.deepEqual({ ...await p.import('m.mjs') }, { a: 'a', x: 'x', me: 'a' });
  assert.throws(() => p.require('#b'), { code: 'ERR_PACKAGE_IMPORT_NOT_DEFINED' });
});

test('"type" decides the format of .js files, and syntax decides without it', () => {
  const p = project({
    'm/package.json': { type: 'module' },
    'm/a.js': 'console.log(typeof require)',
    'c/package.json': { type: 'commonjs' },
    'c/a.js': 'export {}',
    'await.js': 'console.log(await 1)',
    'shadow.js': 'const module = 2; console.log(module)',
  });
  assert.equal(p.run(['m/a.js']).stdout, 'undefined\n');
  assert.match(p.run(['c/a.js']).stderr, /Unexpected token 'export'/);
  assert.equal(p.run(['await.js']).stdout, '1\n');
  assert.equal(p.run(['shadow.js']).stdout, '2\n');
});

test('findPackageJSON finds a package by name, or the one around a file', () => {
  const p = withPackage({ exports: {} }, ['lib/a.js']);
  const expected = p.file('node_modules/pkg/package.json');
  assert.equal(findPackageJSON('pkg', p.file('load.mjs')), expected);
  assert.equal(findPackageJSON('./node_modules/pkg/lib/a.js', p.url('load.mjs')), expected);
});
