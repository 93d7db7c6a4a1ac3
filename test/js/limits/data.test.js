// The rows of docs/limits.md that need no network. Huge Buffers cost nothing until they are
// touched, so a refusal that comes before any work on them shows as a small peak of memory.
'use strict';

const assert = require('node:assert/strict');
const { constants, transcode } = require('node:buffer');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');
const { diff, promisify } = require('node:util');
const v8 = require('node:v8');
const vm = require('node:vm');
const zlib = require('node:zlib');

const { folder } = require('../folder.js');
const { inEachStyle } = require('../fs/fixture.js');

const OUT_OF_RANGE = { code: 'ERR_OUT_OF_RANGE' };
const TOO_LONG = { code: 'ERR_STRING_TOO_LONG' };
const LONGEST_STRING = 536_870_888;
const MOST_GROWTH_KIB = 128 * 1024;

async function refuses(action, error) {
  const peak = process.resourceUsage().maxRSS;
  await assert.rejects(async () => action(), error);
  assert.ok(process.resourceUsage().maxRSS - peak < MOST_GROWTH_KIB, 'it did the work first');
}

test('a Buffer that is too large', async () => {
  await refuses(() => Buffer.alloc(2 ** 53), OUT_OF_RANGE);
  await refuses(() => Buffer.alloc(2 ** 50), { name: 'RangeError', message: /allocation failed/ });
});

test('a string that is too long, from any decoder', async () => {
  assert.equal(constants.MAX_STRING_LENGTH, LONGEST_STRING);
  const bytes = Buffer.alloc(LONGEST_STRING + 1);
  for (const encoding of ['utf8', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
    await refuses(() => bytes.toString(encoding), TOO_LONG);
  }
  await refuses(() => Buffer.alloc(2 * bytes.length).toString('utf16le'), TOO_LONG);
  await refuses(() => new StringDecoder().write(bytes), TOO_LONG);
  await refuses(() => transcode(bytes, 'latin1', 'utf8'), TOO_LONG);
  await refuses(() => new TextDecoder().decode(bytes), TOO_LONG);
  await refuses(() => new TextDecoder('x-user-defined').decode(bytes), TOO_LONG);
});

test('nesting that is too deep', async () => {
  const deep = () => Array.from({ length: 100_000 }).reduce((inner) => [inner], []);
  await refuses(() => structuredClone(deep()), RangeError);
  await refuses(() => v8.serialize(deep()), RangeError);
  await refuses(() => assert.deepEqual(deep(), deep()), RangeError);
  await refuses(() => new vm.Script('('.repeat(100_000)), RangeError);
});

test('a difference that is too long to find', () => {
  const kept = (length) =>
    diff(`=${'a'.repeat(length)}`, `=${'b'.repeat(length)}`).filter(([change]) => change === 0);
  assert.deepEqual(kept(100), [[0, '=']]);
  assert.deepEqual(kept(2001), []);
});

test('a heap that is full', (t) => {
  const script = 'ulimit -c 0; exec "$0" --max-old-space-size=16 -e "for (let a; ; ) a = [a]"';
  const run = spawnSync('sh', ['-c', script, process.execPath], { cwd: folder(t)() });
  assert.match(`${run.stderr}`, /JavaScript heap out of memory/);
  assert.equal(run.signal, 'SIGABRT');
});

test('a flag whose name is too long', async () => {
  const flag = `--${'a'.repeat(2000)}`;
  assert.match(`${spawnSync(process.execPath, [flag]).stderr}`, /bad option: --aaa/);
  for (const text of [flag, `--${'\u20ac'.repeat(400)}`]) {
    await refuses(() => v8.setFlagsFromString(text), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('a delay that is too long', async () => {
  const warned = once(process, 'warning');
  await new Promise((resolve) => setTimeout(resolve, 2 ** 31));
  assert.equal((await warned)[0].name, 'TimeoutOverflowWarning');
});

inEachStyle((io) => {
  test('a file that is too large to read whole', async (t) => {
    const file = folder(t, { sparse: '' })('sparse');
    fs.truncateSync(file, 2 ** 31);
    await refuses(() => io.readFile(file), { code: 'ERR_FS_FILE_TOO_LARGE' });
  });

  test('a path or a name that is too long', async () => {
    await refuses(() => io.stat('/'.repeat(4096)), { code: 'ENAMETOOLONG' });
    await refuses(() => io.stat('a'.repeat(256)), { code: 'ENAMETOOLONG' });
    assert.ok((await io.stat('/'.repeat(4095))).isDirectory());
  });
});

test('one read or write that is too large', async (t) => {
  const fd = fs.openSync('/dev/null', 'r+');
  t.after(() => fs.closeSync(fd));
  const bytes = Buffer.alloc(2 ** 31);
  await refuses(() => fs.writeSync(fd, bytes), OUT_OF_RANGE);
  await refuses(() => fs.readSync(fd, bytes, 0, bytes.length), OUT_OF_RANGE);
  await refuses(() => fs.writevSync(fd, new Array(2 ** 32 - 1)), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a glob pattern that is too long', async () => {
  await refuses(() => path.matchesGlob('a', 'a'.repeat(65_537)), /pattern is too long/);
});

test('compressed data that unpacks to too much', async () => {
  // 256 MiB, in members of 1 MiB.
  const packed = Buffer.concat(Array(256).fill(zlib.gzipSync(Buffer.alloc(1 << 20))));
  for (const unpack of [zlib.gunzipSync, promisify(zlib.gunzip)]) {
    await refuses(() => unpack(packed, { maxOutputLength: 1000 }), {
      code: 'ERR_BUFFER_TOO_LARGE',
    });
  }
});

test('too many random bytes', async () => {
  await refuses(() => crypto.randomBytes(2 ** 31), OUT_OF_RANGE);
  await refuses(() => crypto.randomFillSync(Buffer.alloc(2 ** 31)), OUT_OF_RANGE);
  await refuses(() => crypto.getRandomValues(Buffer.alloc(65_537)), { name: 'QuotaExceededError' });
});

test('a key, a password or a salt that is too large', async () => {
  const bytes = Buffer.alloc(2 ** 31);
  await refuses(() => crypto.createHmac('sha1', bytes), OUT_OF_RANGE);
  await refuses(() => crypto.pbkdf2Sync(bytes, '', 1, 1, 'sha1'), OUT_OF_RANGE);
  await refuses(() => crypto.scryptSync('', bytes, 1), OUT_OF_RANGE);
});

test('a derivation that asks too much', async () => {
  await refuses(() => crypto.hkdfSync('sha256', 'key', '', Buffer.alloc(1025), 1), OUT_OF_RANGE);
  await refuses(() => crypto.hkdfSync('sha256', 'key', '', '', 255 * 32 + 1),
    { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  await refuses(() => crypto.scryptSync('', '', 1, { N: 2 ** 20 }),
    { code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS' });
});

test('a value or a statement that is too large for SQLite', () => {
  using db = new (require('node:sqlite').DatabaseSync)(':memory:');
  const code = 'ERR_SQLITE_ERROR';
  assert.throws(() => db.exec('SELECT zeroblob(1000000001)'), { code, message: /too big/ });
  assert.throws(() => db.exec(`SELECT 1${',1'.repeat(2000)}`), { code, message: /many columns/ });
  assert.equal(db.limits.sqlLength, 1e9);
  db.limits.sqlLength = 8;
  assert.throws(() => db.exec('SELECT 12'), { code, message: /too big/ });
});
