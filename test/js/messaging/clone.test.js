'use strict';

const assert = require('node:assert/strict');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { markAsUncloneable, markAsUntransferable } = require('node:worker_threads');

const REFUSED = { name: 'DataCloneError' };

test('a clone is deep and keeps cycles', () => {
  const value = { map: new Map([[1n, /x/g]]), date: new Date(5), error: new RangeError('r') };
  value.self = value;
  const copy = structuredClone(value);
  assert.deepEqual(copy, value);
  assert.equal(copy.self, copy);
  assert.notEqual(copy.map, value.map);
});

test("the runtime's own objects keep their class and identity", async () => {
  const blob = new Blob(['text']);
  const [first, second, error] = structuredClone([blob, blob, new DOMException('m', 'DataError')]);
  assert.equal(first, second);
  assert.equal(await first.text(), 'text');
  assert.deepEqual([error instanceof DOMException, error.name], [true, 'DataError']);
  assert.deepEqual(structuredClone(process.env), { ...process.env });
});

test('shared memory stays shared', () => {
  const shared = new Int32Array(new SharedArrayBuffer(4));
  structuredClone(shared)[0] = 7;
  assert.equal(shared[0], 7);
});

test('a WebAssembly module can be cloned', () => {
  const empty = new WebAssembly.Module(Buffer.from('0061736d01000000', 'hex'));
  assert.ok(structuredClone(empty) instanceof WebAssembly.Module);
});

test('a transfer moves a buffer', () => {
  const bytes = Uint8Array.of(1, 2);
  assert.deepEqual(structuredClone(bytes, { transfer: [bytes.buffer] }), Uint8Array.of(1, 2));
  assert.equal(bytes.buffer.detached, true);
});

test('a failed clone detaches nothing', () => {
  const buffer = new ArrayBuffer(1);
  for (const bad of [() => {}, Symbol('s'), new URL('a:b'), new ReadableStream()]) {
    assert.throws(() => structuredClone([buffer, bad], { transfer: [buffer] }), REFUSED);
  }
  assert.throws(() => structuredClone(0, { transfer: [buffer, buffer] }), REFUSED);
  assert.equal(buffer.detached, false);
});

test('marked objects are refused', () => {
  const [object, buffer] = [{}, new ArrayBuffer(1)];
  markAsUncloneable(object);
  markAsUntransferable(buffer);
  assert.throws(() => structuredClone(object), REFUSED);
  assert.throws(() => structuredClone(buffer, { transfer: [buffer] }), REFUSED);
});

test('a transferred stream is read through its copy', async () => {
  const stream = ReadableStream.from(['a', 'b']);
  const copy = structuredClone(stream, { transfer: [stream] });
  assert.equal(stream.locked, true);
  assert.equal(await text(copy), 'ab');
});

test('nesting that Node can clone is cloned', () => {
  let nested = 1;
  for (let depth = 0; depth < 2500; depth++) nested = { nested };
  let depth = 0;
  for (let copy = structuredClone(nested); copy !== 1; copy = copy.nested) depth++;
  assert.equal(depth, 2500);
});
