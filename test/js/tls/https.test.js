'use strict';

const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const https = require('node:https');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { failure, listen, readAll } = require('../loopback.js');
const { authority, issue, localhost, node } = require('./certificates.js');

const ca = authority.cert;
const run = async (...args) => (await promisify(execFile)(...args)).stdout;
const trusting = { env: { NODE_EXTRA_CA_CERTS: authority.certFile } };

async function describeRequest(request, response) {
  const { alpnProtocol } = request.socket;
  response.end(`${request.method} ${request.url} ${alpnProtocol} ${await readAll(request)}`);
}

const serve = (t, handler = describeRequest) => listen(t, https.createServer(localhost, handler));

async function get(...args) {
  const [response] = await once(https.get(...args), 'response');
  return readAll(response);
}

test('curl talks to the server', async (t) => {
  const { port } = await serve(t);
  const output = await run('curl', ['-qsS', '--noproxy', '*', '--cacert', authority.certFile,
    '--data', 'body', `https://127.0.0.1:${port}/path`]);
  assert.equal(output, 'POST /path http/1.1 body');
});

for (const [name, runtime] of [['Node', node], ['gyre', process.execPath]]) {
  test(`fetch in ${name} talks to the server`, async (t) => {
    const { port } = await serve(t);
    const program = `fetch('https://127.0.0.1:${port}/').then((r) => r.text()).then(console.log)`;
    assert.equal(await run(runtime, ['-e', program], trusting), 'GET / http/1.1 \n');
  });
}

test('the client talks to a server in Node', async (t) => {
  const program = `const server = require('https').createServer(${JSON.stringify(localhost)},
    (request, response) => response.end(request.socket.servername));
    server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`;
  const child = spawn(node, ['-e', program]);
  t.after(() => child.kill());
  const port = Number(await once(child.stdout, 'data'));
  assert.equal(await get(`https://localhost:${port}/`, { ca, family: 4 }), 'localhost');
});

test('an untrusted server fails the request', async (t) => {
  const place = await listen(t, https.createServer(issue('localhost'), assert.fail));
  assert.equal((await failure(https.get(place))).code, 'DEPTH_ZERO_SELF_SIGNED_CERT');
});

test('a connection is used again, but not by a request that trusts less', async (t) => {
  const place = await serve(t, (request, response) => response.end(`${request.socket.remotePort}`));
  assert.equal(await get({ ...place, ca }), await get({ ...place, ca }));
  assert.equal((await failure(https.get(place))).code, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
  const pinned = https.get({ ...place, ca, checkServerIdentity: () => new Error('not pinned') });
  assert.equal((await failure(pinned)).message, 'not pinned');
});

test('an agent resumes the session of its last connection', async (t) => {
  const place = await serve(t, ({ socket }, response) => {
    response.end(`${socket.isSessionReused()}`);
  });
  const agent = new https.Agent({ ca });
  assert.equal(await get({ ...place, agent }), 'false');
  assert.equal(await get({ ...place, agent }), 'true');
});

test('a large body reaches a reader that pauses', async (t) => {
  const body = Buffer.alloc(8 << 20, 'abc');
  const place = await serve(t, (request, response) => response.end(body));
  const [response] = await once(https.get({ ...place, ca }), 'response');
  const chunks = [];
  for await (const chunk of response) {
    chunks.push(chunk);
    await new Promise(setImmediate);
  }
  assert.ok(Buffer.concat(chunks).equals(body));
});

test('an http: URL is refused', () => {
  assert.throws(() => https.get('http://127.0.0.1/'), { code: 'ERR_INVALID_PROTOCOL' });
});

test("a refused certificate is reported before the request's waiting writes fail", async (t) => {
  const request = https.request({ ...await serve(t), method: 'POST' });
  const seen = [];
  request.on('error', ({ code }) => seen.push(code));
  request.write('x', (error) => seen.push(error.syscall));
  await new Promise((resolve) => request.end().on('close', resolve));
  assert.deepEqual(seen, ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'write']);
});

test('a wrapper of write() is called once for a write that has a callback', async (t) => {
  const request = https.request({ ...await serve(t), ca, method: 'POST' });
  const { mock } = t.mock.method(request, 'write');
  request.write('x', () => {});
  await once(request.end(), 'response');
  assert.equal(mock.callCount(), 1);
});
