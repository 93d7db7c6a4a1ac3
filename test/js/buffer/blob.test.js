'use strict';

const assert = require('node:assert/strict');
const { resolveObjectURL } = require('node:buffer');
const { test } = require('node:test');

test('a Blob copies its sources and slices across them', async () => {
  const bytes = Buffer.from('cd');
  const blob = new Blob(['ab', bytes, new Blob(['ef'])], { type: 'Text/Plain' });
  bytes.fill(0);
  assert.deepEqual([blob.size, blob.type], [6, 'text/plain']);
  assert.equal(await blob.slice(1, -1).text(), 'bcde');
});

test('a Blob can be streamed more than once', async () => {
  const blob = new Blob(['a', 'b']);
  for (let i = 0; i < 2; i++) {
    assert.equal(`${Buffer.concat(await Array.fromAsync(blob.stream()))}`, 'ab');
  }
});

test('a cloned File keeps its name, date and bytes', async () => {
  const file = structuredClone(new File(['a'], 'a.txt', { lastModified: 5 }));
  assert.deepEqual([file.name, file.lastModified, await file.text()], ['a.txt', 5, 'a']);
});

test('an object URL names its Blob until it is revoked', async () => {
  const url = URL.createObjectURL(new Blob(['a']));
  assert.equal(await resolveObjectURL(url).text(), 'a');
  URL.revokeObjectURL(url);
  assert.equal(resolveObjectURL(url), undefined);
});
