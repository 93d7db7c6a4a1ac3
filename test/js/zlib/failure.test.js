'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');

for (const name of ['Gunzip', 'Inflate', 'InflateRaw', 'BrotliDecompress', 'ZstdDecompress']) {
  test(`${name} answers no write or flush once its input is corrupt`, async () => {
    const events = [];
    const stream = new zlib[name]().on('error', () => events.push('error'));
    stream.write('something invalid', () => events.push('write'));
    stream.flush(() => events.push('flush'));
    stream.end(() => events.push('end'));
    await new Promise((resolve) => stream.on('close', () => setImmediate(resolve)));
    assert.deepEqual(events, ['error']);
  });
}

test('DecompressionStream fails both its ends on corrupt input', async () => {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const written = writer.write(Buffer.from('something invalid')).then(() => writer.close());
  await Promise.all([
    assert.rejects(written, TypeError),
    assert.rejects(readable.getReader().read(), TypeError),
  ]);
});

test('a further zstd frame is not junk, and a scrap of one is', () => {
  const frame = zlib.zstdCompressSync('a');
  const unpack = (tail, rejectGarbageAfterEnd) =>
    `${zlib.zstdDecompressSync(Buffer.concat([frame, tail]), { rejectGarbageAfterEnd })}`;
  assert.equal(unpack(frame, true), 'aa');
  assert.equal(unpack(Buffer.from('502a4d1800000000', 'hex'), true), 'a');
  assert.equal(unpack(frame.subarray(0, 2), false), 'a');
  assert.throws(() => unpack(frame.subarray(0, 2), true),
    { code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END' });
  assert.throws(() => unpack(frame.subarray(0, -1), true), { code: 'Z_BUF_ERROR' });
});
