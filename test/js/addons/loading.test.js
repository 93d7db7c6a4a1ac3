'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');
const { run } = require('../run.js');
const { addonPath, runWithAddon } = require('./fixture.js');

const bytesOf = (name) => fs.readFileSync(addonPath(name));

test('an addon that registers itself can be loaded again, from an odd path', () => {
  const p = project({ 'a é#/old.node': bytesOf('self_registering') });
  assert.equal(p.require('./a é#/old'), 42);
  const again = { exports: {} };
  process.dlopen(again, p.file('a é#/old.node'));
  assert.equal(again.exports, 42);
});

test('an addon can be imported', async () => {
  assert.equal((await project({ 'a.node': bytesOf('self_registering') }).import('a.node')).default,
    42);
});

test("an addon of Node's C++ API is refused before any of it runs", () => {
  const { status, stdout, stderr } = run([addonPath('needs_node')]);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /needs_node\.node, which uses Node's C\+\+ API \(\w+GetCurrentEventLoop/);
});

test('a file that is no addon is refused with the reason', () => {
  const whole = bytesOf('self_registering');
  const p = project({ 'empty.node': '', 'text.node': 'x'.repeat(100),
    'cut.node': whole.subarray(0, 1000) });
  for (const [name, message] of Object.entries({
    empty: /too short/, text: /invalid ELF header/, cut: /cut short/, missing: /No such file/,
  })) {
    assert.throws(() => process.dlopen({ exports: {} }, p.file(`${name}.node`)),
      { code: 'ERR_DLOPEN_FAILED', message });
  }
});

test('a later version of Node-API is refused, as is any addon under --no-addons', () => {
  assert.match(runWithAddon(() => {}, { env: { ADDON_VERSION: '11' } }).stderr,
    /requires Node-API version 11/);
  assert.match(runWithAddon(() => {}, { flags: ['--no-addons'] }).stderr, /ERR_DLOPEN_DISABLED/);
});

test('the flag with which Node imports addons is accepted', () => {
  const source = 'import(process.argv[1]).then((addon) => console.log(addon.default))';
  const { status, stdout } =
    run(['--experimental-addon-modules', '-e', source, addonPath('self_registering')]);
  assert.deepEqual([status, stdout], [0, '42\n']);
});

test("the trace shows an addon's work and its threads' calls", () => {
  const { stderr } = runWithAddon(({ napi, NULL }) => {
    napi.LetWorkEnd(napi.QueueWork(function worked() {}));
    napi.CallFromThread(napi.CreateThreadsafe(function called() {}, 0, 1, NULL, NULL), 0, 1);
  }, { flags: ['--trace-loop'] });
  assert.match(stderr, /addon\.work/);
  assert.match(stderr, /ThreadSafeFunction/);
});
