import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { judge } from '../../tools/lib/soak/verdict.mjs';
import { makeFolder, runTool } from './fixtures/tool.mjs';

const STEADY = { rss: 5e7, heapUsed: 5e6, external: 1e6, descriptors: 15 };

function growing(change) {
  const samples = Array.from({ length: 60 }, (_, index) => ({ ...STEADY, ...change(index) }));
  return judge(samples).filter(({ flat }) => !flat).map(({ text }) => text.split(':')[0]);
}

test('warming up and a lone peak are flat', () => {
  assert.deepEqual(growing((index) => ({ rss: Math.min(index, 20) * 1e7 })), []);
  assert.deepEqual(growing((index) => ({ heapUsed: index === 50 ? 1e9 : 5e6 })), []);
});

test('a slow leak grows', () => {
  assert.deepEqual(growing((index) => ({ heapUsed: index * 20_000 })), ['JavaScript heap']);
  assert.deepEqual(growing((index) => ({ descriptors: 15 + (index >> 4) })), ['descriptors']);
});

test('a runtime whose samples grow fails the soak', (t) => {
  const lines = [15, 16, 17].map((descriptors) => JSON.stringify({ ...STEADY, descriptors }));
  const folder = makeFolder(t, { runtime: `#!/bin/sh\necho '${lines.join('\n')}'` });
  const run = runTool('soak', ['--runtime', path.join(folder, 'runtime')]);
  assert.equal(run.lastLine, 'descriptors: 16, then 17: GROWS');
  assert.equal(run.status, 1);
});
