'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { listen } = require('../loopback.js');
const { ask, echo, exchange, serve, serveRaw } = require('./peers.js');

const post = (fields, body = '') => `POST / HTTP/1.1\r\nHost: a\r\n${fields}\r\n\r\n${body}`;
const refusal = (status) =>
  `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
const CHUNKED = 'Transfer-Encoding: chunked';

for (const [name, bytes, code, status = 400] of [
  ['an unknown method', 'FETCH / HTTP/1.1\r\n\r\n', 'INVALID_METHOD'],
  ['a method of RTSP', 'FLUSH / HTTP/1.1\r\n\r\n', 'INVALID_CONSTANT'],
  ['a TLS greeting', '\x16\x03\x01', 'INVALID_METHOD'],
  ['a control character in the path', 'GET /\x01 HTTP/1.1\r\n\r\n', 'INVALID_URL'],
  ['an unknown version', 'GET / HTTP/1.7\r\n\r\n', 'INVALID_VERSION'],
  ['a space before the colon', post('A : b'), 'INVALID_HEADER_TOKEN'],
  ['a folded header', post('A: b\r\n c'), 'INVALID_HEADER_TOKEN'],
  ['a bare CR', post('A: b\rC: d'), 'LF_EXPECTED'],
  ['a bare LF', post('A: b\nC: d'), 'CR_EXPECTED'],
  ['two lengths', post('Content-Length: 1\r\nContent-Length: 1'), 'UNEXPECTED_CONTENT_LENGTH'],
  ['a negative length', post('Content-Length: -1'), 'INVALID_CONTENT_LENGTH'],
  ['a length after a coding', post(`${CHUNKED}\r\nContent-Length: 1`), 'INVALID_CONTENT_LENGTH'],
  ['a coding after a length', post(`Content-Length: 1\r\n${CHUNKED}`), 'INVALID_TRANSFER_ENCODING'],
  ['a coding after chunked', post(`${CHUNKED}, gzip`), 'INVALID_TRANSFER_ENCODING'],
  ['a head that ends in a bare LF', 'GET / HTTP/1.1\r\nHost: a\r\n\n', 'INVALID_HEADER_TOKEN'],
  ['a bare LF after a chunk size', post(CHUNKED, '1\na'), 'CR_EXPECTED'],
  ['a space after a chunk size', post(CHUNKED, '1 ;a\r\na'), 'INVALID_CHUNK_SIZE'],
  ['a chunk longer than its size', post(CHUNKED, '1\r\nab'), 'STRICT'],
  ['a bad chunk size', post(CHUNKED, 'xyz\r\n'), 'INVALID_CHUNK_SIZE'],
  ['a line feed in a quoted extension', post(CHUNKED, '1;a="b\nc"\r\na'), 'STRICT'],
  ['a tab after chunked', post(`${CHUNKED}\t`), 'INVALID_TRANSFER_ENCODING'],
  ['headers past 16 KiB', post(`A: ${'a'.repeat(16 * 1024)}`), 'HEADER_OVERFLOW', 431],
  ['long extensions', post(CHUNKED, `1;${'a'.repeat(17_000)}`), 'CHUNK_EXTENSIONS_OVERFLOW', 413],
]) {
  test(`${name} gets ${status} and a closed connection`, async (t) => {
    const server = http.createServer(() => {});
    const target = await listen(t, server);
    assert.equal(await exchange(target, bytes), refusal(status));
    exchange(target, bytes);
    const [error] = await once(server, 'clientError');
    assert.equal(error.code, `HPE_${code}`);
  });
}

test('headers just under 16 KiB are taken', async (t) => {
  const response = await ask({ ...await serve(t, echo), headers: { A: 'a'.repeat(16_300) } });
  assert.equal(response.statusCode, 200);
});

test('trailers have a limit of their own', async (t) => {
  const target = await serve(t, (request, response) => {
    request.on('error', () => {}).on('end', () => response.end()).resume();
  });
  const field = (size) => `A: ${'a'.repeat(size)}`;
  const send = (size) => exchange(target,
    post(`${CHUNKED}\r\nConnection: close\r\n${field(10_000)}`, `0\r\n${field(size)}\r\n\r\n`));
  assert.match(await send(10_000), /^HTTP\/1.1 200/);
  assert.equal(await send(16 * 1024), refusal(431));
});

test("headersTimeout starts again at a request's first byte", () => {
  const program = `
    const options = { headersTimeout: 1000, connectionsCheckingInterval: 20 };
    const server = http.createServer(options, (request, response) => response.end());
    const [near, far] = stream.duplexPair();
    server.listen(0, '127.0.0.1', () => server.emit('connection', far));
    setTimeout(() => near.write('GET / HTTP/1.0\\r\\n'), 700);
    setTimeout(() => near.write('\\r\\n'), 1400);
    near.once('data', (reply) => console.log(\`\${reply}\`.slice(0, 12)) || process.exit());`;
  assert.equal(`${execFileSync(process.execPath, ['--virtual-time', '-e', program])}`,
    'HTTP/1.1 200\n');
});

