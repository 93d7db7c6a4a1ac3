'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http2 = require('node:http2');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');
const { failure } = require('../loopback.js');
const { pair, responseOf } = require('./pair.js');

const POST = { ':method': 'POST' };
const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM, PADDING_STRATEGY_MAX } = http2.constants;

const echo = (stream) => stream.pipe(stream);
const roundTrip = (session) => promisify(session.ping).call(session);

test('bodies larger than every window arrive whole, side by side', async (t) => {
  const { server, client } = await pair(t, { paddingStrategy: PADDING_STRATEGY_MAX });
  server.on('stream', echo);
  const bodies = [...'abc'].map((letter) => Buffer.alloc(1_500_000, `${letter}1234567`));
  const echoes = await Promise.all(bodies.map((body) => client.request(POST).end(body).toArray()));
  echoes.forEach((chunks, index) => assert.ok(Buffer.concat(chunks).equals(bodies[index])));
});

test('a stream that is not read holds its writer back, and no other', async (t) => {
  const { server, client } = await pair(t);
  server.once('stream', () => server.on('stream', echo));
  const unread = client.request(POST).end(Buffer.alloc(1e6));
  assert.equal((await responseOf(client.request(POST).end('other'))).body, 'other');
  await roundTrip(client);
  assert.equal(unread.writableFinished, false);
  unread.destroy();
});

test('fields are joined, kept apart or refused as in Node', async (t) => {
  const { server, client } = await pair(t);
  client.request({
    'Cookie': ['a=1', 'b=2'], 'set-cookie': 'c', 'x': [1, 2], 'secret': 's', 'split': 'a\r\nb: c',
    [http2.sensitiveHeaders]: ['Secret'],
  });
  const [, headers] = await once(server, 'stream');
  assert.deepEqual([headers.cookie, headers['set-cookie'], headers.x], ['a=1; b=2', ['c'], '1, 2']);
  assert.deepEqual([headers.split, headers.b], [undefined, undefined]);
  assert.ok(headers[http2.sensitiveHeaders].includes('secret'));
  const codes = {
    ERR_HTTP2_INVALID_CONNECTION_HEADERS: { connection: 'close' },
    ERR_HTTP2_HEADER_SINGLE_VALUE: { etag: ['a', 'b'] },
    ERR_HTTP2_INVALID_PSEUDOHEADER: { ':other': 1 },
    ERR_INVALID_HTTP_TOKEN: { 'a b': 1 },
  };
  for (const [code, bad] of Object.entries(codes)) {
    assert.throws(() => client.request(bad), { code });
  }
});

test('information, a push, a body and trailers come in order', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    stream.additionalHeaders({ ':status': 103 });
    stream.pushStream({ ':path': '/pushed' }, (_error, pushed) => pushed.end('more'));
    stream.respond({}, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ sum: 1 })).end('body');
  });
  const events = [];
  const stream = client.request();
  for (const name of ['headers', 'response', 'data', 'trailers', 'end']) {
    stream.on(name, () => events.push(name));
  }
  const push = new Promise((resolve) => client.on('stream', async (pushed, headers) =>
    resolve([headers[':path'], `${await pushed.toArray()}`])));
  await once(stream, 'close');
  assert.deepEqual(events, ['headers', 'response', 'data', 'trailers', 'end']);
  assert.deepEqual(await push, ['/pushed', 'more']);
});

test('a reset reaches the other side with its code, and spares the session', async (t) => {
  const { server, client } = await pair(t);
  server.once('stream', (stream) => stream.on('error', () => {}).close(NGHTTP2_REFUSED_STREAM));
  assert.match((await failure(client.request())).message, /NGHTTP2_REFUSED_STREAM/);
  const controller = new AbortController();
  const aborted = failure(client.request(POST, { signal: controller.signal }));
  const [stream] = await once(server, 'stream');
  controller.abort();
  await once(stream, 'close');
  assert.deepEqual([stream.rstCode, (await aborted).code], [NGHTTP2_CANCEL, 'ABORT_ERR']);
});

test('a response that is cut short is not taken for a whole one', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    stream.write('half');
    stream.close(NGHTTP2_CANCEL);
  });
  const stream = client.request().resume();
  await once(stream, 'close');
  assert.equal(stream.rstCode, NGHTTP2_CANCEL);
});

test('a closing server finishes the streams that it has', async (t) => {
  const { server, client } = await pair(t);
  const response = responseOf(client.request());
  const [stream] = await once(server, 'stream');
  server.close();
  await once(client, 'goaway');
  assert.equal((await failure(client.request())).code, 'ERR_HTTP2_GOAWAY_SESSION');
  stream.end('last');
  await Promise.all([once(server, 'close'), once(client, 'close')]);
  assert.equal((await response).body, 'last');
});

test('a file is sent whole or in part', async (t) => {
  const at = folder(t, { file: '0123456789'.repeat(20_000) });
  const { server, client } = await pair(t);
  server.on('stream', (stream, { range }) => stream.respondWithFile(at('file'), {},
    range ? { offset: 3, length: 4 } : {}));
  assert.equal((await responseOf(client.request())).body, '0123456789'.repeat(20_000));
  const { headers, body } = await responseOf(client.request({ range: 'some' }));
  assert.deepEqual([headers['content-length'], body], ['4', '3456']);
});

test('a buffer that is taken away after its write is sent as zeros', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', echo);
  const bytes = new Uint8Array(5000).fill(1);
  const stream = client.request(POST).end(bytes);
  bytes.buffer.transfer();
  assert.deepEqual(Buffer.concat(await stream.toArray()), Buffer.alloc(5000));
});

test("a request's events keep its async context, over any duplex stream", async () => {
  const [near, far] = duplexPair();
  http2.performServerHandshake(far).on('stream', echo);
  const client = http2.connect('http://localhost', { createConnection: () => near });
  const storage = new AsyncLocalStorage();
  const stores = await Promise.all([1, 2].map((store) => storage.run(store, () =>
    new Promise((resolve) => {
      client.request(POST).end('a').on('data', () => resolve(storage.getStore()));
    }))));
  assert.deepEqual(stores, [1, 2]);
  client.destroy();
});
