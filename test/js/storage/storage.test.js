'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { project } = require('../project.js');

const NODE = path.join(__dirname, '../../../.prefix/toolchain/bin/node');

test('items are text, and are properties too unless a method has their name', () => {
  sessionStorage.setItem('a', 1);
  sessionStorage.b = {};
  sessionStorage.setItem('clear', 'x');
  assert.deepEqual({ ...sessionStorage }, { a: '1', b: '[object Object]' });
  delete sessionStorage.a;
  assert.deepEqual(
    [sessionStorage.getItem('a'), sessionStorage.key(0), sessionStorage.length],
    [null, 'b', 2],
  );
  sessionStorage.clear();
  assert.equal(sessionStorage.length, 0);
});

test('a store holds 10 MiB, and a value that is refused leaves the old one', () => {
  const most = 'x'.repeat(5 * 1024 * 1024 - 1);
  sessionStorage.k = most;
  assert.throws(() => sessionStorage.setItem('k', `${most}x`), { name: 'QuotaExceededError' });
  assert.ok(sessionStorage.k === most);
  sessionStorage.removeItem('k');
  sessionStorage.j = most;
  sessionStorage.clear();
});

test('localStorage needs a file, which outlives the process and suits Node too', () => {
  assert.equal(localStorage, undefined);
  for (const [first, second] of [[process.execPath, NODE], [NODE, process.execPath]]) {
    const flag = `--localstorage-file=${path.join(project().dir, 'my store')}`;
    const run = (runtime, code) => `${execFileSync(runtime, [flag, '-p', code])}`.trim();
    run(first, 'localStorage[""] = ""; localStorage.a = "\\ud800"');
    run(second, 'localStorage.a += "!"');
    assert.equal(
      run(first, 'JSON.stringify([localStorage.getItem(""), localStorage.a])'),
      '["","\\ud800!"]',
    );
  }
});
