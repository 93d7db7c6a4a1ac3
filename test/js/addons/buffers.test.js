'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { covers, linesOf, napi, refuses } = require('./fixture.js');

covers('buffers');

const ARRAYS = [
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
  Float32Array, Float64Array, BigInt64Array, BigUint64Array, Float16Array,
];
const addressOf = (memory) => napi.AddressOf(new Uint8Array(memory));

test('kinds are told apart', () => {
  const memory = new ArrayBuffer(1);
  const values = [memory, new SharedArrayBuffer(1), new Int8Array(1), new DataView(memory), {}];
  const matches = (kind) => values.map((value) => Number(napi[`is_${kind}`](value))).join('');
  assert.deepEqual(['arraybuffer', 'sharedarraybuffer', 'typedarray', 'dataview',
    'buffer'].map(matches),
    ['10000', '01000', '00100', '00010', '00110']);
});

test('new memory is where the addon is told that it is', () => {
  for (const [create, Kind] of [
    [napi.create_arraybuffer, ArrayBuffer], [napi.create_sharedarraybuffer, SharedArrayBuffer],
  ]) {
    const [address, memory] = create(3);
    assert.ok(memory instanceof Kind);
    assert.equal(address, addressOf(memory));
    assert.deepEqual(napi.get_arraybuffer_info(memory), [address, 3n]);
  }
  refuses('invalid_arg', () => napi.get_arraybuffer_info({}));
});

test('detaching', () => {
  const memory = new ArrayBuffer(1);
  assert.equal(napi.is_detached_arraybuffer(memory), false);
  napi.detach_arraybuffer(memory);
  assert.deepEqual([memory.detached, napi.is_detached_arraybuffer(memory)], [true, true]);
  refuses('arraybuffer_expected', () => napi.detach_arraybuffer({}));
  refuses('detachable_arraybuffer_expected',
    () => napi.detach_arraybuffer(new WebAssembly.Memory({ initial: 1 }).buffer));
});

test('views must be aligned and must fit', () => {
  const memory = new ArrayBuffer(32);
  const start = addressOf(memory) + 8n;
  ARRAYS.forEach((Kind, type) => {
    const view = napi.create_typedarray(type, 2, memory, 8);
    assert.equal(view.constructor, Kind);
    assert.deepEqual(napi.get_typedarray_info(view), [type, 2n, start, memory, 8n]);
    assert.throws(() => napi.create_typedarray(type, 25, memory, 8),
      { code: 'ERR_NAPI_INVALID_TYPEDARRAY_LENGTH' });
  });
  assert.throws(() => napi.create_typedarray(ARRAYS.indexOf(Int16Array), 1, memory, 1),
    { code: 'ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT' });
  assert.deepEqual(napi.get_dataview_info(napi.create_dataview(4, memory, 8)),
    [4n, start, memory, 8n]);
  assert.throws(() => napi.create_dataview(25, memory, 8),
    { code: 'ERR_NAPI_INVALID_DATAVIEW_ARGS' });
});

test('Buffers', () => {
  const [address, made] = napi.create_buffer(5);
  assert.ok(Buffer.isBuffer(made));
  assert.deepEqual(napi.get_buffer_info(made.subarray(1)), [address + 1n, 4n]);
  assert.deepEqual(napi.create_buffer_copy(2, 'abc')[1], Buffer.from('ab'));
  const { buffer } = new Uint8Array([1, 2, 3]);
  const part = napi.create_buffer_from_arraybuffer(buffer, 1, 2);
  assert.deepEqual(part, Buffer.from([2, 3]));
  assert.equal(part.buffer, buffer);
  assert.throws(() => napi.create_buffer_from_arraybuffer(buffer, 1, 3),
    { code: 'ERR_OUT_OF_RANGE' });
});

test("an addon's own memory is shared, not copied, and is given back once collected", () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    const bytes = globalThis.bytes = new Uint8Array(2);
    const address = napi.AddressOf(bytes);
    for (const create of [
      () => new Uint8Array(napi.create_external_arraybuffer(address, 2, true, 1)),
      () => new Uint8Array(napi.create_external_sharedarraybuffer(address, 2, true, 2)),
      () => napi.create_external_buffer(2, address, true, 3),
    ]) {
      create()[1]++;
      await collect();
    }
    console.log(bytes.join());
  }), ['finalized 1', 'finalized 2', 'finalized 3', '0,3']);
});
