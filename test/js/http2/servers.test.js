'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const https = require('node:https');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { host, readAll } = require('../loopback.js');
const { authority, localhost: { key, cert }, node } = require('../tls/certificates.js');
const { pair, responseOf } = require('./pair.js');

const ca = authority.cert;

async function describeRequest(request, response) {
  response.setHeader('Version', request.httpVersion);
  response.writeHead(201).end(`${request.method} ${request.url} ${await readAll(request)}`);
}

test('one listener serves HTTP/2 and HTTP/1.1 over TLS', async (t) => {
  const { server, client, port } = await pair(t, { key, cert, allowHTTP1: true }, { ca });
  server.on('request', describeRequest);
  const { headers, body } =
    await responseOf(client.request({ ':method': 'PUT', ':path': '/a' }).end('body'));
  assert.deepEqual([headers[':status'], headers.version, body], [201, '2.0', 'PUT /a body']);
  const [response] = await once(https.get({ host, port, ca, agent: false }), 'response');
  assert.deepEqual([response.headers.version, await readAll(response)], ['1.1', 'GET / ']);
});

test('without allowHTTP1, a client that names no protocol is told why', async (t) => {
  const { port } = await pair(t, { key, cert }, { ca });
  const [response] = await once(https.get({ host, port, ca, agent: false }), 'response');
  assert.equal(response.statusCode, 403);
  assert.match(await readAll(response), /Missing ALPN Protocol/);
});

test('a response sends the trailers that it has when its body has gone', async (t) => {
  const { server, client } = await pair(t);
  server.on('request', (_request, response) => response.end('body').addTrailers({ sum: 1 }));
  const [trailers] = await once(client.request().resume(), 'trailers');
  assert.equal(trailers.sum, '1');
});

test("Node's client is served", async (t) => {
  const { server, port } = await pair(t);
  server.on('request', describeRequest);
  const { stdout } = await promisify(execFile)(node, ['-e', `
    const client = http2.connect('http://${host}:${port}');
    client.request({ ':method': 'POST' }).end('x'.repeat(200000))
      .on('close', () => client.close()).pipe(process.stdout);`]);
  assert.equal(stdout, `POST / ${'x'.repeat(200000)}`);
});

test('a listener that throws loses no other request of the same read', async (t) => {
  const { server, client } = await pair(t);
  const caught = [];
  process.setUncaughtExceptionCaptureCallback((error) => caught.push(error));
  t.after(() => process.setUncaughtExceptionCaptureCallback(null));
  server.on('request', (request, response) => {
    response.end(request.url);
    throw request.url;
  });
  const paths = ['/1', '/2', '/3'];
  const responses = await Promise.all(paths.map((path) =>
    responseOf(client.request({ ':path': path }))));
  assert.deepEqual([responses.map(({ body }) => body), caught], [paths, paths]);
});
