import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { Script, WrongResult } from '../../tools/lib/bench/measure.mjs';
import { measureInTurn } from '../../tools/lib/bench/rounds.mjs';
import { scaling } from '../../tools/lib/bench/scaling.mjs';
import { speed } from '../../tools/lib/bench/speed.mjs';
import { geometricMean, median } from '../../tools/lib/bench/statistics.mjs';
import { makeFolder, runTool } from './fixtures/tool.mjs';

const RUNTIMES = [{ name: 'gyre', title: 'gyre' }, { name: 'node', title: 'Node' }];

function row(name, unit, gyre, node) {
  const results = { gyre: { median: gyre, peakKiB: 1024 }, node: { median: node, peakKiB: 2048 } };
  return { name, unit, target: 1.2, results };
}

test('medians and geometric means', () => {
  assert.equal(median([100, 2, 30]), 30);
  assert.equal(median([10, 1, 2, 3]), 2.5);
  assert.equal(geometricMean([1, 4, 16]).toFixed(6), '4.000000');
});

test('runtimes take turns, and one that fails drops out', async (t) => {
  t.mock.method(console, 'error', () => {});
  const order = [];
  const subject = {
    peakMemory: () => 1,
    sample({ name }) {
      if (name === 'broken') throw new WrongResult('wrong checksum');
      return order.push(name);
    },
  };
  const runtimes = [...RUNTIMES, { name: 'broken' }];
  const results = await measureInTurn('work', subject, runtimes, { runs: 3 });
  assert.deepEqual(order, ['node', 'gyre', 'gyre', 'node', 'gyre', 'node']);
  assert.deepEqual(results.gyre, { samples: [2, 3, 5], median: 3, peakKiB: 1 });
  assert.deepEqual(results.broken, { error: 'wrong checksum' });
});

test('runs that differ more than twofold get a warning, but for rare outliers', async (t) => {
  async function warnings(samples) {
    const { mock } = t.mock.method(console, 'error', () => {});
    const subject = { peakMemory: () => 1, sample: () => samples.pop() };
    await measureInTurn('work', subject, RUNTIMES.slice(0, 1), { runs: samples.length });
    return mock.calls.slice(1).map((call) => call.arguments[0]);
  }
  assert.deepEqual(await warnings([10, 35, 12]), [
    'work is noisy: the runs of one runtime differ 3.5-fold',
  ]);
  assert.deepEqual(await warnings([10, 20, 12]), []);
  assert.deepEqual(await warnings([...Array(9).fill(10), 90]), []);
});

test('a script gets an empty environment, and must print its checksum', async (t) => {
  const folder = makeFolder(t, { 'a.cjs': 'console.log(Object.keys(process.env).length)' });
  const sample = (expected) => new Script([path.join(folder, 'a.cjs')], folder, expected)
    .sample({ command: [process.execPath], env: {} }, { timeout: 60_000 });
  assert.ok(await sample('0\nexit 0\n') > 0);
  await assert.rejects(sample('1\nexit 0\n'), WrongResult);
});

test('less time and a higher rate both count as faster', () => {
  const rows = [row('startup', 'ms', 100, 300), row('http-hello', 'req/s', 100, 200)];
  assert.match(speed.format(rows, RUNTIMES), /100 ms \(3\.00x\)[^]*100 req\/s \(0\.50x\)/);
  assert.deepEqual(speed.missedTargets(rows), ["http-hello: 0.50x Node's speed, not 1.2x"]);
});

test('the loop mean needs all eight workloads', () => {
  const rows = speed.workloads.filter(({ group }) => group === 'loop')
    .map(({ name }, i) => row(name, 'ms', 100, i % 2 ? 200 : 800));
  assert.equal(rows.length, 8);
  assert.match(speed.format(rows, RUNTIMES), /loop geometric mean \| +4\.00x/);
  assert.doesNotMatch(speed.format(rows.slice(1), RUNTIMES), /geometric/);
});

test('growth past twelve times misses the target', () => {
  const rows = [{ name: 'timers', results: { gyre: { timeGrowth: 12.5, memoryGrowth: 10 } } }];
  assert.deepEqual(scaling.missedTargets(rows), ['timers: time grows 12.5x, over 12x']);
});

for (const [args, message] of [
  [['--runtimes', 'gyre,qjs'], /no runtime 'qjs'/],
  [['--filter', 'absent'], /no workload matches/],
  [['--runs', '0'], /--runs needs a whole number/],
  [['--check', '--runtimes', 'gyre'], /--check needs gyre and node/],
]) {
  test(`bench ${args.join(' ')} is refused with its cause`, () => {
    const run = runTool('bench', args);
    assert.deepEqual([run.status, message.test(run.stderr)], [2, true], run.stderr);
  });
}
