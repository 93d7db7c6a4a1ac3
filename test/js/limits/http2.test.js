// The rows of docs/limits.md on HTTP/2.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const { PassThrough, duplexPair } = require('node:stream');
const { test } = require('node:test');
const { pair, responseOf } = require('../http2/pair.js');
const { failure } = require('../loopback.js');

const [DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, CONTINUATION] = [0, 1, 3, 4, 6, 7, 9];
const [ACK, END_HEADERS] = [1, 4];
const { NGHTTP2_ENHANCE_YOUR_CALM, NGHTTP2_REFUSED_STREAM } = http2.constants;
const CALM = /NGHTTP2_ENHANCE_YOUR_CALM/;

/** POST http://a/, from HPACK's static table. */
const REQUEST = [0x83, 0x86, 0x84, 0x01, 0x01, 0x61];

function frame(type, flags, id, payload = []) {
  const bytes = Buffer.from([...Array(9).fill(0), ...payload]);
  bytes.writeUIntBE(payload.length, 0, 3);
  bytes.set([type, flags], 3);
  bytes.writeUInt32BE(id, 5);
  return bytes;
}

const many = (count, make) => Array.from({ length: count }, (_, i) => make(2 * i + 1)).flat();
const request = (id) => frame(HEADERS, END_HEADERS, id, REQUEST);

/** Gives a server's session some frames at once, in memory, and says what it made of them. */
async function outcomeOf(frames, options) {
  const [near, far] = duplexPair();
  const outcome = { streams: 0, resets: [], error: undefined, saidGoaway: false };
  const session = http2.performServerHandshake(far, options)
    .on('stream', (stream) => stream.on('error', () => {}) && outcome.streams++)
    .on('error', (error) => (outcome.error = error));
  const output = near.pipe(new PassThrough()).toArray();
  const preface = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
  near.write(Buffer.concat([preface, frame(SETTINGS, 0, 0), ...frames]));
  await new Promise(setImmediate);
  const closed = new Promise((resolve) => session.on('close', resolve));
  session.destroy();
  await closed;
  const bytes = Buffer.concat(await output);
  for (let at = 0; at < bytes.length; at += 9 + bytes.readUIntBE(at, 3)) {
    if (bytes[at + 3] === RST_STREAM) outcome.resets.push(bytes.readUInt32BE(at + 9));
    if (bytes[at + 3] === GOAWAY && bytes.readUInt32BE(at + 13) !== 0) outcome.saidGoaway = true;
  }
  return outcome;
}

test('streams past maxConcurrentStreams', async () => {
  const settings = { maxConcurrentStreams: 2 };
  const early = await outcomeOf(many(3, request), { settings });
  assert.deepEqual([early.streams, early.resets], [2, [NGHTTP2_REFUSED_STREAM]]);
  const warned = await outcomeOf([frame(SETTINGS, ACK, 0), ...many(3, request)], { settings });
  assert.deepEqual([warned.streams, warned.error.code], [2, 'ERR_HTTP2_ERROR']);
});

test('streams past the memory of a session, and too many of those in a row', async () => {
  const full = await outcomeOf(many(1100, request), { maxSessionMemory: 1 });
  assert.deepEqual([full.streams, full.error], [1000, undefined]);
  assert.deepEqual(full.resets, Array(100).fill(NGHTTP2_ENHANCE_YOUR_CALM));
  const { error } = await outcomeOf(many(1101, request), { maxSessionMemory: 1 });
  assert.equal(error.code, 'ERR_HTTP2_ERROR');
});

test('an unsent body counts against the memory of a session', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.end(Buffer.alloc(11e6)));
  await once(client.request(), 'response');
  assert.match((await failure(client.request())).message, CALM);
});

test('streams that are reset as fast as they are opened', async () => {
  const resets = (count) =>
    many(count, (id) => [request(id), frame(RST_STREAM, 0, id, [0, 0, 0, 8])]);
  assert.equal((await outcomeOf(resets(1000))).error, undefined);
  const { error, saidGoaway, streams } = await outcomeOf(resets(3000));
  assert.deepEqual([error.code, saidGoaway, streams], ['ERR_HTTP2_ERROR', true, 1001]);
  assert.equal((await outcomeOf(resets(50), { streamResetBurst: 5 })).streams, 6);
});

test('invalid frames', async () => {
  const empty = (count) => [request(1), ...many(count, () => frame(DATA, 0, 1))];
  const codeAfter = async (count, options) => (await outcomeOf(empty(count), options)).error?.code;
  assert.equal(await codeAfter(1000), undefined);
  assert.match(await codeAfter(1002), /^ERR_HTTP2_/);
  assert.equal(await codeAfter(6, { maxSessionInvalidFrames: 5 }), undefined);
  assert.equal(
    await codeAfter(7, { maxSessionInvalidFrames: 5 }), 'ERR_HTTP2_TOO_MANY_INVALID_FRAMES');
});

test('pings to answer, continuations and settings', async () => {
  const cases = [
    [1000, (count) => many(count - 1, () => frame(PING, 0, 0, Array(8).fill(0)))],
    [8, (count) =>
      [frame(HEADERS, 0, 1, REQUEST), ...many(count, () => frame(CONTINUATION, 0, 1))]],
    [32, (count) => [frame(SETTINGS, 0, 0, many(count, () => [0, 99, 0, 0, 0, 0]))]],
  ];
  for (const [limit, frames] of cases) {
    assert.equal((await outcomeOf(frames(limit))).error, undefined, `${limit}`);
    assert.equal((await outcomeOf(frames(limit + 1))).error?.code, 'ERR_HTTP2_ERROR', `${limit}`);
  }
});

test('fields that are too many, or too large', async (t) => {
  const { server, client } = await pair(t, { settings: { maxHeaderListSize: 10_000 } });
  server.on('stream', (stream) => stream.end('served'));
  const fields = (count) => Object.fromEntries(many(count - 4, (n) => [[`f${n}`, 1]]));
  assert.equal((await responseOf(client.request(fields(128)))).body, 'served');
  assert.match((await failure(client.request(fields(129)))).message, CALM);
  assert.match((await failure(client.request({ a: 'a'.repeat(10_000) }))).message, CALM);
  const unsent = client.request({ a: 'a'.repeat(65_536) }).on('error', () => {});
  assert.equal((await once(unsent, 'frameError'))[1], http2.constants.NGHTTP2_FRAME_SIZE_ERROR);
});

test('pings and settings of our own that wait for an answer', async (t) => {
  const { client } = await pair(t);
  assert.deepEqual(many(11, () => client.ping(() => {})), [...Array(10).fill(true), false]);
  many(11, () => client.settings({}));
  assert.equal((await failure(client)).code, 'ERR_HTTP2_MAX_PENDING_SETTINGS_ACK');
});
