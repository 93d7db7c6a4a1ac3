'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../project.js');

test('the extension, the package or else the syntax decides the kind of module', async () => {
  const p = project({
    'a.mts': 'export const kind: string = typeof require',
    'a.cts': 'exports.kind = typeof require as string',
    'import.ts': 'type T = string; export const kind: T = typeof require',
    'require.ts': 'import type { T } from "gone"; exports.kind = typeof require as T',
    'typed/package.json': { type: 'module' },
    'typed/a.ts': 'globalThis.kindInPackage = typeof require as string',
  });
  const kinds = { 'a.mts': 'undefined', 'a.cts': 'function', 'import.ts': 'undefined' };
  for (const [name, kind] of Object.entries({ ...kinds, 'require.ts': 'function' })) {
    assert.equal((await p.import(name)).kind, kind, name);
    assert.equal(p.require(`./${name}`).kind, kind, name);
  }
  p.require('./typed/a.ts');
  assert.equal(globalThis.kindInPackage, 'undefined');
});

test('an error keeps its line and column', () => {
  const p = project({ 'a.ts': 'interface A {\n}\nconst a: A = 1; throw new Error("é")' });
  assert.throws(() => p.require('./a.ts'), { stack: /a\.ts:3:23/ });
});

test('bad or unerasable syntax is named and shown', () => {
  const p = project({ 'bad.ts': '\nlet a: = 1', 'enum.ts': 'enum A { b }' });
  assert.throws(() => p.require('./bad.ts'),
    { code: 'ERR_INVALID_TYPESCRIPT_SYNTAX', stack: /bad\.ts:2\n+let a: = 1\n {7}\^/ });
  assert.throws(() => p.require('./enum.ts'),
    { code: 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX', message: /enum/ });
});

test('packages must ship JavaScript', () => {
  const p = project({ 'node_modules/a/index.ts': '' });
  assert.throws(() => p.require('a/index.ts'),
    { code: 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING' });
});

test('an entry or inline code may be TypeScript, unless --no-strip-types is given', () => {
  const source = 'import { sep } from "path"; const a: string = sep; console.log(a)';
  const p = project({ 'a.ts': source });
  assert.equal(p.run(['a.ts']).stdout, '/\n');
  assert.equal(p.run(['-e', source]).stdout, '/\n');
  assert.equal(p.run(['-p', 'let a: number = 2; a']).stdout, '2\n');
  assert.match(p.run(['--no-strip-types', 'a.ts']).stderr, /Unknown file extension ".ts"/);
});

test('stripTypeScriptTypes leaves spaces where the types were', () => {
  const code = 'require("module").stripTypeScriptTypes("let a: number = 1", { sourceUrl: "a.ts" })';
  assert.equal(project().run(['-p', code]).stdout, 'let a         = 1\n\n//# sourceURL=a.ts\n');
});
