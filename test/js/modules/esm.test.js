'use strict';

const assert = require('node:assert/strict');
const { syncBuiltinESMExports } = require('node:module');
const os = require('node:os');
const { test } = require('node:test');
const { project } = require('../project.js');

const JSON_TYPE = { with: { type: 'json' } };

test('bindings are live, across a cycle too', async () => {
  const p = project({
    'a.mjs':
      'import { bump } from "./b.mjs"; export let n = 0; export const add = () => n++; bump()',
    'b.mjs': 'import { add } from "./a.mjs"; export function bump() { add(); }',
  });
  assert.equal((await p.import('a.mjs')).n, 1);
});

test('import.meta describes the file, whatever its name', async () => {
  const name = 'a b/\u00e9#?%41.mjs';
  const p = project({ [name]: '\ufeffexport default import.meta\r\n' });
  const { resolve, ...meta } = (await p.import(name)).default;
  assert.deepEqual(meta, {
    dirname: p.file('a b'),
    filename: p.file(name),
    main: false,
    url: p.url(name),
  });
  assert.deepEqual(['../gone.js', '..', 'fs'].map((id) => resolve(id)), [
    p.url('gone.js'), p.url('/'), 'node:fs',
  ]);
});

test('a query makes another instance of a module', async () => {
  const p = project({ 'a.mjs': 'export default {}' });
  assert.equal(await p.import('a.mjs'), await import(p.file('a.mjs')));
  assert.notEqual(await p.import('a.mjs'), await import(`${p.url('a.mjs')}?2`));
});

test('a module that threw throws the same error to each importer', async () => {
  const p = project({ 'a.mjs': 'throw new Error()' });
  const first = await p.import('a.mjs').catch((error) => error);
  await assert.rejects(p.import('a.mjs'), (error) => error === first);
  assert.throws(() => p.require('./a.mjs'), (error) => error === first);
});

test('each kind of bad import has its own code', async () => {
  const p = project({ 'dir/index.js': '', 'a.txt': '', 'a.json': '1', 'a.mjs': '' });
  await assert.rejects(p.import('gone.mjs'), { code: 'ERR_MODULE_NOT_FOUND' });
  await assert.rejects(p.import('dir'), { code: 'ERR_UNSUPPORTED_DIR_IMPORT' });
  await assert.rejects(p.import('a.txt'), { code: 'ERR_UNKNOWN_FILE_EXTENSION' });
  await assert.rejects(p.import('a.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  await assert.rejects(p.import('a.mjs', JSON_TYPE), {
    code: 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE',
  });
  await assert.rejects(import('other:a'), { code: 'ERR_UNSUPPORTED_ESM_URL_SCHEME' });
});

test('imported JSON is the value that require() gives', async () => {
  const p = project({ 'a.json': { a: 1 } });
  assert.equal((await p.import('a.json', JSON_TYPE)).default, p.require('./a.json'));
});

test('data: URLs hold JavaScript or JSON', async () => {
  assert.equal((await import('data:text/javascript,export default "%C3%A9"')).default, '\u00e9');
  assert.equal((await import(`data:application/json;base64,${btoa('7')}`, JSON_TYPE)).default, 7);
});

test('WebAssembly imports from and exports to other modules', async () => {
  // (import "./n.mjs" "n" (func (result i32))) (export "f" (func 0))
  const bytes = Buffer.from(
    '0061736d01000000' + '0105016000017f' + '020d01072e2f6e2e6d6a73016e0000' + '07050101660000',
    'hex',
  );
  const p = project({ 'a.wasm': bytes, 'n.mjs': 'export const n = () => 5' });
  assert.equal((await p.import('a.wasm')).f(), 5);
});