test('HTTP/1.1 without Host gets 400', async (t) => {
  assert.match(await exchange(await serve(t, echo), 'GET / HTTP/1.1\r\n\r\n'), /^HTTP\/1.1 400/);
});

for (const [limit, bytes] of [
  ['headersTimeout', 'GET / HTTP/1.1\r\nHost'],
  ['requestTimeout', post('Content-Length: 2', 'a')],
]) {
  test(`a request slower than ${limit} gets 408`, async (t) => {
    const target = await serve(t, { [limit]: 20, connectionsCheckingInterval: 10 }, () => {});
    assert.equal(await exchange(target, bytes), refusal(408));
  });
}

test('a reset fails its own connection, and the server carries on', async (t) => {
  const server = http.createServer(echo);
  const target = await listen(t, server);
  const socket = net.connect(target);
  socket.write(post('Content-Length: 2', 'a'));
  await once(socket, 'data');
  socket.resetAndDestroy();
  const [error] = await once(server, 'clientError');
  assert.equal(error.code, 'ECONNRESET');
  assert.equal((await ask({ ...target, method: 'PUT' }, 'still here')).body, 'still here');
});

test('CR and LF are refused wherever they could split a message', () => {
  for (const bad of ['a\rb', 'a\nb', 'a\u010ab']) {
    const response = new http.ServerResponse({ method: 'GET' });
    for (const [code, attempt] of [
      ['ERR_INVALID_CHAR', () => response.writeHead(200, { A: bad })],
      ['ERR_INVALID_CHAR', () => response.setHeader('A', bad)],
      ['ERR_INVALID_CHAR', () => response.appendHeader('A', ['fine', bad])],
      ['ERR_INVALID_CHAR', () => response.addTrailers({ A: bad })],
      ['ERR_INVALID_CHAR', () => response.writeEarlyHints({ link: '</a>', A: bad })],
      ['ERR_INVALID_ARG_VALUE', () => response.writeEarlyHints({ link: `</a>; b="${bad}"` })],
      ['ERR_INVALID_CHAR', () => response.writeHead(200, bad)],
      ['ERR_INVALID_HTTP_TOKEN', () => response.setHeader(bad, 'a')],
      ['ERR_INVALID_HTTP_TOKEN', () => http.request({ method: bad })],
      ['ERR_UNESCAPED_CHARACTERS', () => http.request({ path: `/${bad}` })],
    ]) {
      assert.throws(attempt, { code }, String(attempt));
    }
  }
});

test('a value that gains a line break after it was set is refused', () => {
  const values = ['fine'];
  const response = new http.ServerResponse({ method: 'GET' }).setHeader('A', values);
  values.push('a\r\nB: c');
  assert.throws(() => response.writeHead(200), { code: 'ERR_INVALID_CHAR' });
});

for (const [name, reply, code] of [
  ['is not HTTP', 'SSH-2.0\r\n', 'HPE_INVALID_CONSTANT'],
  ['is framed twice', `HTTP/1.1 200 OK\r\n${CHUNKED}\r\nContent-Length: 1\r\n\r\n`,
    'HPE_INVALID_CONTENT_LENGTH'],
  ['never comes', '', 'ECONNRESET'],
  ['is cut short', 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc', 'ECONNRESET'],
]) {
  test(`a response that ${name} is an error`, async (t) => {
    await assert.rejects(ask(await serveRaw(t, reply)), { code });
  });
}

test('insecureHTTPParser takes padded chunk sizes and bare line feeds', async (t) => {
  const target = await serveRaw(t,
    `HTTP/1.1 200 OK\r\n${CHUNKED}\r\n\r\n2  \r\nab\r\n1;x\nc1\r\nd\n0\nA: \x01\n\n`);
  const { body, trailers } = await ask({ ...target, insecureHTTPParser: true });
  assert.deepEqual([body, trailers.a], ['abcd', '\x01']);
});

test('insecureHTTPParser still refuses a chunk size that is not a number', async (t) => {
  const target = await serve(t, { insecureHTTPParser: true }, echo);
  assert.equal(await exchange(target, post(CHUNKED, '-1\r\n')), refusal(400));
});
