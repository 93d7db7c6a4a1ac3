'use strict';

const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { gzipSync } = require('node:zlib');
const { listen } = require('../loopback.js');
const { run } = require('../run.js');
const { echo, serve, serveRaw, urlOf } = require('./peers.js');

test('fetch follows a redirect and decodes compressed JSON', async (t) => {
  const target = await serve(t, ({ url, headers }, response) => {
    if (url === '/') response.writeHead(302, { Location: '/moved' }).end();
    else response.setHeader('Content-Encoding', 'gzip').end(gzipSync(JSON.stringify(headers)));
  });
  const response = await fetch(new Request(urlOf(target), { headers: new Headers({ A: 'b' }) }));
  const { a, 'user-agent': agent } = await response.json();
  assert.deepEqual([response.url, a, agent], [urlOf(target, '/moved'), 'b', 'node']);
});

test('a form with a file makes the round trip', async (t) => {
  const target = await serve(t, (request, response) => {
    echo(request, response.setHeader('Content-Type', request.headers['content-type']));
  });
  const body = new FormData();
  body.set('name', 'żółw');
  body.set('file', new Blob(['contents']), 'a.txt');
  const form = await (await fetch(urlOf(target), { method: 'POST', body })).formData();
  assert.deepEqual([form.get('name'), form.get('file').name, await form.get('file').text()],
    ['żółw', 'a.txt', 'contents']);
});

test('bodies stream in both directions', async (t) => {
  const { readable: body, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  writer.write('one');
  const url = urlOf(await serve(t, echo));
  const response = await fetch(url, { method: 'PUT', body, duplex: 'half' });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  assert.equal((await reader.read()).value, 'one');
  writer.close();
  assert.equal((await reader.read()).done, true);
});

test('a signal aborts a fetch with its reason', async (t) => {
  const controller = new AbortController();
  const target = await serve(t, () => controller.abort('enough'));
  await assert.rejects(fetch(urlOf(target), controller), (reason) => reason === 'enough');
});

test('a failed fetch names its cause', async (t) => {
  const error = await fetch(urlOf(await serveRaw(t, 'SSH-2.0\r\n'))).catch((reason) => reason);
  assert.deepEqual([error.message, error.cause.name], ['fetch failed', 'HTTPParserError']);
});

test('a Response needs no network', async () => {
  const response = Response.json({ a: 1 }, { status: 201 });
  assert.equal(await response.clone().text(), '{"a":1}');
  assert.deepEqual([response.constructor.name, response.status], ['Response', 201]);
  assert.equal(await (await fetch('data:,hi')).text(), 'hi');
});

test('setGlobalProxyFromEnv routes fetch and http until it is undone', async (t) => {
  const url = urlOf(await serve(t, (request, response) => response.writeHead(200).end()));
  const proxy = await serve(t, (request, response) => response.writeHead(202).end());
  const statuses = async () =>
    [(await fetch(url)).status, (await once(http.get(url), 'response'))[0].resume().statusCode];
  const restore = http.setGlobalProxyFromEnv({ http_proxy: urlOf(proxy) });
  assert.deepEqual(await statuses(), [202, 202]);
  restore();
  assert.deepEqual(await statuses(), [200, 200]);
});

test('a WebSocket sends and receives messages, and closes', async (t) => {
  const server = http.createServer().on('upgrade', ({ headers }, socket) => {
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.write('HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: websocket\r\n' +
      `Sec-WebSocket-Accept: ${accept}\r\n\r\n`);
    // Returns each short frame without its mask.
    socket.on('data', (frame) => {
      const payload = frame.subarray(6).map((byte, index) => byte ^ frame[2 + (index % 4)]);
      socket.write(Buffer.from([frame[0], payload.length, ...payload]));
      if (frame[0] === 0x88) socket.end();
    });
  });
  const socket = new WebSocket(urlOf(await listen(t, server)).replace('http', 'ws'));
  await once(socket, 'open');
  socket.send('hello');
  const [message] = await once(socket, 'message');
  assert.deepEqual([message instanceof MessageEvent, message.data], [true, 'hello']);
  socket.close(4000, 'done');
  const [{ code, reason, wasClean }] = await once(socket, 'close');
  assert.deepEqual([code, reason, wasClean], [4000, 'done', true]);
});

test('WebAssembly compiles a response, if that is of its type', async () => {
  const empty = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
  const typed = new Response(empty, { headers: { 'content-type': 'application/wasm' } });
  const { instance } = await WebAssembly.instantiateStreaming(Promise.resolve(typed));
  assert.ok(instance instanceof WebAssembly.Instance);
  await assert.rejects(WebAssembly.compileStreaming(new Response(empty)),
    { code: 'ERR_WEBASSEMBLY_RESPONSE' });
});

test('a head limit that is no size is refused, rather than failing on every read', () => {
  const { HTTPParser } = require('node:_http_common');
  for (const limit of [-1, 0.5, 'text']) {
    const initialize = () => new HTTPParser().initialize(HTTPParser.REQUEST, {}, limit);
    assert.throws(initialize, /maxHeaderSize/);
  }
});

function usesEveryClass() {
  const headers = { a: 'b' };
  const request = new Request('http://a.test', { method: 'POST', body: new FormData(), headers });
  const { reason } = new CloseEvent('close', { reason: 'done' });
  fetch('data:,fetched', { method: 'POST', body: 'x', headers }).then(async (response) => {
    const made = new Response('made', { headers });
    console.log(request.headers.get('a'), reason, await response.text(), await made.text());
  });
}

for (const first of ['CloseEvent', 'EventSource', 'FormData', 'Headers', 'Request', 'WebSocket']) {
  test(`the classes, which load lazily, all work if ${first} is the first`, () => {
    const program = `${first}; (${usesEveryClass})()`;
    const { stdout } = run(['--experimental-eventsource', '-e', program]);
    assert.equal(stdout, 'b done fetched made\n');
  });
}
