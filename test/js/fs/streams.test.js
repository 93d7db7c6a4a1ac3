'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { text } = require('./fixture.js');

test('a range is piped into the middle of a file', async (t) => {
  const at = folder(t, { from: 'abcdefgh', to: '........' });
  const reader = fs.createReadStream(at('from'), { start: 2, end: 6, highWaterMark: 2 });
  const writer = fs.createWriteStream(at('to'), { flags: 'r+', start: 1 });
  await pipeline(reader, writer);
  assert.equal(text(at('to')), '.cdefg..');
  assert.deepEqual([reader.bytesRead, writer.bytesWritten], [5, 5]);
});

test('a read stream opens, gives its data and closes, in that order', async (t) => {
  const stream = fs.createReadStream(folder(t, { f: 'x' })('f'));
  const events = [];
  for (const name of ['open', 'ready', 'data', 'end']) stream.on(name, () => events.push(name));
  await once(stream, 'close');
  assert.deepEqual(events, ['open', 'ready', 'data', 'end']);
  assert.equal(stream.fd, null);
});

test('a failure to open is an error event', async (t) => {
  const [error] = await once(fs.createWriteStream(folder(t)('no/f')), 'error');
  assert.equal(error.code, 'ENOENT');
});

test('a write stream finishes what the system takes only in part', async (t) => {
  const at = folder(t);
  const stingy = {
    ...fs,
    write: (fd, bytes, offset, _, position, done) => fs.write(fd, bytes, offset, 1, position, done),
    writev: undefined,
  };
  const stream = fs.createWriteStream(at('f'), { fs: stingy, start: 0 });
  for (const piece of ['ab', 'cd', 'ef']) stream.write(piece);
  await once(stream.end(), 'close');
  assert.equal(text(at('f')), 'abcdef');
});

test('streams use the functions that node:fs has at the time', async (t) => {
  const file = folder(t, { f: 'x' })('f');
  const spies = ['open', 'read', 'close'].map((name) => t.mock.method(fs, name));
  await once(fs.createReadStream(file).resume(), 'close');
  assert.deepEqual(spies.map((spy) => spy.mock.callCount()), [1, 2, 1]);
});

test('a subclass of the old kind opens the file itself', async (t) => {
  function Opener(path) {
    fs.ReadStream.call(this, path, 'utf8');
  }
  Object.setPrototypeOf(Opener.prototype, fs.ReadStream.prototype);
  Opener.prototype.open = function () {
    fs.open(`${this.path}.real`, (_, fd) => this.emit('open', (this.fd = fd)));
  };
  assert.deepEqual(await new Opener(folder(t, { 'f.real': 'x' })('f')).toArray(), ['x']);
});

for (const sync of [false, true]) {
  test(`Utf8Stream (sync: ${sync}) holds back short writes until it ends`, async (t) => {
    const dest = folder(t)('logs/f');
    const stream = new fs.Utf8Stream({ dest, sync, mkdir: true, minLength: 100, maxLength: 8 });
    const dropped = [];
    stream.on('drop', (data) => dropped.push(data));
    await once(stream, 'ready');
    for (const piece of ['caf\u00e9', 'far too long', '!']) stream.write(piece);
    assert.equal(text(dest), '');
    stream.end();
    await once(stream, 'close');
    assert.deepEqual([text(dest), dropped], ['caf\u00e9!', ['far too long']]);
  });

  test(`Utf8Stream (sync: ${sync}) answers a flush, even if empty or destroyed`, async (t) => {
    const dest = folder(t)('log');
    const stream = new fs.Utf8Stream({ dest, sync, minLength: 100 });
    await once(stream, 'ready');
    stream.flush();
    await once(stream, 'drain');
    stream.write('last');
    const flushed = new Promise((resolve) => stream.flush(resolve));
    stream.destroy();
    assert.ifError(await flushed);
    assert.equal(text(dest), 'last');
  });

  test(`Utf8Stream (sync: ${sync}) starts a new file when reopened`, async (t) => {
    const at = folder(t);
    const stream = new fs.Utf8Stream({ dest: at('log'), sync });
    stream.write('old');
    await once(stream, 'drain');
    fs.renameSync(at('log'), at('log.1'));
    stream.reopen();
    stream.write('new');
    await once(stream, 'drain');
    stream.end();
    await once(stream, 'close');
    assert.deepEqual([text(at('log.1')), text(at('log'))], ['old', 'new']);
  });
}
