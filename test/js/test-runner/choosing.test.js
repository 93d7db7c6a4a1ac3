'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runTap, testProject } = require('./runs.js');

test('tag expressions choose tests, which inherit their suites\' tags', () => {
  const files = {
    'a.js': `test('a', { tags: ['DB'] });
      describe('s', { tags: ['slow'] }, () => { it('b'); it('c', { tags: ['db:pg'] }); });
      test('d');`,
  };
  const chosen = (text) => runTap(files, [`--experimental-test-tag-filter=${text}`, 'a.js']);
  assert.deepEqual(chosen('db* and not slow').results, ['ok a']);
  assert.deepEqual(chosen('!(db || db:*)').results, ['    ok b', 'ok s', 'ok d']);
  assert.match(chosen('a b').stderr, /unexpected token at position 2/);
  assert.throws(() => test('x', { tags: ['a b'] }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('--test-rerun-failures runs again only what has not passed', () => {
  const app = testProject({
    'a.test.js': `for (const n of [1, 2]) {
      test('loop', async (t) => {
        console.log('ran', n);
        await t.test('inner', () => assert(n === 1 || t.attempt > 0));
      });
    }`,
    'notes.json': '{"mine": true}',
  });
  const attempt = () => app.run(['--test', '--test-rerun-failures=state.json']);
  assert.deepEqual(attempt().stdout.match(/ran \d|(pass|fail) \d/g), ['ran 1', 'ran 2', 'pass 2', 'fail 2']);
  const { stdout, status } = attempt();
  assert.deepEqual([stdout.match(/ran \d|pass \d/g), status], [['ran 2', 'pass 4'], 0]);
  assert.equal(stdout.match(/passed on attempt 0/g).length, 2);
  assert.match(app.run(['--test', '--test-rerun-failures=notes.json']).stderr, /notes\.json is not/);
  assert.deepEqual(app.require('./notes.json'), { mine: true });
});

test('an expected failure must be the one that was named', () => {
  const { results } = runTap({
    'a.js': `const boom = () => { throw new RangeError('boom'); };
      test('a', { expectFailure: { label: 'known', match: /boom/ } }, boom);
      test('b', { expectFailure: TypeError }, boom);`,
  });
  assert.deepEqual(results, ['ok a # EXPECTED FAILURE known', 'not ok b # EXPECTED FAILURE']);
});

test('as on Node, four promise jobs after its body still count toward a plan', () => {
  const { results } = runTap({
    'a.js': `for (const jobs of [4, 5]) test(String(jobs), (t) => {
      t.plan(1);
      let chain = Promise.resolve();
      for (let i = 1; i < jobs; i++) chain = chain.then(() => {});
      chain.then(() => t.assert.ok(true));
    });`,
  });
  assert.deepEqual(results, ['ok 4', 'not ok 5']);
});

test('without isolation, preloads and the hooks of every file come before any test', () => {
  const { stdout } = runTap({
    'setup.js': 'before(() => console.log("=setup"));',
    'a.js': 'test("a", () => console.log("=a"));',
    'b.js': 'beforeEach(() => console.log("=hook")); test("b", () => console.log("=b"));',
  }, ['--test', '--test-isolation=none', '--import=./setup.js', 'a.js', 'b.js']);
  assert.deepEqual(stdout.match(/^=\w+/gm), ['=setup', '=hook', '=a', '=hook', '=b']);
});
