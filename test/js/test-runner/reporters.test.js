'use strict';

const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const { testProject } = require('./runs.js');

const p = testProject({
  'a.js': `
describe('suite', () => {
  it('a # <b>', (t) => t.diagnostic('note'));
  it('c', () => { throw 'bad'; });
});`,
  'names.mjs': `export default async function* (events) {
    for await (const { type, data } of events) if (type === 'test:fail') yield data.name + ';';
  }`,
});

const timeless = (text) => text.replace(/\d+\.\d+|(?<=duration_ms:? |\()\d+\b(?!\.)/g, 'T');
const report = (...flags) => timeless(p.run([...flags, 'a.js']).stdout);
const TOTALS = [
  'tests 2', 'suites 1', 'pass 1', 'fail 1', 'cancelled 0', 'skipped 0', 'todo 0', 'duration_ms T',
];

test('spec is the default, alone and under --test', () => {
  const expected = `▶ suite
  ✔ a # <b> (Tms)
  ℹ note
  ✖ c (Tms)
✖ suite (Tms)
${TOTALS.map((line) => `ℹ ${line}`).join('\n')}

✖ failing tests:

test at a.js:4:3
✖ c (Tms)
  'bad'
`;
  assert.equal(report(), expected);
  assert.equal(report('--test'), expected);
});

test('tap nests, escapes and explains', () => {
  assert.equal(report('--test-reporter=tap'), `TAP version 13
# Subtest: suite
    # Subtest: a \\# <b>
    ok 1 - a \\# <b>
      ---
      duration_ms: T
      type: 'test'
      ...
    # note
    # Subtest: c
    not ok 2 - c
      ---
      duration_ms: T
      type: 'test'
      location: '${p.file('a.js')}:4:3'
      failureType: 'testCodeFailure'
      error: 'bad'
      code: 'ERR_TEST_FAILURE'
      ...
    1..2
not ok 1 - suite
  ---
  duration_ms: T
  type: 'suite'
  location: '${p.file('a.js')}:2:1'
  failureType: 'subtestsFailed'
  error: '1 subtest failed'
  code: 'ERR_TEST_FAILURE'
  ...
1..1
${TOTALS.map((line) => `# ${line}`).join('\n')}
`);
});

test('each reporter has its own destination, and junit keeps names as text', () => {
  const dots = report(
    '--test-reporter=dot', '--test-reporter-destination=stdout',
    '--test-reporter=junit', '--test-reporter-destination=out.xml');
  assert.match(dots, /^\.XX\n/);
  assert.match(readFileSync(p.file('out.xml'), 'utf8'),
    /<testcase name="a # (&lt;|&#60;)b(>|&#62;)" time="[\d.]+" classname="suite"/);
});

test('a module can be the reporter', () => {
  const { stdout, stderr } = p.run(['--test-reporter=./names.mjs', 'a.js']);
  assert.deepEqual([stdout, stderr], ['c;suite;', '']);
});
