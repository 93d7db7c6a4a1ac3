'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { SourceMap, registerHooks } = require('node:module');
const { test } = require('node:test');
const { project } = require('../project.js');

function hook(t, hooks) {
  const registration = registerHooks(hooks);
  t.after(() => registration.deregister());
}

test('hooks can supply a module that is no file, to both loaders', async (t) => {
  hook(t, {
    resolve: (id, context, next) => {
      return id.startsWith('virtual:') ? { url: id, shortCircuit: true } : next(id, context);
    },
    load: (url, context, next) => {
      if (!url.startsWith('virtual:')) return next(url, context);
      const format = url.slice('virtual:'.length);
      const source = format === 'module' ? 'export const n = 1' : 'exports.n = 2';
      return { format, source, shortCircuit: true };
    },
  });
  assert.equal(require('virtual:module').n, 1);
  assert.equal((await import('virtual:module')).n, 1);
  assert.equal((await import('virtual:commonjs')).n, 2);
  assert.equal(require('virtual:commonjs').n, 2);
});

test('the newest hook runs first, so it changes the source last', async (t) => {
  const p = project({ 'a.js': 'module.exports = "$"', 'b.mjs': 'export default "$"' });
  for (const mark of ['old', 'new']) {
    hook(t, {
      load(url, context, next) {
        const result = next(url, context);
        return { ...result, source: String(result.source).replace('$', `${mark} $`) };
      },
    });
  }
  assert.equal(p.require('./a'), 'old new $');
  assert.equal((await p.import('b.mjs')).default, 'old new $');
});

test('a hook must pass on or say that it does not', (t) => {
  hook(t, { resolve: () => ({ url: 'node:fs' }) });
  assert.throws(() => require('anything'), { code: 'ERR_INVALID_RETURN_PROPERTY_VALUE' });
});

test('the compile cache is filled, reused, and ignored when stale or damaged', () => {
  const p = project({
    'main.js': 'require("module").enableCompileCache("cache"); require("./a"); import("./b.mjs")',
    'a.js': 'console.log(1)',
    'b.mjs': 'console.log(2)',
  });
  const entries = () => fs.readdirSync(p.file('cache'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => `${entry.parentPath}/${entry.name}`);
  const inodes = () => entries().map((file) => fs.statSync(file).ino);

  assert.equal(p.run(['main.js']).stdout, '1\n2\n');
  const written = inodes();
  assert.equal(written.length, 2);
  assert.equal(p.run(['main.js']).stdout, '1\n2\n');
  assert.deepEqual(inodes(), written);

  fs.writeFileSync(p.file('a.js'), 'console.log(3)');
  assert.equal(p.run(['main.js']).stdout, '3\n2\n');
  for (const file of entries()) fs.writeFileSync(file, fs.readFileSync(file).fill(255, 60, 200));
  assert.equal(p.run(['main.js']).stdout, '3\n2\n');
});

const MAP = { version: 3, sources: ['a.ts'], names: ['f'], mappings: 'AASIA,IACA' };

test('SourceMap finds the mapping at or before a position', () => {
  const map = new SourceMap(MAP);
  assert.equal(map.findEntry(0, 3).originalLine, 9);
  assert.equal(map.findEntry(5, 0).originalLine, 10);
  assert.deepEqual(map.findOrigin(1, 2), {
    name: 'f',
    fileName: 'a.ts',
    lineNumber: 10,
    columnNumber: 6,
  });
});

test('--enable-source-maps maps stack traces, from a file or an inline map', () => {
  const code = 'console.log(new Error().stack)\n//# sourceMappingURL=';
  const p = project({
    'a.js.map': MAP,
    'a.js': `${code}a.js.map`,
    'b.mjs': `${code}data:application/json;base64,${btoa(JSON.stringify(MAP))}`,
  });
  for (const entry of ['a.js', 'b.mjs']) {
    assert.ok(p.run(['--enable-source-maps', entry]).stdout.includes(`${p.file('a.ts')}:11:5`));
  }
  assert.doesNotMatch(p.run(['a.js']).stdout, /a\.ts/);
});
