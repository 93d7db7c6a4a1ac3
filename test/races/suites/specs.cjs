// A suite of asynchronous specs with no race, for Mocha and node:test alike. With PLANT_RACE set,
// the store acknowledges a write before it has reached the disk.
'use strict';
const assert = require('node:assert');
const { execFile } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const http = require('node:http');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

function withTimeout(promise, ms) {
  let timer;
  const timeout = new Promise((_, reject) => { timer = setTimeout(reject, ms, new Error('timed out')); });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

module.exports = ({ describe, it, before, after }) => {
  let dir;
  before(async () => { dir = await fsp.mkdtemp(path.join(os.tmpdir(), 'specs-')); });
  after(() => fsp.rm(dir, { recursive: true }));

  describe('timers', () => {
    it('retries with a growing pause', async () => {
      const start = Date.now();
      for (let pause = 100; pause <= 800; pause *= 2) await sleep(pause);
      assert.ok(Date.now() - start >= 1490);
    });

    it('prefers the quicker of two sleeps', async () => {
      assert.strictEqual(await Promise.race([sleep(200, 'slow'), sleep(10, 'quick')]), 'quick');
    });

    it('times out on what never comes', () => assert.rejects(withTimeout(new Promise(() => {}), 20), /timed out/));

    it('hears an event that is emitted later', async () => {
      const emitter = new EventEmitter();
      setImmediate(() => emitter.emit('ready', 7));
      assert.deepStrictEqual(await once(emitter, 'ready'), [7]);
    });
  });

  describe('files', () => {
    it('reads back what was written side by side', async () => {
      const names = ['a', 'b', 'c', 'd', 'e'].map((name) => path.join(dir, name));
      await Promise.all(names.map((name) => fsp.writeFile(name, name)));
      assert.deepStrictEqual(await Promise.all(names.map((name) => fsp.readFile(name, 'utf8'))), names);
    });

    it('reads within a timeout', () => withTimeout(fsp.readFile(__filename), 200));

    it('reads within a timeout that is never cleared', () => Promise.race([
      fsp.stat(__filename),
      new Promise((_, reject) => setTimeout(reject, 150, new Error('timed out'))),
    ]));

    it('compresses through a pipeline', async () => {
      const packed = path.join(dir, 'specs.gz');
      await pipeline(fs.createReadStream(__filename), zlib.createGzip(), fs.createWriteStream(packed));
      assert.deepStrictEqual(zlib.gunzipSync(await fsp.readFile(packed)), fs.readFileSync(__filename));
    });
  });

  describe('services', () => {
    it('stores and serves a note', async () => {
      const file = path.join(dir, 'note');
      const server = http.createServer(async (req, res) => {
        if (req.method === 'GET') return res.end(await fsp.readFile(file).catch(() => 'none'));
        const saved = fsp.writeFile(file, req.url.slice(1));
        if (!process.env.PLANT_RACE) await saved;
        res.end();
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${server.address().port}/`;
      try {
        await (await fetch(`${url}milk`, { method: 'PUT' })).text();
        await sleep(5);
        assert.strictEqual(await (await fetch(url)).text(), 'milk');
      } finally {
        server.close();
      }
    });

    it('echoes a large message', async () => {
      const server = net.createServer((peer) => peer.pipe(peer));
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const message = Buffer.alloc(300_000, 'echo');
      const socket = net.connect(server.address().port, '127.0.0.1').end(message);
      assert.deepStrictEqual(Buffer.concat(await socket.toArray()), message);
      server.close();
    });

    it('runs a command', async () => {
      assert.strictEqual((await promisify(execFile)('/bin/sh', ['-c', 'echo done'])).stdout, 'done\n');
    });
  });
};
