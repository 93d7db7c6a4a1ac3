'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');
const { text } = require('./fixture.js');

test('a positioned read or write leaves the current position alone', (t) => {
  const at = folder(t, { f: 'abcdef' });
  const fd = fs.openSync(at('f'), 'r+');
  const buffer = Buffer.alloc(4, '.');
  assert.equal(fs.readSync(fd, buffer, { offset: 1, length: 2, position: 4n }), 2);
  assert.equal(buffer.toString(), '.ef.');
  fs.writeSync(fd, 'Z', 5);
  fs.writeSync(fd, Buffer.from('xAy'), 1, 1);
  fs.closeSync(fd);
  assert.equal(text(at('f')), 'AbcdeZ');
});

test('promisified transfers give the count and the data', async (t) => {
  const fd = fs.openSync(folder(t)('f'), 'w+');
  t.after(() => fs.closeSync(fd));
  const buffers = [Buffer.from('ab'), Buffer.from('c')];
  assert.deepEqual(await promisify(fs.writev)(fd, buffers), { bytesWritten: 3, buffer: buffers });
  const into = [Buffer.alloc(1), Buffer.alloc(2)];
  assert.equal((await promisify(fs.readv)(fd, into, 0)).bytesRead, 3);
  assert.equal(into.join(), 'a,bc');
});

test('a range outside the buffer is refused', (t) => {
  const fd = fs.openSync(folder(t)('f'), 'w+');
  t.after(() => fs.closeSync(fd));
  for (const transfer of [fs.readSync, fs.writeSync]) {
    assert.throws(() => transfer(fd, Buffer.alloc(2), 1, 2, 0), { code: 'ERR_OUT_OF_RANGE' });
    assert.throws(() => transfer(fd, Buffer.alloc(2), -1, 1, 0), { code: 'ERR_OUT_OF_RANGE' });
  }
});

test('an empty read still calls back later', async () => {
  const order = [];
  await new Promise((resolve) => {
    fs.read(0, Buffer.alloc(1), 0, 0, null, () => resolve(order.push('callback')));
    order.push('returned');
  });
  assert.deepEqual(order, ['returned', 'callback']);
});

test('a FileHandle closes after the calls in flight, and then refuses more', async (t) => {
  const at = folder(t);
  const handle = await fs.promises.open(at('f'), 'w');
  const writing = handle.writeFile(['a', 'b', 'c']);
  await handle.close();
  await writing;
  assert.equal(text(at('f')), 'abc');
  assert.equal(handle.fd, -1);
  await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });
});

test('a FileHandle gives lines, and closes with its stream', async (t) => {
  const handle = await fs.promises.open(folder(t, { f: 'one\r\ntwo\n' })('f'));
  const closed = new Promise((resolve) => handle.on('close', resolve));
  assert.deepEqual(await Array.fromAsync(handle.readLines()), ['one', 'two']);
  await closed;
});

test('a FileHandle gives one web stream', async (t) => {
  const handle = await fs.promises.open(folder(t, { f: 'web' })('f'));
  const chunks = await Array.fromAsync(handle.readableWebStream());
  assert.equal(Buffer.concat(chunks).toString(), 'web');
  assert.throws(() => handle.readableWebStream(), { code: 'ERR_INVALID_STATE' });
  assert.throws(() => structuredClone(handle, { transfer: [handle] }), { name: 'DataCloneError' });
  await handle.close();
});

test('a Blob reads its file late, and not once it has changed', async (t) => {
  const at = folder(t, { f: 'abcdef' });
  const blob = await fs.openAsBlob(at('f'), { type: 'text/plain' });
  assert.deepEqual([blob.size, blob.type], [6, 'text/plain']);
  assert.equal(await blob.slice(2, 4).text(), 'cd');
  fs.appendFileSync(at('f'), 'g');
  await assert.rejects(blob.text(), { name: 'NotReadableError' });
});
