'use strict';

// Searching a whole suite: time budgets, reports, annotations and the merging of shards.

const assert = require('node:assert');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

const PREAMBLE = "const { test } = require('node:test'); const fs = require('node:fs/promises');";
const flaky = (title) => `test(${JSON.stringify(title)}, async () => {
  const order = [];
  await Promise.all([1, 2].map((number) => fs.stat('.').then(() => order.push(number))));
  require('node:assert').ok(order[0] === 1, 'out of order\\n::warning::not a command');
});`;
const BROKEN = "test('broken', () => { throw new Error('always'); });";
const STEADY = "test('steady', () => fs.stat('.'));";
const ENDLESS = `test('long', () => Promise.all(Array.from({ length: 40 }, () => fs.stat('.'))));`;

function suite(files) {
  const space = workspace();
  for (const [name, tests] of Object.entries(files)) {
    space.write(`${name}.test.js`, [PREAMBLE, ...tests].join('\n'));
  }
  return space;
}

const findingsIn = ({ programs }) => programs.flatMap(({ findings }) => findings)
  .map(({ kind, file, test: title }) => `${kind} ${file} ${title}`);

test('--explore-all reports every flaky test with its schedule, and lists a broken one', () => {
  const space =
    suite({ a: [BROKEN, flaky('one'), flaky('<two>, 100%')], b: [STEADY], c: [flaky('three')] });
  const { status, stdout } = space.gyre(
    ['--explore=25', '--explore-all', '--explore-report=r.json', '--explore-report=r.xml',
      '--test'],
    { env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: space.parent } });
  assert.strictEqual(status, 1);
  const report = JSON.parse(space.read('r.json'));
  assert.deepStrictEqual(findingsIn(report).sort(), [
    'plain a.test.js broken', 'race a.test.js <two>, 100%', 'race a.test.js one',
      'race c.test.js three',
  ]);
  assert.strictEqual(report.failure.kind, 'race');
  for (const { schedule, test: title } of report.programs[0].findings.slice(0, 2)) {
    const replay = space.gyre([`--replay=${schedule}`, '--test-reporter=tap', '--test']);
    assert.ok(replay.stdout.split('\n').some((line) => line.startsWith('not ok') &&
      line.endsWith(title)));
  }
  assert.match(stdout,
    /\nFound: 3 flaky, 1 always failing.\n[^]*\nCovered: \d+ schedules in 3 of 3 files/);

  const xml = space.read('r.xml');
  assert.deepStrictEqual(xml.match(/(?<=<testsuite name=).*(?= errors)/g), [
    '"a.test.js" tests="3" failures="3"', '"b.test.js" tests="1" failures="0"',
    '"c.test.js" tests="1" failures="1"',
  ]);
  assert.match(xml, /<testcase name="&#60;two&#62;, 100%".*\n\s*<failure type="race"/);

  const commands =
    stdout.replace(/^::stop-commands::(.*)\n[^]*?^::\1::\n/gm, '').match(/^\s*::.*/gm);
  assert.strictEqual(commands.length, 4);
  const start = '::error file=work/a.test.js,line=11,title=Race in <two>%2C 100%25::  Test: <two>';
  assert.ok(commands.some((line) => line.startsWith(start)), commands.join('\n'));
});

test('without it a broken test does not stop the search, and the first race does', () => {
  const space = suite({ a: [BROKEN], b: [flaky('one')], c: [STEADY] });
  const { status, stdout } = space.gyre(['--explore=20', '--explore-report=r.json', '--test']);
  assert.strictEqual(status, 1);
  assert.deepStrictEqual(findingsIn(JSON.parse(space.read('r.json'))),
    ['plain a.test.js broken', 'race b.test.js one']);
  assert.match(stdout, /Not searched:\n {2}c.test.js\n/);
});

