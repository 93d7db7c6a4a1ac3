'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runTap } = require('./runs.js');

for (const [how, body, message] of [
  ['throws', '() => { throw new Error("thrown") }', 'thrown'],
  ['rejects', 'async () => { throw new Error("rejected") }', 'rejected'],
  ['calls back with an error', '(t, done) => setImmediate(done, new Error("passed"))', 'passed'],
  ['throws from a timer', '(t, done) => setTimeout(() => { throw new Error("stray") })', 'stray'],
  ['misses its plan', '(t) => { t.plan(2); t.assert.ok(1) }', 'plan expected 2 assertions'],
  ['has a failing subtest', '(t) => { t.test("b", () => { throw 1 }) }', '1 subtest failed'],
  ['times out', '{ timeout: 1 }, (t, done) => { setTimeout(done, 20) }', 'test timed out'],
  ['passes unexpectedly', '{ expectFailure: true }, () => {}', 'test was expected to fail'],
  ['can never finish', '() => new Promise(() => {})', 'Promise resolution is still pending'],
]) {
  test(`a test that ${how} fails, and the next still runs`, () => {
    const { status, stdout, results } = runTap({ 'a.js': `test('a', ${body}); test('next')` });
    assert.equal(status, 1);
    assert.match(results.at(-2), /^not ok a/);
    assert.equal(results.at(-1), 'ok next');
    assert.ok(stdout.includes(`error: '${message}`), stdout);
  });
}

test('skipped, unfinished and expected failures do not fail the run', () => {
  const { status, results } = runTap({
    'a.js': `
      const fail = () => assert.fail();
      test.skip('a', fail);
      test('b', { todo: 'later' }, fail);
      test('c', { expectFailure: true }, fail);
      test('d', (t) => t.skip('why'));`,
  });
  assert.equal(status, 0);
  assert.deepEqual(results,
    ['ok a # SKIP', 'not ok b # TODO later', 'ok c # EXPECTED FAILURE', 'ok d # SKIP why']);
});

test('an error after its test has ended fails the run', () => {
  const { status, stdout } = runTap({ 'a.js': 'test("a", () => { setTimeout(assert.fail) })' });
  assert.equal(status, 1);
  assert.match(stdout, /Test "a" at a\.js:1:\d+ generated asynchronous activity/);
});

test('process.exit(0) in the middle of a run is not success', () => {
  assert.equal(runTap({ 'a.js': 'test("a", () => process.exit(0))' }).status, 1);
});

test('hooks nest around each test', () => {
  const { stderr } = runTap({
    'a.js': `
      const log = (text) => () => console.error(text);
      before(log('before')); after(log('after'));
      beforeEach(log('(')); afterEach(log(')'));
      describe('suite', () => {
        before(log('open')); after(log('close'));
        beforeEach(log('[')); afterEach(log(']'));
        it('a', log('a')); it('b', log('b'));
      });`,
  });
  assert.equal(stderr.trim().replaceAll('\n', ' '), 'before open ( [ a ] ) ( [ b ] ) close after');
});

test('a failed before hook cancels its suite, whose after hook still runs', () => {
  const { results, stderr } = runTap({
    'a.js': `describe('suite', () => {
      before(() => assert.fail());
      after(() => console.error('after'));
      it('a', () => console.error('a'));
    })`,
  });
  assert.deepEqual([results, stderr], [['    not ok a', 'not ok suite'], 'after\n']);
});

test('concurrent tests overlap, and are reported in the order of declaration', () => {
  const { results } = runTap({
    'a.js': `describe('suite', { concurrency: 2 }, () => {
      const { promise, resolve } = Promise.withResolvers();
      it('waits', () => promise);
      it('releases', () => resolve());
    })`,
  });
  assert.deepEqual(results, ['    ok waits', '    ok releases', 'ok suite']);
});
