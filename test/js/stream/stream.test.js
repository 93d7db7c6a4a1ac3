'use strict';

// Much of this pins the patches in deps/vendor/readable-stream.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const stream = require('node:stream');
const consumers = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');

const { Duplex, PassThrough, Readable, Transform, Writable } = stream;

function sink(options) {
  const chunks = [];
  const write = (chunk, encoding, done) => done(null, chunks.push(`${chunk}`));
  return Object.assign(new Writable({ write, ...options }), { chunks });
}

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

test('the default high-water mark is 64 KiB', () => {
  assert.deepEqual([false, true].map(stream.getDefaultHighWaterMark), [65536, 16]);
});

test('any view can be written or pushed', async () => {
  const through = new PassThrough();
  through.write(Uint16Array.of(0x6261));
  through.end(new DataView(Uint8Array.of(0x63).buffer));
  assert.equal(await consumers.text(through), 'abc');
});

test('only a write that is still pending asks for a drain', async () => {
  assert.equal(sink({ highWaterMark: 1 }).write('long'), true);
  const slow = sink({ highWaterMark: 1, write: (chunk, encoding, done) => setImmediate(done) });
  assert.equal(slow.write('long'), false);
  await once(slow, 'drain');
});

test('a write cannot overtake those that waited for construction', async () => {
  const writable = sink({
    construct(done) {
      done();
      process.nextTick(() => writable.end('second'));
    },
  });
  writable.write('first');
  await finished(writable);
  assert.deepEqual(writable.chunks, ['first', 'second']);
});

test("end's callback hears of a failure in final", async () => {
  const writable = sink({ final: (done) => done(new Error('final')) }).on('error', () => {});
  const error = await new Promise((resolve) => writable.end('x', resolve));
  assert.equal(error.message, 'final');
});

test('a late listener still hears that the stream has ended', async () => {
  const readable = new Readable();
  readable.push(null);
  await new Promise(setImmediate);
  await once(readable, 'readable');
  assert.equal(readable.read(), null);
});

test('a transform that has ended its output completes a write in a later tick', () => {
  const ended = new Transform({ transform: (chunk, encoding, done) => done() });
  ended.push(null);
  ended.write('held');
  assert.equal(ended.writableLength, 4);
});

test('finished waits for pending writes', async () => {
  let written = false;
  const duplex = new Duplex({
    write: (chunk, encoding, done) => setImmediate(() => done(null, written = true)),
  });
  await finished(duplex.end('x'), { readable: false });
  assert.equal(written, true);
});

test('finished judges a closed stream as it is when asked', async () => {
  const writable = sink().destroy();
  const outcome = finished(writable);
  writable.end();
  await assert.rejects(outcome, { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test("finished calls back in its caller's context", async () => {
  const storage = new AsyncLocalStorage();
  const writable = sink();
  const store = new Promise((resolve) => {
    storage.run('caller', stream.finished, writable, () => resolve(storage.getStore()));
  });
  writable.end();
  assert.equal(await store, 'caller');
});

test('pipeline joins iterables, generators and streams', async () => {
  const writable = sink();
  await pipeline(['a', 'b'], shout, writable);
  assert.deepEqual(writable.chunks, ['A', 'B']);
});

test('a failed pipeline settles only when every stream has closed', async () => {
  const source = new Readable({ read: () => source.destroy(new Error('source')) });
  const slow = sink({ destroy: (error, done) => setImmediate(done, error) });
  await assert.rejects(pipeline(source, slow), /source/);
  assert.equal(slow.closed, true);
});

test('pipeline can be aborted, and refuses a destroyed target', async () => {
  const signal = AbortSignal.abort('why');
  await assert.rejects(pipeline(new PassThrough(), sink(), { signal }), { cause: 'why' });
  await assert.rejects(pipeline(new PassThrough(), sink().destroy()),
    { code: 'ERR_STREAM_UNABLE_TO_PIPE' });
});

test('a composed stream finishes without being read', async () => {
  const composed = stream.compose(new PassThrough(), shout);
  await once(composed.end('a'), 'finish');
  assert.deepEqual(await composed.toArray(), ['A']);
});

test('a generator that waits for input can be destroyed', async () => {
  const duplex = Duplex.from(shout).resume();
  await new Promise(setImmediate);
  await once(duplex.destroy(), 'close');
  assert.equal(duplex.closed, true);
});

test('operators chain', async () => {
  const odd = Readable.from([1, 2, 3, 4, 5]).filter((n) => n % 2).map(async (n) => n * 10);
  assert.equal(await odd.drop(1).take(2).reduce((a, b) => a + b), 80);
});

test('each side of a pair reads what the other writes', async () => {
  const [left, right] = stream.duplexPair();
  left.end('ping');
  right.end('pong');
  assert.deepEqual(await Promise.all([right, left].map((side) => side.toArray())),
    [[Buffer.from('ping')], [Buffer.from('pong')]]);
});

test('consumers join a character that is split across chunks', async () => {
  const bytes = [...Buffer.from('"é"')].map((byte) => Buffer.of(byte));
  assert.equal(await consumers.json(Readable.from(bytes)), 'é');
  assert.deepEqual(await consumers.buffer(Readable.from(bytes)), Buffer.from('"é"'));
});

test('a destination that fails at once does not hold up the others', async () => {
  const source = stream.Readable.from(['a', 'b', 'c']);
  const failing = new stream.Writable({ write: (chunk, _, done) => done(new Error('full')) });
  source.pipe(failing).on('error', () => {});
  assert.equal(await consumers.text(source.pipe(new stream.PassThrough())), 'abc');
});

test('a chunk that a destination refuses fails the pipeline', async () => {
  await assert.rejects(pipeline(stream.Readable.from([{}]), new stream.PassThrough()),
    { code: 'ERR_INVALID_ARG_TYPE' });
});

test('pushing what is not a chunk asks for no more', () => {
  assert.equal(new stream.Readable().on('error', () => {}).push(1), false);
});

test('an empty stream ends for a late listener, even if that does not read', async () => {
  const readable = new Readable({ read() {} });
  readable.push(null);
  const seen = [];
  for (const event of ['readable', 'end']) readable.on(event, () => seen.push(event));
  await new Promise(setImmediate);
  assert.deepEqual(seen, ['readable', 'end']);
});

test('finished cleans up after a stream that was closed already', async () => {
  const readable = new Readable({ read() {} });
  await once(readable.destroy(), 'close');
  await assert.rejects(finished(readable, { cleanup: true }), /Premature close/);
  assert.equal(readable.listenerCount('error'), 0);
});