test('a test that fails only because work takes no time is named, and not blamed', () => {
  const space = suite({
    a: [`test('measures', () => {
      const start = performance.now();
      require('node:crypto').pbkdf2Sync('a', 'b', 50_000, 32, 'sha256');
      if (performance.now() - start < 0.5) throw new Error('too quick');
    });`],
    b: [STEADY],
  });
  const { status, stdout } = space.gyre(['--explore=3', '--test']);
  assert.strictEqual(status, 2);
  assert.match(stdout, /Could not be explored:\n {2}a.test.js: This passes .*: Test: measures\n/);
});

test("one test's unhandled rejection does not explain another's failure", () => {
  const { stdout } = suite({
    a: ["test('rejects', () => { Promise.reject(new Error('one')); });",
      "test('throws', () => { throw new Error('two'); });"],
  }).gyre(['--explore=3', '--test']);
  assert.match(stdout, /Test: throws\n/);
  assert.doesNotMatch(stdout, /It is an unhandled rejection/);
});

test('a file that cannot be explored is named, and does not stop the others', () => {
  const space = suite({ a: ["test('writes', () => fs.writeFile('../x', ''));"], b: [STEADY] });
  const { status, stdout } = space.gyre(['--explore=3', '--explore-report=r.xml', '--test']);
  assert.strictEqual(status, 2);
  assert.match(stdout, /# b.test.js\nNo failure[^]*Could not be explored:\n {2}a.test.js: /);
  assert.match(space.read('r.xml'), /<error message="cannot explore: /);
});

test('--explore-time ends the search, and says what is left', () => {
  const space = suite({ a: [ENDLESS], b: [ENDLESS] });
  const { status, stdout } =
    space.gyre(['--explore', '--explore-time=1ms', '--explore-report=r.json', '--test']);
  assert.strictEqual(status, 0);
  assert.match(stdout,
    /Left:\n {2}a.test.js: \d+ single deviations\nNot searched:\n {2}b.test.js\n/);
  assert.deepStrictEqual(JSON.parse(space.read('r.json')).programs.map(({ ended }) => ended),
    ['time', 'unstarted']);
});

test("shards' reports merge into one, and a missing shard is no success", () => {
  const space = suite({ a: [STEADY], b: [flaky('one')] });
  const search = (file, shard) => {
    const name = `${file}${shard}.json`;
    space.gyre(['--explore=12', `--shard=${shard}/2`, `--explore-report=${name}`, '--test',
      `${file}.test.js`]);
    return name;
  };
  const [first, ...others] =
    ['a', 'b'].flatMap((file) => [1, 2].map((shard) => search(file, shard)));
  const merged = space.gyre(['--explore-merge', '--explore-report=all.json', first, ...others]);
  assert.strictEqual(merged.status, 1);
  assert.match(merged.stdout, /^# b.test.js\n {2}Test: one\n/);
  const report = JSON.parse(space.read('all.json'));
  assert.deepStrictEqual(findingsIn(report), ['race b.test.js one']);
  assert.partialDeepStrictEqual(report.programs[0], { shards: ['1/2', '2/2'], schedules: 24 });

  assert.strictEqual(space.gyre(['--explore-merge', first, others[0]]).status, 0);
  const partial = space.gyre(['--explore-merge', first, first]);
  assert.strictEqual(partial.status, 2);
  assert.match(partial.stdout, /a.test.js: no report came from shard 2\/2/);
});

test('a report from before there were findings can be merged, and a damaged one is refused', () => {
  const space = workspace();
  const old = {
    format: 'gyre-explore-report', version: 1, schedules: 3, completeUpTo: 0, outcomes: [],
    uncontrolled: [], failure: { explanation: ['It happens when it is late.'], schedule: 's.json' },
  };
  space.write('old.json', `\ufeff${JSON.stringify(old)}\r\n`);
  assert.strictEqual(space.gyre(['--explore-merge', '--explore-report=new.json',
    'old.json']).status, 1);
  assert.deepStrictEqual(JSON.parse(space.read('new.json')).failure,
    { ...old.failure, kind: 'race' });
  space.write('bad.json', JSON.stringify({ ...old, programs: [null] }));
  const { status, stderr } = space.gyre(['--explore-merge', 'bad.json']);
  assert.deepStrictEqual([status, stderr], [2, 'gyre: bad.json has a damaged "programs"\n']);
});
