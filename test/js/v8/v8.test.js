'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');
const { runAlone } = require('../run.js');

test('values and views survive serialization', () => {
  const view = new DataView(new ArrayBuffer(1));
  const value = [new Set([1n]), Buffer.from('a'), Float64Array.of(0.5), view];
  assert.deepEqual(v8.deserialize(v8.serialize(value)), value);
});

test('the bytes are the ones that Node writes', () => {
  assert.equal(v8.serialize(Buffer.from('a')).toString('hex'), 'ff0f5c0a0161');
  assert.equal(v8.serialize(new BigInt64Array(0)).toString('hex'), 'ff0f5c0b00');
});

test('what cannot be written or read is an error', () => {
  assert.throws(() => v8.serialize(() => {}), /could not be cloned/);
  assert.throws(() => v8.serialize(new SharedArrayBuffer(1)), /could not be cloned/);
  assert.throws(() => v8.deserialize(Buffer.from('xx')), /Unable to deserialize/);
  assert.throws(() => v8.deserialize(v8.serialize('text').subarray(0, 5)), /Unable to deserialize/);
});

test('raw values can be written between whole ones', () => {
  const serializer = new v8.Serializer();
  serializer.writeHeader();
  serializer.writeUint64(1, 2);
  serializer.writeValue('whole');
  serializer.writeDouble(0.25);
  serializer.writeRawBytes(Buffer.from('raw'));
  const reader = new v8.Deserializer(serializer.releaseBuffer());
  reader.readHeader();
  assert.deepEqual(
    [reader.readUint64(), reader.readValue(), reader.readDouble(), `${reader.readRawBytes(3)}`],
    [[1, 2], 'whole', 0.25, 'raw']);
  assert.throws(() => reader.readUint32(), /ReadUint32\(\) failed/);
});

test('heap statistics follow allocation', () => {
  const largeBytes = () => v8.getHeapSpaceStatistics()
    .filter((space) => space.space_name.endsWith('large_object_space'))
    .reduce((sum, space) => sum + space.space_used_size, 0);
  const held = new Array(1e6).fill(0.5);
  assert.ok(largeBytes() >= held.length * 8);
  const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
  assert.ok(used >= held.length * 8 && used < limit);
});

test('a flag applies to later contexts', () => {
  v8.setFlagsFromString('--expose-gc');
  assert.equal(vm.runInNewContext('typeof gc'), 'function');
});

test('promise hooks run until they are stopped', () => {
  const seen = [];
  const stop = v8.promiseHooks.onInit((promise, parent) => seen.push([promise, parent]));
  const parent = Promise.resolve();
  const child = parent.then();
  stop();
  child.then();
  assert.equal(seen.length, 2);
  assert.ok(seen[1][0] === child && seen[1][1] === parent);
});

test('a heap snapshot names what is alive', () => {
  const { lines } = runAlone(async () => {
    globalThis.kept = new (class Keepsake {})();
    const snapshot = require('node:v8').getHeapSnapshot();
    const { strings } = await require('node:stream/consumers').json(snapshot);
    console.log(strings.includes('Keepsake'));
  });
  assert.deepEqual(lines, ['true']);
});

test('a view whose bytes are no whole number of elements is refused as damaged', () => {
  const bytes = v8.serialize(new Float64Array(1));
  bytes[bytes.length - 9] = 7;
  assert.throws(() => v8.deserialize(bytes), /Unable to deserialize/);
});
