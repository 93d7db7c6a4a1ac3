'use strict';

// gyre's servers and clients against those of Node and curl.

const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { listen } = require('../loopback.js');
const { authority, localhost, node } = require('../tls/certificates.js');
const { ask, echo, serve, urlOf } = require('./peers.js');

async function run(program, args, extra) {
  const env = { PATH: process.env.PATH, ...extra };
  return (await promisify(execFile)(program, args, { env })).stdout;
}

/** Runs the server that `source` makes in Node, and resolves to its port. */
async function serveFromNode(t, source) {
  const program = `const server = ${source};
    server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
    process.stdin.on('end', process.exit).resume();`;
  const child = spawn(node, ['-e', program], { stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => child.stdin.end());
  return Number(String(await once(child.stdout, 'data')));
}

test('curl uploads in chunks, after 100 Continue, twice on one connection', async (t) => {
  const url = urlOf(await serve(t, echo));
  const output = await run('curl', ['-qsS', '-H', 'Transfer-Encoding: chunked', '-H',
    'Expect: 100-continue', '-d', 'body', '-w', ' %{num_connects};', url, url]);
  assert.equal(output, 'body 1;body 0;');
});

test("Node's fetch talks to the server", async (t) => {
  const program = `const response = await fetch(process.argv[1], { method: 'PUT', body: 'żółw' });
    console.log(await response.text());`;
  assert.equal(await run(node, ['-e', program, urlOf(await serve(t, echo))]), 'żółw\n');
});

test('the client and fetch talk to a server in Node', async (t) => {
  const port = await serveFromNode(t, 'http.createServer((from, to) => from.pipe(to))');
  assert.equal((await ask({ host: '127.0.0.1', port, method: 'PUT' }, 'żółw')).body, 'żółw');
  assert.equal(await (await fetch(urlOf({ port }), { method: 'PUT', body: 'b' })).text(), 'b');
});

test('fetch verifies a secure server, and speaks HTTP/2 if that offers it', async (t) => {
  const port = await serveFromNode(t, `http2.createSecureServer(
    { ...${JSON.stringify(localhost)}, allowHTTP1: true },
    (from, to) => to.end(from.httpVersion))`);
  const url = `https://127.0.0.1:${port}/`;
  const error = await fetch(url).catch((reason) => reason);
  assert.equal(error.cause.code, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
  const program = `console.log(await (await fetch('${url}')).text())`;
  const env = { NODE_EXTRA_CA_CERTS: authority.certFile };
  assert.equal(await run(process.execPath, ['-e', program], env), '2.0\n');
});

test('a secure request goes through a tunnel, and verifies the far end', async (t) => {
  const origin = await listen(t, https.createServer(localhost, echo));
  const asked = [];
  const proxy = await listen(t, http.createServer().on('connect', ({ url }, near) => {
    asked.push(url);
    near.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    near.pipe(net.connect(origin).on('error', () => {})).pipe(near);
  }));
  const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: urlOf(proxy) } });
  const put = (ca) =>
    once(https.request({ ...origin, method: 'PUT', agent, ca }).end('a'), 'response');
  assert.equal(await text((await put(authority.cert))[0]), 'a');
  await assert.rejects(put(), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  assert.deepEqual(asked, Array(2).fill(`127.0.0.1:${origin.port}`));
});

test('the proxy variables count only with --use-env-proxy', async (t) => {
  const url = urlOf(await serve(t, (request, response) => response.writeHead(200).end()));
  const proxy = await serve(t, (request, response) => response.writeHead(202).end());
  const env = { HTTP_PROXY: urlOf(proxy) };
  const program = `const { status } = await fetch('${url}');
    http.get('${url}', (response) => console.log(status, response.resume().statusCode));`;
  assert.equal(await run(process.execPath, ['-e', program], env), '200 200\n');
  assert.equal(await run(process.execPath, ['--use-env-proxy', '-e', program], env), '202 202\n');
});
