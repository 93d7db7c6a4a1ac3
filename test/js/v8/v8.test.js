'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');
const { project } = require('../project.js');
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

test('a CPU profile names the function that was running, and stops once', () => {
  const handle = (function profiled() {
    return v8.startCpuProfile({ sampleInterval: 1 });
  })();
  const { nodes } = JSON.parse(handle.stop());
  assert.ok(nodes.some(({ callFrame }) => callFrame.functionName === 'profiled'));
  assert.equal(handle.stop(), undefined);
});

test('a heap profile puts bytes under the function that allocated them', () => {
  const handle = v8.startHeapProfile({ sampleInterval: 256 });
  assert.throws(() => v8.startHeapProfile(), { code: 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED' });
  const kept = (function allocating() {
    return new Array(10_000).fill(0.5);
  })();
  const sizeOf = (node) => node.children.reduce((sum, child) => sum + sizeOf(child), node.selfSize);
  const find = (node) => (
    node.callFrame.functionName === 'allocating' ? [node] : node.children.flatMap(find));
  assert.ok(sizeOf(find(JSON.parse(handle.stop()).head)[0]) >= kept.length * 8);
});

test('queryObjects finds what is alive, and a GC profile shows its collection', (t) => {
  t.mock.method(process, 'emitWarning', () => {});
  class Sought {}
  const kept = [new Sought(), new Sought()];
  const profiler = new v8.GCProfiler();
  profiler.start();
  assert.deepEqual(v8.queryObjects(Sought, { format: 'summary' }), kept.map(() => 'Sought {}'));
  const full = profiler.stop().statistics.find(({ gcType }) => gcType === 'MarkSweepCompact');
  assert.ok(full.afterGC.heapStatistics.usedHeapSize < full.beforeGC.heapStatistics.usedHeapSize);
  assert.equal(v8.getCppHeapStatistics('brief').detail_level, 'brief');
});

test('a snapshot is written as a heap fills', () => {
  const p = project({
    'fill.js': `require('v8').setHeapSnapshotNearHeapLimit(1);
      for (const kept = []; ;) kept.push(new Array(100_000).fill(0.5));`,
    'main.js': `new (require('worker_threads').Worker)('./fill.js', {
      resourceLimits: { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 2 },
    }).on('error', ({ code }) => console.log(code));`,
  });
  assert.equal(p.run(['main.js']).stdout, 'ERR_WORKER_OUT_OF_MEMORY\n');
  const files = fs.readdirSync(p.dir).filter((name) => /\.1\.001\.heapsnapshot$/.test(name));
  assert.ok(JSON.parse(fs.readFileSync(p.file(files[0]))).nodes.length > 0);
});
