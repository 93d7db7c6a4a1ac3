'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runTap, testProject } = require('./runs.js');

const named = (names) => Object.fromEntries(names.map((name) => [name, `test('${name}')`]));

test('--test finds the conventional names, in order, outside node_modules', () => {
  const found = ['a.test.js', 'b-test.js', 'c_test.js', 'test-d.js', 'test/e/f.js'];
  const files = named([...found, 'contest.js', 'node_modules/g/a.test.js']);
  assert.deepEqual(runTap(files, ['--test']).results, found.map((name) => `ok ${name}`));
});

test('--test takes a glob, a folder, or a file with an odd name', () => {
  const files = named(['a/1.js', 'b/2.test.js', 'b/3.js', 'c [é].js']);
  assert.deepEqual(runTap(files, ['--test', 'a/*.js', 'b', 'c [é].js']).results,
    ['ok a/1.js', 'ok b/2.test.js', 'ok c [é].js']);
});

test('a pattern that finds nothing is an error', () => {
  const { status, stderr } = runTap({}, ['--test', 'gone.js']);
  assert.deepEqual([status, stderr], [1, "Could not find 'gone.js'\n"]);
});

test('a file that crashes fails, with its output, and the others still run', () => {
  const { status, stdout, results } =
    runTap({ 'a.test.js': 'null.a', 'b.test.js': 'test("b")' }, ['--test']);
  assert.deepEqual([status, results], [1, ['not ok a.test.js', 'ok b']]);
  assert.match(stdout, /^# TypeError: Cannot read properties of null/m);
});

test('--test-isolation=none shares one process', () => {
  const files =
    { 'a.test.js': 'test("a", () => { globalThis.a = 1 })', 'b.test.js': 'test("b", () => a)' };
  assert.deepEqual(runTap(files, ['--test', '--test-isolation=none']).results, ['ok a', 'ok b']);
});

for (const [flag, expected] of [
  ['--test-name-pattern=/^APPLE/i', ['ok apple']],
  ['--test-skip-pattern=apple', ['    ok pear', '    ok plum', 'ok fruit']],
  ['--test-only', ['    ok plum', 'ok fruit']],
]) {
  test(`${flag} chooses tests`, () => {
    const files =
      { 'a.js': 'test("apple"); describe("fruit", () => { it("pear"); it.only("plum") })' };
    assert.deepEqual(runTap(files, ['--test', flag, 'a.js']).results, expected);
  });
}

test('run() streams results, with the values of a failed assertion', () => {
  const p = testProject({ 'a.js': 'test("a", () => assert.deepStrictEqual([1], { b: 2 }))' });
  const script = `require('node:test').run({ files: ['a.js'] }).on('test:fail', (failed) => {
    const { actual, expected } = failed.details.error.cause;
    console.log(failed.name, actual, expected);
  }).resume()`;
  assert.equal(p.run([], { input: script }).stdout, 'a [ 1 ] { b: 2 }\n');
});

test('a snapshot is written on request and compared afterwards', () => {
  const p =
    testProject({ 'a.js': 'test("a", (t) => t.assert.snapshot([process.argv[2], "`${"]))' });
  assert.match(p.run(['a.js', 'x']).stdout, /--test-update-snapshots/);
  assert.equal(p.run(['--test-update-snapshots', 'a.js', 'x']).status, 0);
  assert.equal(p.run(['a.js', 'x']).status, 0);
  assert.equal(p.run(['a.js', 'y']).status, 1);
});
