import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { formatDiff } from '../../tools/lib/compare.mjs';
import { compat, makeFolder, readJson, runTool } from './fixtures/tool.mjs';

const CASES = {
  'good-lines.cjs': 'console.log("a"); process.exitCode = 3;',
  'good-lines.out': 'a\nexit 3\n',
  'bad-order.mjs': 'console.log("b\\na"); console.error("a clue");',
  'bad-order.out': 'a\nb\nexit 0\n',
  'bad-status.cjs': 'process.exitCode = 1;',
  'bad-status.out': 'exit 0\n',
};

const ordering = (folder, ...args) => compat('ordering', ['--suite', '.', ...args], folder);

test('a wrong order or exit code fails, with a diff and stderr', (t) => {
  const run = ordering(makeFolder(t, CASES));
  assert.equal(run.status, 1);
  assert.equal(run.lastLine, '1 passed, 2 failed');
  assert.match(run.stdout, /FAIL bad-order[^]*a clue/);
  assert.match(run.stdout, /- exit 0\n +\+ exit 1/);
});

test('a filter or an area selects cases', (t) => {
  const folder = makeFolder(t, CASES);
  const filtered = ordering(folder, '--filter', 'lines');
  assert.deepEqual([filtered.status, filtered.stdout], [0, '1 passed, 0 failed\n']);
  assert.equal(ordering(folder, '--area', 'bad').lastLine, '0 passed, 2 failed');
});

test('flags after -- reach the runtime', (t) => {
  const folder = makeFolder(t, { 'a.cjs': 'gc()', 'a.out': 'exit 0\n' });
  assert.equal(ordering(folder, '--', '--expose-gc').lastLine, '1 passed, 0 failed');
});

test('an expected output may have a BOM and CRLF', (t) => {
  const folder = makeFolder(t, { 'a.cjs': 'console.log("é")', 'a.out': '\ufeffé\r\nexit 0\r\n' });
  assert.equal(ordering(folder).lastLine, '1 passed, 0 failed');
});

test('a case that hangs times out, and one that crashes names its signal', (t) => {
  const folder = makeFolder(t, {
    'hang.cjs': 'setInterval(() => {}, 1000)',
    'hang.out': 'exit 0\n',
    'crash.cjs': 'process.kill(process.pid, "SIGKILL")',
    'crash.out': 'exit 0\n',
  });
  assert.match(ordering(folder, '--area', 'hang', '--timeout', '0.2').stdout, /hang \(timed out\)/);
  assert.match(ordering(folder, '--area', 'crash').stdout, /crash \(killed by SIGKILL\)/);
});

test('a search that is cut short has timed out, and is no false alarm', (t) => {
  const folder = makeFolder(t, { slow: '#!/bin/sh\nexec sleep 60\n' });
  const args = ['--runtime', './slow', '--filter', 'lost-update', '--timeout', '0.2'];
  const { stdout } = runTool('compat', ['races', ...args], folder);
  assert.match(stdout, /lost-update \(timed out\)/);
  assert.match(stdout, /lost-update\.fixed \(timed out\)/);
});

test('a process that a case leaves behind is ended', (t) => {
  const folder = makeFolder(t, {
    'leak.cjs': `
      const child = require('child_process').spawn('sleep', ['60'], { stdio: 'inherit' });
      require('fs').writeFileSync('pid', String(child.pid));
      child.unref();`,
    'leak.out': 'exit 0\n',
  });
  assert.equal(ordering(folder).lastLine, '1 passed, 0 failed');
  // Until it is reaped, an ended process has an empty command line.
  const file = `/proc/${readJson(folder, 'pid')}/cmdline`;
  assert.throws(() => assert.notEqual(fs.readFileSync(file, 'utf8'), ''));
});

test('the JSON and Markdown reports count by area', (t) => {
  const folder = makeFolder(t, CASES);
  ordering(folder, '--json', 'report.json', '--markdown', 'report.md');
  const report = readJson(folder, 'report.json');
  assert.deepEqual(report.areas, [
    { area: 'bad', passed: 0, failed: 2 },
    { area: 'good', passed: 1, failed: 0 },
  ]);
  assert.deepEqual(report.results.map(({ status }) => status), ['fail', 'fail', 'pass']);
  const table = fs.readFileSync(path.join(folder, 'report.md'), 'utf8');
  assert.match(table, /^\| Total +\| +1 \| +3 \| +33\.3% \|$/m);
});

test('expectations excuse known failures only', (t) => {
  const folder = makeFolder(t, {
    ...CASES,
    'all.txt': '# Waiting\r\nbad-order\tneeds work\r\nbad-status\r\n',
    'some.txt': 'bad-order\n',
  });
  assert.equal(ordering(folder, '--expectations', 'all.txt').status, 0);
  const run = ordering(folder, '--expectations', 'some.txt');
  assert.equal(run.status, 1);
  assert.match(run.stdout, /FAIL bad-status/);
  assert.doesNotMatch(run.stdout, /FAIL bad-order/);
});

test('an unexpected pass fails the run', (t) => {
  const folder = makeFolder(t, { ...CASES, 'known.txt': 'good-lines\n' });
  const run = ordering(folder, '--area', 'good', '--expectations', 'known.txt');
  assert.equal(run.status, 1);
  assert.match(run.stdout, /UNEXPECTED PASS good-lines/);
});

test('updating expectations keeps comments, reasons and cases that did not run', (t) => {
  const known = '# Note\ngood-lines\nbad-order\twhy\nother\n';
  const folder = makeFolder(t, { ...CASES, 'known.txt': known });
  assert.equal(ordering(folder, '--expectations', 'known.txt', '--update-expectations').status, 0);
  assert.equal(
    fs.readFileSync(path.join(folder, 'known.txt'), 'utf8'),
    '# Note\nbad-order\twhy\nother\nbad-status\toutput differs\n',
  );
});

test('a diff finds a change deep in long output', () => {
  const lines = Array.from({ length: 50_000 }, (_, i) => String(i));
  const diff = formatDiff(lines.join('\n'), lines.with(40_000, 'x').join('\n'));
  assert.deepEqual(
    diff.split('\n').slice(1),
    ['  39998', '  39999', '- 40000', '+ x', '  40001', '  40002', '  ...'],
  );
});

for (const [args, message] of [
  [['--filter', 'absent'], /no case matches/],
  [['--area', 'absent'], /no area 'absent'; there are bad, good/],
  [['--jobs', '0'], /--jobs needs a whole number/],
  [['--timeout', 'soon'], /--timeout needs seconds/],
  [['--runtime', './absent'], /cannot find the program \.\/absent/],
  [['--json', 'absent/report.json'], /there is no folder absent/],
  [['--expectations', 'absent.txt'], /ENOENT.*absent\.txt/],
  [['--seed', '1'], /--seed does not apply to ordering/],
  [['--bogus'], /--bogus/],
]) {
  test(`${args.join(' ')} is refused with its cause`, (t) => {
    const run = ordering(makeFolder(t, CASES), ...args);
    assert.equal(run.status, 2);
    assert.match(run.stderr, message);
  });
}

test('an unknown suite is refused with the known ones', () => {
  assert.match(runTool('compat', ['bogus']).stderr,
    /ordering, generated, workloads, apps, projects, races/);
});
