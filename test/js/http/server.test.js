'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { listen } = require('../loopback.js');
const { ask, echo, exchange, serve } = require('./peers.js');

const head = (line, fields = '') => `${line} HTTP/1.1\r\nHost: a\r\n${fields}\r\n`;
const CLOSE = 'Connection: close\r\n';

test('a body given whole gets a length in bytes', async (t) => {
  const target = await serve(t, (request, response) => response.setHeader('A', 'b').end('é'));
  assert.equal(await exchange(target, head('GET /', CLOSE)),
    `HTTP/1.1 200 OK\r\nA: b\r\n${CLOSE}Content-Length: 2\r\n\r\n\xc3\xa9`);
});

test('a body given in parts has a chunk for each callback, and may have trailers', async (t) => {
  const target = await serve(t, (request, response) => {
    response.write('o');
    response.write('');
    response.write(Buffer.from('ne'), () => response.end('four'));
    response.addTrailers({ Sum: 7 });
  });
  assert.equal(await exchange(target, head('GET /', CLOSE)), `HTTP/1.1 200 OK\r\n${CLOSE}` +
    'Transfer-Encoding: chunked\r\n\r\n3\r\none\r\n4\r\nfour\r\n0\r\nSum: 7\r\n\r\n');
});

test('text in each encoding is sent as its bytes', async (t) => {
  const cases = [['6869', 'hex'], ['aGk=', 'base64'], ['h', 'utf16le'], ['é', 'latin1']];
  const target = await serve(t, ({ url }, response) => response.end(...cases[url.slice(1)]));
  for (const [index, [data, encoding]] of cases.entries()) {
    const reply = await exchange(target, head(`GET /${index}`, CLOSE));
    assert.equal(reply.split('\r\n\r\n')[1], Buffer.from(data, encoding).toString('latin1'));
  }
});

test('HTTP/1.0 gets a body that ends with the connection', async (t) => {
  const target = await serve(t, (request, response) => response.write('a', () => response.end()));
  assert.equal(await exchange(target, 'GET / HTTP/1.0\r\n\r\n'),
    `HTTP/1.1 200 OK\r\n${CLOSE}\r\na`);
});

test('HEAD, 204 and 304 send no body', async (t) => {
  const target = await serve(t, ({ url }, response) => response.writeHead(url.slice(1)).end('x'));
  for (const line of ['HEAD /200', 'GET /204', 'GET /304']) {
    assert.match(await exchange(target, head(line, CLOSE)), /close\r\n\r\n$/);
  }
});

test('repeated request headers are joined, listed or dropped by name', async (t) => {
  const server = http.createServer((request, response) => response.end());
  const fields = ['A', 'Cookie', 'Set-Cookie', 'ETag'].map((key) => `${key}: 1\r\n${key}: 2\r\n`);
  exchange(await listen(t, server), head('GET /', fields.join('')));
  const [{ headers, headersDistinct }] = await once(server, 'request');
  assert.deepEqual({ ...headers },
    { 'host': 'a', 'a': '1, 2', 'cookie': '1; 2', 'set-cookie': ['1', '2'], 'etag': '1' });
  assert.deepEqual(headersDistinct.etag, ['1', '2']);
});

test('a request that comes a byte at a time is read whole', async (t) => {
  const [client, socket] = require('node:stream').duplexPair();
  const server = http.createServer().on('clientError', assert.ifError);
  const arrived = once(server, 'request');
  server.emit('connection', socket);
  t.after(() => socket.destroy());
  const bytes =
    `${head('PUT /x', 'Transfer-Encoding: chunked\r\n')}2;e=1\r\nab\r\n0\r\nT: v\r\n\r\n`;
  for (const byte of bytes) client.write(byte);
  const [request] = await arrived;
  assert.deepEqual([request.url, await text(request), request.trailers.t], ['/x', 'ab', 'v']);
});

test('pipelined responses leave in the order of their requests', async (t) => {
  const waiting = [];
  const target = await serve(t, (request, response) => {
    if (waiting.unshift(response) === 3) for (const each of waiting) each.end(each.req.url);
  });
  const reply = await exchange(target, head('GET /a') + head('GET /b') + head('GET /c', CLOSE));
  assert.deepEqual(reply.match(/\/[abc]/g), ['/a', '/b', '/c']);
});

test('a client that pipelines and does not read is no longer read from', async (t) => {
  const server = http.createServer((request, response) => response.end(Buffer.alloc(8 << 20)));
  const client = net.connect(await listen(t, server)).on('error', () => {});
  client.write(head('GET /') + head('GET /'));
  const [{ socket }] = await once(server, 'request');
  assert.equal(socket.isPaused(), true);
  client.write(head('GET /last', CLOSE));
  client.resume();
  assert.equal((await once(server, 'request'))[0].url, '/last');
});

