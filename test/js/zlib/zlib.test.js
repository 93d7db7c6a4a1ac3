'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const TEXT = Array.from({ length: 5000 }, (_, i) => i * i).join(' ');
const className = (verb) => verb[0].toUpperCase() + verb.slice(1);

for (const [pack, unpack] of [
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['gzip', 'gunzip'],
  ['gzip', 'unzip'],
  ['brotliCompress', 'brotliDecompress'],
  ['zstdCompress', 'zstdDecompress'],
]) {
  const packed = zlib[`${pack}Sync`](TEXT);

  test(`${unpack} undoes ${pack} at once, on the pool and as a stream`, async () => {
    assert.ok(packed.length < TEXT.length / 2);
    assert.equal(`${zlib[`${unpack}Sync`](await promisify(zlib[pack])(TEXT))}`, TEXT);
    const stream = zlib[`create${className(unpack)}`]({ chunkSize: 1024, highWaterMark: 1 });
    stream.write(packed.subarray(0, 3));
    assert.equal(`${await buffer(stream.end(packed.subarray(3)))}`, TEXT);
  });

  test(`${unpack} reports input that is cut short`, async () => {
    const error = { code: 'Z_BUF_ERROR', message: 'unexpected end of file' };
    assert.throws(() => zlib[`${unpack}Sync`](packed.subarray(0, -5)), error);
    await assert.rejects(promisify(zlib[unpack])(packed.subarray(0, -5)), error);
  });

  test(`maxOutputLength bounds ${unpack}`, async () => {
    const [options, error] = [{ maxOutputLength: 100 }, { code: 'ERR_BUFFER_TOO_LARGE' }];
    assert.throws(() => zlib[`${unpack}Sync`](packed, options), error);
    await assert.rejects(promisify(zlib[unpack])(packed, options), error);
  });

  test(`a flush of ${pack} lets ${unpack} read what came before`, async () => {
    const packer = zlib[`create${className(pack)}`]();
    const unpacker = packer.pipe(zlib[`create${className(unpack)}`]());
    packer.write('so far');
    packer.flush();
    assert.equal(`${await once(unpacker, 'data')}`, 'so far');
    packer.end();
  });
}

test('gzip members and zstd frames may follow one another', () => {
  const twice = (bytes) => Buffer.concat([bytes, bytes, Buffer.alloc(3)]);
  assert.equal(`${zlib.gunzipSync(twice(zlib.gzipSync('a')))}`, 'aa');
  assert.equal(`${zlib.zstdDecompressSync(twice(zlib.zstdCompressSync('a')))}`, 'aa');
  assert.throws(() => zlib.gunzipSync(twice(zlib.gzipSync('a')), { rejectGarbageAfterEnd: true }),
    { code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END' });
});

test('corrupt input is an error with the library\'s code', () => {
  assert.throws(() => zlib.gunzipSync('nonsense'), { code: 'Z_DATA_ERROR', errno: -3 });
  assert.throws(() => zlib.zstdDecompressSync('nonsense'), { code: 'ZSTD_error_prefix_unknown' });
});

test('a dictionary is needed to undo what it packed', () => {
  const dictionary = Buffer.from(TEXT);
  const packed = zlib.deflateSync('1 4 9 16', { dictionary });
  assert.equal(`${zlib.inflateSync(packed, { dictionary })}`, '1 4 9 16');
  assert.throws(() => zlib.inflateSync(packed), { code: 'Z_NEED_DICT' });
});

test('params changes the level of what follows', async () => {
  const stream = zlib.createDeflate();
  const packed = buffer(stream);
  stream.write('packed');
  await promisify(stream.params).call(stream, 0, zlib.constants.Z_DEFAULT_STRATEGY);
  stream.end('stored stored stored');
  assert.ok((await packed).includes('stored stored stored'));
  assert.equal(`${zlib.inflateSync(await packed)}`, 'packedstored stored stored');
});

test('a stream may be destroyed while the pool works on it', async () => {
  const stream = zlib.createGzip().end(TEXT).on('data', assert.fail);
  await once(stream.destroy(), 'close');
  assert.equal(stream._closed, true);
});

test('options are checked', () => {
  assert.throws(() => zlib.createGzip({ level: 10 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => zlib.brotliCompressSync('', { params: { 99: 1 } }),
    { code: 'ERR_BROTLI_INVALID_PARAM' });
});

test('crc32 can be continued', () => {
  assert.equal(zlib.crc32('6789', zlib.crc32('', zlib.crc32('12345'))), 0xcbf43926);
});

test('a package can inflate into the buffer of a stream, as pngjs does', () => {
  const input = zlib.deflateSync('pixels');
  const { _handle, _outBuffer, _outOffset, _chunkSize, _writeState } = new zlib.Inflate();
  _handle.writeSync(zlib.constants.Z_FINISH, input, 0, input.length, _outBuffer, _outOffset,
    _chunkSize);
  assert.equal(_outBuffer.toString('utf8', 0, _chunkSize - _writeState[0]), 'pixels');
});
