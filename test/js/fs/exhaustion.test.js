'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');

const { folder } = require('../folder.js');
const { inEachStyle } = require('./fixture.js');

const FULL = { code: 'ENOSPC', message: /^ENOSPC: no space left on device, / };

inEachStyle((io) => {
  test('a full disk fails a write of any size', async () => {
    await assert.rejects(io.writeFile('/dev/full', 'text'), FULL);
    await assert.rejects(io.appendFile('/dev/full', Buffer.alloc(1 << 20)), FULL);
  });
});

test('a full disk fails a write stream, which then closes', async () => {
  const stream = fs.createWriteStream('/dev/full').end('text');
  await assert.rejects(once(stream, 'finish'), FULL);
  assert.equal(stream.fd, null);
});

test('a full disk fails a Utf8Stream', async () => {
  const stream = new fs.Utf8Stream({ dest: '/dev/full' });
  stream.write('text');
  await assert.rejects(once(stream, 'drain'), FULL);
  stream.destroy();
});

/** Runs `main` in a process that is under the shell's `limit`, and gives what it returns. */
function underLimit(t, limit, main) {
  const script = `(${main})(require('fs')).then((result) => console.log(JSON.stringify(result)))`;
  const args = ['-c', `ulimit ${limit} && exec "$0" -e "$1"`, process.execPath, script];
  return JSON.parse(execFileSync('sh', args, { cwd: folder(t, { f: 'text' })() }));
}

test('at the descriptor limit each call gives EMFILE, and works again below it', (t) => {
  const outcomes = underLimit(t, '-n 40', async (files) => {
    const attempts = [
      () => files.readFileSync('f'),
      () => files.promises.readFile('f'),
      () => files.promises.writeFile('g', ''),
      () => files.promises.readdir('.'),
      () => files.promises.opendir('.').then((dir) => dir.close()),
      () => files.promises.copyFile('f', 'g'),
      () => files.createReadStream('f').toArray(),
      () => files.watch('f').close(),
    ];
    async function attemptAll() {
      const codes = new Set();
      for (const attempt of attempts) {
        codes.add(await Promise.try(attempt).then(() => 'done', (error) => error.code));
      }
      return [...codes];
    }
    const held = [];
    await Promise.try(() => {
      for (;;) held.push(files.openSync('f'));
    }).catch(() => {});
    const atLimit = await attemptAll();
    for (const fd of held) files.closeSync(fd);
    return [atLimit, await attemptAll()];
  });
  assert.deepEqual(outcomes, [['EMFILE'], ['done']]);
});

test('a write that is cut short by the limit on file size is an error', (t) => {
  const code = underLimit(t, '-f 1', (files) =>
    files.promises.writeFile('g', Buffer.alloc(4096)).catch((error) => error.code));
  assert.equal(code, 'EFBIG');
});