test('a large response that waits its turn does not keep out the next request', async (t) => {
  const server = http.createServer((request, response) => {
    if (request.url !== '/large') return;
    response.end(Buffer.alloc(1 << 20));
    client.write(head('GET /next'));
  });
  const client = net.connect(await listen(t, server)).on('error', () => {});
  client.write(head('GET /unanswered') + head('GET /large'));
  const urls = [];
  await new Promise((done) => server.on('request', ({ url }) => urls.push(url) > 2 && done()));
  assert.deepEqual(urls, ['/unanswered', '/large', '/next']);
});

test('Expect: 100-continue is answered before the body is sent', async (t) => {
  const request = http.request({
    ...await serve(t, echo), agent: false, method: 'PUT', headers: { Expect: '100-continue' },
  });
  await once(request, 'continue');
  const [response] = await once(request.end('late'), 'response');
  assert.equal(await text(response), 'late');
});

test('any other expectation gets 417', async (t) => {
  const response = await ask({ ...await serve(t, echo), headers: { Expect: 'more' } });
  assert.equal(response.statusCode, 417);
});

for (const [event, request] of [
  ['upgrade', head('GET /', 'Connection: upgrade\r\nUpgrade: echo\r\n')],
  ['connect', head('CONNECT a:1')],
]) {
  test(`'${event}' hands over the socket and the bytes after the head`, async (t) => {
    const server = http.createServer().on(event, (message, socket, rest) => socket.end(rest));
    assert.equal(await exchange(await listen(t, server), `${request}early`), 'early');
  });
}

test('a slow reader holds the writer back, and gets every byte', async (t) => {
  const server = http.createServer();
  const request = http.get({ ...await listen(t, server), agent: false });
  const [, response] = await once(server, 'request');
  const block = Buffer.alloc(8 * 1024 * 1024);
  const answered = once(request, 'response');
  assert.equal(response.write(block), false);
  response.once('drain', () => response.end(block));
  const [reply] = await answered;
  assert.equal(await reply.reduce((size, part) => size + part.length, 0), 2 * block.length);
});

test('a client that leaves aborts its request and closes the response', async (t) => {
  const server = http.createServer();
  const socket = net.connect(await listen(t, server));
  socket.write(head('PUT /', 'Content-Length: 9\r\n'));
  const [request, response] = await once(server, 'request');
  socket.destroy();
  const [[error]] = await Promise.all([once(request, 'error'), once(response, 'close')]);
  assert.deepEqual([error.code, request.aborted, response.writableEnded],
    ['ECONNRESET', true, false]);
});

test('an idle connection is closed after keepAliveTimeout', async (t) => {
  const target = await serve(t, { keepAliveTimeout: 1, keepAliveTimeoutBuffer: 0 }, echo);
  assert.match(await exchange(target, head('GET /')), /Connection: keep-alive/);
});

test('close() ends idle connections', async (t) => {
  const server = http.createServer({ keepAliveTimeout: 0 }, echo);
  const socket = net.connect(await listen(t, server));
  socket.write(head('GET /'));
  await once(socket, 'data');
  await server[Symbol.asyncDispose]();
  assert.equal(server.listening, false);
});

test('requests past maxRequestsPerSocket get 503', async (t) => {
  const server = Object.assign(http.createServer(echo), { maxRequestsPerSocket: 1 });
  const reply = await exchange(await listen(t, server), head('GET /') + head('GET /', CLOSE));
  assert.deepEqual(reply.match(/(?<=HTTP\/1.1 )\d+/g), ['200', '503']);
});

for (const [name, respond, expected] of [
  ['before UTF-8 text', (response) => response.end('a'), '\xc3\xa9'],
  ['that is flushed', (response) => { response.flushHeaders(); response.end(); }, '\xc3\xa9'],
  ['before bytes', (response) => response.end(Buffer.from('a')), '\xe9'],
  ['before a chunk', (response) => { response.write('a'); response.end(); }, '\xe9'],
]) {
  test(`a head ${name} is encoded as Node does it`, async (t) => {
    const target = await serve(t, (request, response) =>
      respond(response.setHeader('A', 'é').setHeader('Content-Disposition', 'é')));
    const { headers } = await ask(target);
    assert.deepEqual([headers.a, headers['content-disposition']], [expected, '\xe9']);
  });
}
