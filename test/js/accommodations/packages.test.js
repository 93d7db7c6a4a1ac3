'use strict';

// The internals that popular packages rely on, each used here as its package uses it.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { PassThrough, duplexPair } = require('node:stream');
const { test } = require('node:test');
const tls = require('node:tls');
const zlib = require('node:zlib');
const { host, listen, readAll } = require('../loopback.js');
const { authority, localhost } = require('../tls/certificates.js');

/** Keeps a socket from connecting, and resolves to what would tell it that it has. */
async function intercept(socket) {
  const { promise, resolve } = Promise.withResolvers();
  socket.prependOnceListener('connectionAttempt', () => Object.assign(socket._handle, {
    connect: (request) => void resolve(() => request.oncomplete(0)),
    readStart: () => 0,
    readStop: () => 0,
  }));
  return promise;
}

test('@mswjs/interceptors completes a connection and takes its writes', async (t) => {
  const socket = net.connect(await listen(t, net.createServer(assert.fail)));
  const written = [];
  socket._writeGeneric = (isList, data, _encoding, done) => {
    written.push(isList ? data.map(({ chunk }) => chunk) : data);
    done();
  };
  (await intercept(socket))();
  assert.equal(socket.readyState, 'open');
  socket.write('a');
  socket.cork();
  socket.write('b');
  await once(socket.end('c'), 'finish');
  assert.deepEqual(written, ['a', ['b', 'c']]);
});

test('@mswjs/interceptors fakes a handshake', async (t) => {
  const socket = tls.connect({ ...await listen(t, net.createServer(assert.fail)), mark: 1 });
  const symbol = Object.getOwnPropertySymbols(socket)
    .find(({ description }) => description === 'connect-options');
  assert.equal(socket[symbol].mark, 1);
  const handle = Object.assign(socket._handle,
    { start() {}, getCipher: () => 'fake', getALPNNegotiatedProtocol: () => 'h2' });
  (await intercept(socket))();
  const events = Promise.all([once(socket, 'secureConnect'), once(socket, 'session')]);
  handle.onhandshakedone();
  handle.onnewsession(1, 'session');
  assert.deepEqual(await events, [[], ['session']]);
  assert.deepEqual([socket.getCipher(), socket.alpnProtocol, socket.secureConnecting],
    ['fake', 'h2', false]);
});

test('@mswjs/interceptors gives a socket the handle of a real connection', async (t) => {
  const place = await listen(t, tls.createServer(localhost, (peer) => peer.pipe(peer)));
  const [socket, real] = [0, 1].map(() => tls.connect({ ...place, ca: authority.cert }));
  await Promise.all([intercept(socket), once(real, 'secureConnect')]);
  socket._handle.close();
  Object.assign(socket, { _handle: real._handle, connecting: false }).emit('secure');
  assert.equal(socket.authorized && socket.getPeerCertificate().subject.CN, 'localhost');
  socket.end('echo');
  assert.equal(await readAll(real), 'echo');
});

test('@mswjs/interceptors keeps TLS off a tunnel', async () => {
  class Kept extends tls.TLSSocket {
    _wrapHandle(stream) {
      return super._wrapHandle(stream, undefined);
    }
  }
  const tunnel = new PassThrough().on('data', assert.fail);
  const socket = new Kept(tunnel);
  socket._start();
  await new Promise(setImmediate);
  await once(socket.destroy(), 'close');
  assert.equal(tunnel.destroyed, true);
});

test('http2-wrapper finds a class of socket that runs over a stream', async () => {
  const { constructor: Wrap } = new tls.TLSSocket(new PassThrough())._handle._parentWrap;
  const [near, far] = duplexPair();
  far.pipe(far);
  assert.equal(await readAll(new Wrap(near).end('echo')), 'echo');
});

test('nock 14 ends a request that it has not constructed', () => {
  const request = Reflect.construct(http.OutgoingMessage, [], http.ClientRequest);
  assert.equal(request.end().writableEnded, true);
});

test("nock 14 emits a socket's error, and then destroys the socket with it", async () => {
  const socket = new PassThrough({ write() {} });
  const errors = [];
  const request = http.get({ host, createConnection: () => socket });
  await once(request, 'socket');
  request.on('error', ({ message }) => errors.push(message));
  socket.emit('error', new Error('emitted'));
  socket.destroy(new Error('destroyed'));
  await new Promise((resolve) => request.on('close', resolve));
  assert.deepEqual(errors, ['emitted']);
});

test("axios finds only the program's frames under a promise's reaction", async () => {
  async function inner() {
    await null;
    return new Error().stack;
  }
  const outer = async () => await inner();
  const stack = await new Promise((resolve) => setImmediate(() => outer().then(resolve)));
  assert.deepEqual(stack.match(/at [^(]*/g).slice(0, 2), ['at inner ', 'at async outer ']);
});

test('ofetch does not take a web stream for JSON', () => {
  assert.equal(typeof new ReadableStream().toJSON, 'undefined');
  assert.deepEqual(new ReadableStream().toJSON(), {});
});

test("agentkeepalive lends https.Agent's methods to an agent of its own", async (t) => {
  const place = await listen(t, https.createServer(localhost, (_, response) => response.end('ok')));
  const { createConnection, getName } = https.Agent.prototype;
  const agent = Object.assign(new http.Agent(), { createConnection, getName, protocol: 'https:' });
  const [response] = await once(https.get({ ...place, agent, ca: authority.cert }), 'response');
  assert.equal(await readAll(response), 'ok');
});

test('ssh2 compresses with a handle of zlib and no stream', () => {
  const Handle = zlib.createInflate()._handle.constructor;
  const { DEFLATE, INFLATE, Z_PARTIAL_FLUSH } = zlib.constants;
  const codes = [];
  function convert(mode, input) {
    const [handle, left, output] = [new Handle(mode), new Uint32Array(2), Buffer.alloc(100)];
    handle.onerror = (_message, _errno, code) => codes.push(code);
    handle.init(15, -1, 8, 0, left, assert.fail, undefined);
    handle.writeSync(Z_PARTIAL_FLUSH, input, 0, input.length, output, 0, output.length);
    handle.close();
    return output.subarray(0, output.length - left[0]);
  }
  assert.equal(`${convert(INFLATE, convert(DEFLATE, Buffer.from('packet')))}`, 'packet');
  convert(INFLATE, Buffer.from('not compressed'));
  assert.deepEqual(codes, ['Z_DATA_ERROR']);
});

test('import-fresh 2 finds a frame with a receiver under a tick', async (t) => {
  t.mock.property(Error, 'prepareStackTrace', (_error, sites) => sites);
  const sites = await new Promise((resolve) => {
    setImmediate(() => process.nextTick(() => resolve(new Error().stack)));
  });
  assert.ok(sites.some((site) => site.getTypeName() === 'process'));
});
