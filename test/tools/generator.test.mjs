import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { generateProgram } from '../../tools/lib/generator/program.mjs';
import { compat, makeFolder } from './fixtures/tool.mjs';

test('a seed always gives the same program, and another seed another', () => {
  const body = (seed) => generateProgram(seed).source.replace(/.*\n/, '');
  assert.equal(body(7), body(7));
  assert.notEqual(body(7), body(9));
});

test('the programs use every kind of scheduling', () => {
  const programs = Array.from({ length: 50 }, (_, seed) => generateProgram(seed));
  assert.deepEqual(new Set(programs.map(({ extension }) => extension)), new Set(['.cjs', '.mjs']));
  const text = programs.map(({ source }) => source).join('');
  for (const part of [
    'process.nextTick((', 'queueMicrotask((', 'for await', '\nawait ', 'setInterval(', '.refresh()',
    'unref(handles.', '?.ref()', 'clearTimeout(handles.', 'clearImmediate(handles.',
    'throw failure', 'Promise.reject(failure', 'process.exit(', 'stages.push(', 'const last =',
  ]) {
    assert.ok(text.includes(part), part);
  }
});

test('stalling the main thread changes no output', () => {
  const stall = path.join(import.meta.dirname, 'fixtures/stall.cjs');
  const run = compat('generated', ['--count', '12', '--', '--require', stall]);
  assert.equal(run.stdout, '12 passed, 0 failed\n');
});

for (const [fault, patch] of Object.entries({
  'runs ticks as microtasks': 'process.nextTick = (f, ...args) => queueMicrotask(() => f(...args))',
  'runs immediates as timers': 'setImmediate = (f, ...args) => setTimeout(f, 0, ...args)',
})) {
  test(`a runtime that ${fault} is caught`, (t) => {
    const folder = makeFolder(t, { 'fault.cjs': patch });
    const run = compat('generated', ['--count', '4', '--', '--require', './fault.cjs'], folder);
    assert.equal(run.status, 1);
    assert.match(run.stdout, /FAIL seed-\d \(output differs\)/);
  });
}

test('a saved program is the printed one, and runs as an ordering case', (t) => {
  const folder = makeFolder(t);
  compat('generated', ['--seed', '5', '--count', '1', '--save', folder]);
  assert.equal(
    fs.readFileSync(path.join(folder, 'seed-5.cjs'), 'utf8'),
    compat('generated', ['--seed', '5', '--print']).stdout,
  );
  assert.equal(compat('ordering', ['--suite', folder]).stdout, '1 passed, 0 failed\n');
});
