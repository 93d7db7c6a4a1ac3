'use strict';

// runner-output/ holds what each runner printed on Node for one small suite, less Node's frames.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

const SAVED_NOTE = 'a saved note can be read';
const FIRST_FAILURES = {
  'vitest.assertions': [`test/a.test.mjs > notes > ${SAVED_NOTE}`, 'expected 404 to be 200', 5],
  'jest.assertions': [`notes > ${SAVED_NOTE}`, 'Expected: 200 Received: 404', 5],
  'mocha.assertions': [`notes > ${SAVED_NOTE}`, '404 == 200', 5],
  'node-spec.assertions': [SAVED_NOTE, '404 !== 200', 5],
  'node-tap.assertions': [`notes > ${SAVED_NOTE}`, '404 !== 200', 5],
  'ava.assertions': ['compares', '- a: 1, + a: 2', 6],
  'tap.assertions': [`test/a.test.mjs > ${SAVED_NOTE}`, '-200 +404', 4],
  'tape.assertions': [SAVED_NOTE, 'expected: 200 actual: 404', 1],
  'jasmine.assertions': [`notes ${SAVED_NOTE}`, '404 == 200', 5],
};

function printing(name) {
  const file = path.join(__dirname, 'runner-output', `${name}.txt`);
  const space = workspace();
  space.write('main.js', `console.log(require('fs').readFileSync(${JSON.stringify(file)}, 'utf8'));
    process.exitCode = 1;`);
  return space;
}

for (const [name, [title, message, line]] of Object.entries(FIRST_FAILURES)) {
  test(`the failing test and its message are read from ${name}`, () => {
    const { stdout } = printing(name).explore();
    assert.ok(stdout.includes(`  Test: ${title}\n`), stdout);
    assert.ok(stdout.includes(message), stdout);
    assert.match(stdout, new RegExp(`^  at \\S+js:${line}$`, 'm'));
    assert.doesNotMatch(stdout, /harmless/);
  });
}

test('a comparison of two texts keeps its quotes', () => {
  const { stdout } = workspace(() => {
    require('node:test')('compares', () => require('node:assert').strictEqual('light', 'dark'));
  }).explore(['--explore=1']);
  assert.match(stdout, /^ {2}'light' !== 'dark'$/m);
});

test('without an error to show, the lines that only the failing run printed are shown', () => {
  const { stdout } = workspace(() => {
    let isRead = false;
    require('node:fs').readFile(__filename, () => isRead = true);
    setTimeout(() => {
      console.log(`took ${performance.now()} ms`);
      if (!isRead) console.log('nothing was read');
      process.exitCode = isRead ? 0 : 3;
    }, 5);
  }).explore();
  assert.match(stdout, /exits with status 3\.\n {2}nothing was read\nTwo events/);
});

test('outputs that differ only in timings are not mentioned', () => {
  const { stdout, outputs } = workspace(() => {
    const fs = require('node:fs');
    setTimeout(() => {}, 5);
    fs.readFile(__filename, () => console.log(`# time=${performance.now()}ms`));
  }).explore();
  assert.ok(outputs.length > 1);
  assert.doesNotMatch(stdout, /different outputs/);
});
