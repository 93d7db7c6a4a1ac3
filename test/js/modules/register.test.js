'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../project.js');

const FILES = {
  'virtual.mjs': `
    let value = 'unset';
    export async function initialize(data) {
      await import('node:os');
      value = data ?? value;
    }
    export async function resolve(specifier, context, next) {
      await new Promise(setImmediate);
      return specifier === 'virtual' ? { url: 'virtual:a', shortCircuit: true } : next(specifier);
    }
    export function load(url, context, next) {
      if (url !== 'virtual:a') return next(url, context);
      return { format: 'module', source: \`export default '\${value}'\`, shortCircuit: true };
    }`,
  'shout.mjs': `
    export async function load(url, context, next) {
      const loaded = await next(url);
      if (url !== 'virtual:a') return loaded;
      return { ...loaded, source: String(loaded.source).replace(/'$/, "!'") };
    }`,
  'lazy.mjs': 'export const resolve = (url) => ({ url })',
  'cycle.mjs': 'import "./main.mjs"; export { default } from "virtual"',
  'main.mjs': `
    import { promises } from 'fs';
    import value from './cycle.mjs';
    console.log(value, import.meta.main, typeof promises)`,
};

test('registered hooks get their data, chain newest first, and serve the entry', () => {
  const p = project({
    ...FILES,
    'setup.mjs': `
      import { register } from 'node:module';
      register('./virtual.mjs', { parentURL: import.meta.url, data: 'given' });
      register('./shout.mjs', import.meta.url);`,
  });
  assert.equal(p.run(['--import', './setup.mjs', 'main.mjs']).stdout, 'given! true object\n');
});

test('--loader registers hooks for a file and for inline code', () => {
  const p = project(FILES);
  const flags = ['--loader', './virtual.mjs'];
  assert.equal(p.run([...flags, 'main.mjs']).stdout, 'unset true object\n');
  const code = 'import a from "virtual"; console.log(a)';
  assert.equal(p.run([...flags, '-e', code]).stdout, 'unset\n');
});

test('a hook that silently ends the chain is an error', () => {
  const { status, stderr } = project(FILES).run(['--loader', './lazy.mjs', 'main.mjs']);
  assert.equal(status, 1);
  assert.match(stderr, /ERR_LOADER_CHAIN_INCOMPLETE/);
});

const REGISTER = "require('module').register('./hooks.mjs', `file://${__dirname}/`);";

test('they run on a thread of their own, and serve what cannot wait', () => {
  const { stdout } = project({
    ...FILES,
    'hooks.mjs': `export * from './virtual.mjs';
      import { isMainThread } from 'worker_threads';
      if (isMainThread) throw new Error('on the main thread');`,
    'both.mjs': 'import a from "virtual"; console.log(a, import.meta.resolve("virtual"))',
    'main.cjs': `${REGISTER} require('./both.mjs')`,
  }).run(['main.cjs']);
  assert.equal(stdout, 'unset virtual:a\n');
});

test('CommonJS whose source a hook gave has its require() served too', () => {
  const { stdout } = project({
    'hooks.mjs': `export const load = (url, context, next) => (url.endsWith('.fake')
      ? { format: 'commonjs', shortCircuit: true, source: url.endsWith('a.fake')
        ? 'console.log(require("./b.fake"), require("./c.json"), require("path").sep)'
        : 'module.exports = "from a hook"' }
      : next(url))`,
    'a.fake': '', 'b.fake': '', 'c.json': '[1]',
    'main.cjs': `${REGISTER} import('./a.fake')`,
  }).run(['main.cjs']);
  assert.equal(stdout, 'from a hook [ 1 ] /\n');
});

test("a hook's error, exit or endless wait is the program's", () => {
  const outcomeOf = (body) => {
    const { stdout, status } = project({
      'hooks.mjs': `export function resolve() { console.log('asked'); ${body} }`,
      'main.mjs': `import { register } from 'module';
        register('./hooks.mjs', import.meta.url);
        await import('a').catch((error) => console.log(error.name, error.code));`,
    }).run(['main.mjs']);
    return [stdout.trim().split('\n').sort(), status];
  };
  assert.deepEqual(outcomeOf("throw Object.assign(new RangeError(), { code: 'MINE' })"),
    [['RangeError MINE', 'asked'], 0]);
  assert.deepEqual(outcomeOf('process.exit(42)'), [['asked'], 42]);
  assert.deepEqual(outcomeOf('return new Promise(() => {})'), [['asked'], 13]);
});

test('require() and import() are published on their tracing channels', async () => {
  const { tracingChannel } = require('node:diagnostics_channel');
  const seen = [];
  const onRequire = { end: ({ id, result }) => seen.push([id, result.sep]) };
  const onImport = { asyncEnd: ({ url, result }) => seen.push([url, result.sep]) };
  tracingChannel('module.require').subscribe(onRequire);
  tracingChannel('module.import').subscribe(onImport);
  require('node:path');
  await import('node:path/win32');
  tracingChannel('module.require').unsubscribe(onRequire);
  tracingChannel('module.import').unsubscribe(onImport);
  assert.deepEqual(seen, [['node:path', '/'], ['node:path/win32', '\\']]);
});
