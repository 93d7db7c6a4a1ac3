// usage: gyre --expose-gc workload.cjs MILLISECONDS
// Does rounds of mixed work in the current folder, and prints what it holds between them as JSON.
'use strict';

const assert = require('node:assert/strict');
const { execFile, fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { setImmediate: turn, setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

const { useCluster, useDatabase, useDatagrams, useHttp2 } = require('./services.cjs');

const SAMPLES = 60;
const REST_MS = 100;
const ROUNDS_PER_FORK = 50;
const BODY = 'soak '.repeat(4000);

const agent = new http.Agent({ keepAlive: true });
const connections = new Set();
const server = http.createServer((request, response) => {
  if (request.url === '/endless') response.write(BODY);
  else request.pipe(response);
});
server.on('connection', (socket) => {
  connections.add(socket.on('close', () => connections.delete(socket)));
});

const address = (path) => `http://127.0.0.1:${server.address().port}${path}`;
const times = (count, action) => Promise.all(Array.from({ length: count }, action));

async function echo(options) {
  const request = http.request(address('/'), { method: 'POST', ...options }).end(BODY);
  const [response] = await once(request, 'response');
  assert.equal(await text(response), BODY);
}

async function useHttp() {
  await times(8, () => echo({ agent }));
  await times(2, () => echo({ agent: false }));
  const fetched = await fetch(address('/'), { method: 'POST', body: BODY });
  assert.equal(await fetched.text(), BODY);
  const [abandoned] = await once(http.get(address('/endless'), { agent: false }), 'response');
  abandoned.destroy();
}

async function useFiles() {
  const folder = await fs.promises.mkdtemp('round-');
  const watcher = fs.watch(folder);
  await Promise.all([once(watcher, 'change'), fs.promises.writeFile(`${folder}/a`, BODY)]);
  watcher.close();
  await times(8, async () => assert.equal(await fs.promises.readFile(`${folder}/a`, 'utf8'), BODY));
  await assert.rejects(fs.promises.readFile(`${folder}/missing`), { code: 'ENOENT' });
  const source = await fs.promises.open(`${folder}/a`);
  await pipeline(source.createReadStream(), zlib.createGzip(), fs.createWriteStream(`${folder}/b`));
  assert.equal((await Array.fromAsync(await fs.promises.opendir(folder))).length, 2);
  await fs.promises.rm(folder, { recursive: true });
}

async function useChildren(round) {
  assert.equal((await promisify(execFile)('echo', ['text'])).stdout, 'text\n');
  await assert.rejects(promisify(execFile)('./missing'), { code: 'ENOENT' });
  const waiting = spawn('cat');
  waiting.kill();
  await once(waiting, 'close');
  if (round % ROUNDS_PER_FORK !== 0) return;
  const child = fork('-e', ['process.once("message", (message) => process.send(message))']);
  child.send(BODY);
  const [[reply]] = await Promise.all([once(child, 'message'), once(child, 'close')]);
  assert.equal(reply, BODY);
}

async function useWorker(round) {
  const worker = new Worker(`
    const { parentPort } = require('node:worker_threads');
    require('node:fs').watch('.').unref();
    parentPort.once('message', (message) => parentPort.postMessage(message));`, { eval: true });
  worker.postMessage(BODY);
  const ended = once(worker, 'exit');
  assert.deepEqual(await once(worker, 'message'), [BODY]);
  if (round % 2 === 0) worker.terminate();
  await ended;
}

async function useTimers(round) {
  // Each duration has a list of its own, which must go when its last timer does.
  for (let i = 0; i < 20; i++) {
    clearTimeout(setTimeout(assert.fail, 1e6 + round * 20 + i).refresh());
  }
  await times(20, (_, index) => sleep(index % 4));
  await times(20, () => turn());
  const signal = AbortSignal.timeout(1);
  await assert.rejects(sleep(1e6, null, { signal }), { name: 'AbortError' });
}

/** Idle connections come and go with the clock, so they are closed before anything is counted. */
async function sample(rounds) {
  await Promise.all([...connections].map((socket) => once(socket.destroy(), 'close')));
  await sleep(REST_MS);
  globalThis.gc();
  await sleep(REST_MS);
  globalThis.gc();
  const { rss, heapUsed, external } = process.memoryUsage();
  const descriptors = fs.readdirSync('/proc/self/fd').length;
  console.log(JSON.stringify({ rounds, rss, heapUsed, external, descriptors }));
}

async function main(duration) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const start = performance.now();
  let round = 0;
  for (let taken = 1; performance.now() - start < duration; taken++) {
    do {
      await Promise.all([
        useHttp(), useFiles(), useChildren(round), useWorker(round), useTimers(round),
        useHttp2(BODY), useDatagrams(BODY), useDatabase(BODY, round),
        round % ROUNDS_PER_FORK === 0 && useCluster(),
      ]);
      await sleep(REST_MS);
      round++;
    } while (performance.now() - start < duration * taken / SAMPLES);
    await sample(round);
  }
  server.close();
}

main(Number(process.argv[2]));
