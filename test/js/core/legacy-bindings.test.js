'use strict';

const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const { test } = require('node:test');
const { runCode } = require('../run.js');

const LACK = "process.binding('tcp_wrap') is not supported by gyre";
const HIDE = "try { process.binding('tcp_wrap'); } catch {}";

test('process.binding has what packages read', () => {
  assert.ok(Object.keys(process.binding('natives')).includes('fs'));
  assert.throws(() => process.binding('natives').fs, { code: 'ERR_GYRE_UNSUPPORTED' });
  assert.equal(process.binding('buffer').kStringMaxLength, require('node:buffer').kStringMaxLength);
  assert.equal(process.binding('constants').crypto, require('node:crypto').constants);
  assert.throws(() => process.binding('toString'), { message: 'No such module: toString' });
});

test("a wrapper of spawn_sync's spawn can change a child's environment", (t) => {
  const { spawn } = process.binding('spawn_sync');
  t.mock.method(process.binding('spawn_sync'), 'spawn',
    (options) => spawn({ ...options, envPairs: ['ADDED=yes'] }));
  assert.equal(execSync('echo $ADDED', { encoding: 'utf8' }), 'yes\n');
});

test('process.versions names the bundled parts', () => {
  const { dependencies } = require('../../../deps/package.json');
  assert.equal(process.versions.undici, dependencies.undici);
  assert.match(process.versions.tz, /^20\d\d[a-z]$/);
  assert.match(process.versions.cldr, /^[1-9]\d\.\d$/);
});

test('a process that fails says once what gyre lacked, even if a package hid it', () => {
  const mentions = (code) => runCode(code).stderr.split(LACK).length - 1;
  assert.equal(mentions(HIDE), 0);
  assert.equal(mentions(`${HIDE} ${HIDE} throw new Error('reinstall me')`), 1);
  assert.equal(mentions(`${HIDE} process.exitCode = 2`), 1);
  assert.equal(mentions("process.binding('tcp_wrap')"), 1);
  assert.equal(mentions(
    `new worker_threads.Worker(${JSON.stringify(HIDE)}, { eval: true }); process.exitCode = 1`), 1);
});
