'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runTap } = require('./runs.js');

const FILES = {
  'a.js': `
    for (const name of 'abcde') test(name, () => {});
    describe('s', () => { for (const name of 'xyz') it(name, () => {}); });
    test('t', async (t) => { for (const name of 'pq') await t.test(name, () => {}); });`,
};

function orderOf(...flags) {
  const { results, stdout } = runTap(FILES, [...flags, 'a.js']);
  const [, seed] = /Randomized test order seed: (\d+)/.exec(stdout);
  return { order: results.map((line) => line.at(-1)).join(''), seed };
}

test('a seed gives the order that it gives on Node', () => {
  assert.equal(orderOf('--test', '--test-random-seed=1').order, 'eadpqtyxzsbc');
  assert.equal(orderOf('--test-random-seed=12345').order, 'pqtbdzxyscae');
});

test('the printed seed repeats a random order', () => {
  const first = orderOf('--test', '--test-randomize');
  assert.deepEqual(orderOf('--test', `--test-random-seed=${first.seed}`), first);
});

test('a bad seed is refused', () => {
  const { status, stderr } = runTap(FILES, ['--test', '--test-random-seed=-1', 'a.js']);
  assert.notEqual(status, 0);
  assert.match(stderr, /--test-random-seed/);
});