test('CommonJS gives the names that it visibly exports, and runs once', async () => {
  const p = project({
    'inner.cjs': 'exports.a = 1; exports["b c"] = {}',
    'outer.cjs': 'module.exports = require("./inner.cjs")',
    'first.mjs': 'import whole from "./outer.cjs"; export { whole }',
    'm.mjs': 'export * from "./first.mjs"; export { a, "b c" as b } from "./outer.cjs"',
  });
  const { a, b, whole } = await p.import('m.mjs');
  assert.equal(a, 1);
  assert.equal(b, whole['b c']);
  assert.equal(whole, p.require('./inner.cjs'));
});

test('a name that CommonJS does not visibly export is explained', () => {
  const p = project({ 'a.cjs': '', 'm.mjs': 'import { x as y } from "./a.cjs"' });
  assert.match(p.run(['m.mjs']).stderr, /Named export 'x' not found[^]*const \{ x: y \} = pkg;/);
});

for (const statement of [
  'import { promises as x } from "node:fs"',
  'import fs from "node:fs"; import * as all from "node:fs"; const x = all.promises',
  'import{promises as x}from"fs"',
  'import fs, * as/**/all from/**/"fs"; const x = all.promises',
  'import { \\u0070romises as x } from "fs"',
  'import fs from "fs"; const { promises: x } = await import("fs")',
]) {
  test(`a lazy export of a built-in is there for: ${statement}`, () => {
    const p = project({ 'm.mjs': `${statement}; console.log(typeof x.open)` });
    assert.equal(p.run(['m.mjs']).stdout, 'function\n');
  });
}

test('syncBuiltinESMExports updates named imports', async (t) => {
  const namespace = await import('node:os');
  t.mock.method(os, 'hostname');
  assert.notEqual(namespace.hostname, os.hostname);
  syncBuiltinESMExports();
  assert.equal(namespace.hostname, os.hostname);
});

test('require() of an ES module marks a default export, or gives "module.exports"', () => {
  const p = project({
    'a.mjs': 'export default 1; export let n = 0; export const add = () => n++',
    'b.mjs': 'const value = 2; export { value as "module.exports" }',
  });
  const a = p.require('./a.mjs');
  a.add();
  assert.deepEqual([a.__esModule, a.default, a.n, p.require('./b.mjs')], [true, 1, 1, 2]);
});

test('require() refuses top-level await, which import() then runs', async () => {
  const p = project({ 'a.mjs': 'export * from "./b.mjs"', 'b.mjs': 'export const b = await 1' });
  assert.throws(() => p.require('./a.mjs'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.equal((await p.import('a.mjs')).b, 1);
});

test('a cycle through require() is an error, from either side', async () => {
  const files = { 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./a.mjs")' };
  await assert.rejects(project(files).import('a.mjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
  assert.throws(() => project(files).require('./b.cjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('a file is imported as text under its flag', () => {
  const p = project({
    'a.txt': '\ufeffé',
    'a.mjs': 'import text from "./a.txt" with { type: "text" }; console.log([text])',
  });
  assert.equal(p.run(['--experimental-import-text', 'a.mjs']).stdout, "[ 'é' ]\n");
  assert.equal(p.run(['a.mjs']).status, 1);
});

test('a source phase import gives a WebAssembly module uninstantiated', async () => {
  const p = project({
    'a.wasm': Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0),
    'a.mjs': 'import source a from "./a.wasm"; export { a }',
  });
  assert.ok((await p.import('a.mjs')).a instanceof WebAssembly.Module);
});

test('a lazy export of a built-in is there however the import is written', async () => {
  const p = project({
    'a.mjs': 'import {\n  // import { a\n  ReadStream as b,\n} from "fs"; export { b }',
    'b.mjs': 'import fs,{WriteStream as b}from"node:fs";export{b}',
    'c.mjs': 'export { Dir as b } from "fs"',
  });
  const names = await Promise.all(['a', 'b', 'c'].map(async (name) => {
    return (await p.import(`${name}.mjs`)).b.name;
  }));
  assert.deepEqual(names, ['ReadStream', 'WriteStream', 'Dir']);
});
