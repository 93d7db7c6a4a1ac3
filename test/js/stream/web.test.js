'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable, Writable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');

test('text survives encoding, compression and their reverse', async () => {
  for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
    const stream = ReadableStream.from(['snow \ud83c', '\udf28'])
      .pipeThrough(new TextEncoderStream())
      .pipeThrough(new CompressionStream(format))
      .pipeThrough(new DecompressionStream(format))
      .pipeThrough(new TextDecoderStream());
    assert.equal(await text(stream), 'snow \u{1f328}');
  }
});

test("misuse gets Node's codes", () => {
  const stream = new ReadableStream();
  stream.getReader();
  assert.throws(() => stream.getReader(), { name: 'TypeError', code: 'ERR_INVALID_STATE' });
  assert.throws(() => new ReadableStream({ type: 'x' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new WritableStream(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a web stream can be logged as JSON', () => {
  assert.equal(JSON.stringify([new ReadableStream(), new TransformStream()]), '[{},{}]');
});

test('a duplex survives the trip to the web and back', async () => {
  const duplex = Duplex.fromWeb(Duplex.toWeb(new PassThrough()));
  assert.equal(await text(duplex.end('both ways')), 'both ways');
});

test('an error crosses in both directions', async () => {
  const readable = new Readable({ read: () => readable.destroy(new Error('node')) });
  await assert.rejects(text(Readable.toWeb(readable)), /node/);
  const web = new ReadableStream({ pull: (controller) => controller.error(new Error('web')) });
  await assert.rejects(text(Readable.fromWeb(web)), /web/);
});

test('cancelling the web side destroys the Node side', async () => {
  const readable = new PassThrough();
  await Readable.toWeb(readable).cancel();
  assert.equal(readable.destroyed, true);
});

test('a web sink is closed once, though its stream is ended and destroyed', async () => {
  let closes = 0;
  const writable = Writable.fromWeb(new WritableStream({ close: () => closes++ })).end();
  process.nextTick(() => writable.destroy());
  await once(writable, 'close');
  assert.equal(closes, 1);
});

test('an error after end still aborts a web sink', async () => {
  let reason;
  const writable = Writable.fromWeb(new WritableStream({ abort: (error) => (reason = error) }));
  const [error] = await once(writable.end().destroy(new Error('late')), 'error');
  assert.equal(reason, error);
});

test('pipeline and finished take web streams', async () => {
  const chunks = [];
  const sink = new WritableStream({ write: (chunk) => chunks.push(chunk) });
  await Promise.all([finished(sink), pipeline(Readable.from('ab'), new TransformStream(), sink)]);
  assert.deepEqual(chunks, ['ab']);
});

test('pipeTo needs a destination', async () => {
  await assert.rejects(new ReadableStream().pipeTo(), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a Node stream over a web stream that has been drained ends at its next read', async () => {
  const stream = Readable.fromWeb(new Response(new Uint8Array(200000)).body);
  await new Promise((resolve) => { stream.once('readable', resolve); });
  assert.strictEqual(stream.read(200001).length, 200000);
});
