'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { folder } = require('../folder.js');
const { inEachStyle, text } = require('./fixture.js');

const CHUNK = 512 * 1024;

inEachStyle((io) => {
  test('reads back what was written, on both sides of the one-trip limit', async (t) => {
    const at = folder(t);
    for (const size of [0, 1, CHUNK, CHUNK + 1, 2 * CHUNK + 7]) {
      const data = Buffer.alloc(size, 'abcdefg');
      await io.writeFile(at('f'), data);
      assert.ok(data.equals(await io.readFile(at('f'))), `${size} bytes`);
      assert.ok(data.toString() === (await io.readFile(at('f'), 'utf8')), `${size} characters`);
    }
  });

  test('keeps a byte order mark and CRLF, and replaces bad UTF-8', async (t) => {
    const at = folder(t, { f: Buffer.from('efbbbf610d0aff', 'hex') });
    assert.equal(await io.readFile(at('f'), 'utf8'), '\ufeffa\r\n\ufffd');
  });

  test('encodes and decodes as asked', async (t) => {
    const at = folder(t);
    await io.writeFile(at('f'), '6869', 'hex');
    await io.appendFile(at('f'), new Uint16Array([0x2121]));
    assert.equal(await io.readFile(at('f'), { encoding: 'base64' }), btoa('hi!!'));
  });

  test('takes a URL or bytes as the path', async (t) => {
    const at = folder(t, { 'a b#%.txt': 'x' });
    assert.equal(await io.readFile(pathToFileURL(at('a b#%.txt')), 'utf8'), 'x');
    assert.equal(await io.readFile(new TextEncoder().encode(at('a b#%.txt')), 'utf8'), 'x');
  });

  test('reads a file that claims to be empty', async () => {
    assert.match(await io.readFile('/proc/self/status', 'utf8'), /^Name:/);
  });

  test("reads into the caller's buffer, or says that it is too small", async (t) => {
    const at = folder(t, { f: 'hello' });
    const buffer = Buffer.alloc(7);
    assert.equal((await io.readFile(at('f'), { buffer })).length, 5);
    assert.equal(buffer.toString(), 'hello\0\0');
    await assert.rejects(io.readFile(at('f'), { buffer: () => Buffer.alloc(2) }), {
      code: 'ERR_INVALID_ARG_VALUE',
    });
  });

  test('names the call that failed', async (t) => {
    const at = folder(t, { f: 'kept' });
    await assert.rejects(io.readFile(at('no')), {
      message: `ENOENT: no such file or directory, open '${at('no')}'`,
      errno: -2,
      path: at('no'),
    });
    await assert.rejects(io.readFile(at()), { code: 'EISDIR', syscall: 'read' });
    await assert.rejects(io.writeFile(at('f'), 'x', { flag: 'r' }), { syscall: 'write' });
    await assert.rejects(io.writeFile(at('f'), 'x', { flag: 'wx' }), { code: 'EEXIST' });
  });

  test('leaves the file alone when the arguments are wrong', async (t) => {
    const at = folder(t, { f: 'kept' });
    await assert.rejects(io.writeFile(at('f'), 5), { code: 'ERR_INVALID_ARG_TYPE' });
    await assert.rejects(io.writeFile(at('f'), 'x', 'morse'), { code: 'ERR_INVALID_ARG_VALUE' });
    await assert.rejects(io.writeFile(`${at('f')}\0`, 'x'), { code: 'ERR_INVALID_ARG_VALUE' });
    assert.equal(text(at('f')), 'kept');
  });

  test('refuses a file above 2 GiB, and closes it', async (t) => {
    const at = folder(t, { f: '' });
    await io.truncate(at('f'), 2 ** 31);
    const open = fs.readdirSync('/proc/self/fd').length;
    await assert.rejects(io.readFile(at('f')), { code: 'ERR_FS_FILE_TOO_LARGE' });
    assert.equal(fs.readdirSync('/proc/self/fd').length, open);
  });
});

test('reads a descriptor from its position and leaves it open', (t) => {
  const fd = fs.openSync(folder(t, { f: 'abcdef' })('f'));
  fs.readSync(fd, Buffer.alloc(2));
  assert.equal(fs.readFileSync(fd, 'utf8'), 'cdef');
  fs.closeSync(fd);
});

test('writes an async iterable', async (t) => {
  const at = folder(t);
  async function* pieces() {
    yield 'a';
    yield Buffer.from('b');
  }
  await fs.promises.writeFile(at('f'), pieces());
  assert.equal(text(at('f')), 'ab');
});

test('a signal stops a read that is under way', async (t) => {
  const controller = new AbortController();
  const file = folder(t, { f: Buffer.alloc(2 * CHUNK) })('f');
  const reading = fs.promises.readFile(file, { signal: controller.signal });
  controller.abort('enough');
  await assert.rejects(reading, { name: 'AbortError', cause: 'enough' });
});
