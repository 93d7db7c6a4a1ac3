'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { NULL, STATUS, covers, linesOf, napi, refuses } = require('./fixture.js');

covers('lifetimes');

const EXPERIMENTAL = { env: { ADDON_VERSION: `${2 ** 31 - 1}` } };

test('one handle may escape its scope', () => {
  assert.deepEqual(napi.EscapeTwice(), ['escaped', STATUS.escape_called_twice]);
});

test('a reference holds its value while its count is above 0', () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    const reference = napi.create_reference({ a: 1 }, 0);
    console.log(napi.reference_ref(reference));
    await collect();
    console.log(napi.get_reference_value(reference).a, napi.reference_unref(reference));
    await collect();
    console.log(napi.get_reference_value(reference));
    napi.delete_reference(reference);
  }), ['1', '1 0', 'Symbol(NULL)']);
});

test('only from version 10 may a reference hold a primitive', () => {
  const reference = napi.create_reference('text', 1);
  assert.equal(napi.get_reference_value(reference), 'text');
  napi.reference_unref(reference);
  refuses('generic_failure', () => napi.reference_unref(reference));
  napi.delete_reference(reference);
  assert.deepEqual(linesOf(({ napi, refuses }) => {
    refuses('invalid_arg', () => napi.create_reference('text', 1));
  }, { env: { ADDON_VERSION: '8' } }), []);
});

test('native data on an object, in an external and for the addon', () => {
  const object = {};
  refuses('invalid_arg', () => napi.unwrap(object));
  napi.Wrap(object, 7n, NULL, NULL);
  refuses('invalid_arg', () => napi.Wrap(object, 8n, NULL, NULL));
  assert.deepEqual([napi.unwrap(object), napi.remove_wrap(object)], [7n, 7n]);
  refuses('invalid_arg', () => napi.unwrap(object));
  assert.equal(napi.get_value_external(napi.create_external(9n, NULL, NULL)), 9n);
  refuses('invalid_arg', () => napi.get_value_external({}));
  assert.equal(napi.get_instance_data(), 0n);
  napi.set_instance_data(5n, NULL, NULL);
  assert.equal(napi.get_instance_data(), 5n);
  assert.equal(napi.adjust_external_memory(100) - napi.adjust_external_memory(-100), 100n);
});

test('a finalizer runs once, on the loop, unless it was cancelled', () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    for (const make of [
      () => napi.Wrap({}, 0, true, 1),
      () => napi.AddFinalizer({}, 2),
      () => void napi.create_external(0, true, 3),
      () => napi.delete_reference(napi.wrap({}, 0, true, 4)),
      (object = {}) => { napi.Wrap(object, 0, true, 5); napi.remove_wrap(object); },
    ]) {
      make();
      globalThis.gc();
      console.log('swept');
      await collect();
    }
  }).join(), 'swept,finalized 1,swept,finalized 2,swept,finalized 3,swept,swept');
});

test("an experimental addon's finalizer runs inside the collector, and may post another", () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    (() => napi.AddPostingFinalizer({}, 1))();
    globalThis.gc();
    console.log('swept');
    await collect();
  }, EXPERIMENTAL), ['collected', 'swept', 'finalized 1']);
});

test("a finalizer's exception is an uncaught one", () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    process.on('uncaughtException', (error) => console.log(error.message));
    napi.AddThrowingFinalizer({});
    await collect();
  }), ['in a finalizer']);
});

function leaveThingsBehind({ napi }) {
  napi.set_instance_data(0, true, 9);
  napi.Wrap(globalThis.kept = {}, 0, true, 8);
  napi.AddAsyncHook();
  napi.remove_async_cleanup_hook(napi.AddAsyncHook());
  [1, 2, 3].forEach((id) => napi.AddHook(id));
  napi.RemoveHook(2);
}
const TEARDOWN = ['hook 3', 'hook 1', 'async hook ended', 'finalized 8', 'finalized 9'];

test('the natural end runs hooks, newest first, and then finalizers', () => {
  assert.deepEqual(linesOf(leaveThingsBehind), TEARDOWN);
});

test('process.exit() runs neither', () => {
  assert.deepEqual(linesOf(`(fixture) => { (${leaveThingsBehind})(fixture); process.exit(); }`),
    []);
});

for (const [how, ending] of Object.entries({
  'ends': '',
  'exits': 'process.exit()',
  'is terminated': 'require("worker_threads").parentPort.postMessage(0); for (;;);',
})) {
  test(`a worker that ${how} runs them too`, () => {
    const code =
      `(${leaveThingsBehind})(require(${JSON.stringify(require.resolve('./fixture.js'))}));`;
    assert.deepEqual(linesOf(`() => {
      const worker = new worker_threads.Worker(${JSON.stringify(code + ending)}, { eval: true });
      worker.on('message', () => worker.terminate()).on('exit', () => console.log('exit'));
    }`), [...TEARDOWN, 'exit']);
  });
}
