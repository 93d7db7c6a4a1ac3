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
