// The parsers that take bytes from another party. Each input must end with its connection closed.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');

const { listen } = require('./fixtures.cjs');
const { inChunks } = require('./mutate.cjs');
const { pick } = require('./random.cjs');

const CHUNKED = 'Transfer-Encoding: chunked\r\n\r\n4;a=b\r\nbody\r\n0\r\nTrailer: c\r\n\r\n';
const REQUESTS = [
  'GET /a?b HTTP/1.1\r\nHost: x\r\nCookie: a\r\nCookie: b\r\n\r\nGET / HTTP/1.0\r\n\r\n',
  'PUT / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\nbody',
  `POST / HTTP/1.1\r\nHost: x\r\n${CHUNKED}`,
  'GET / HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: y\r\n\r\nrest',
  'CONNECT x:1 HTTP/1.1\r\nHost: x\r\n\r\n',
];
const RESPONSES = [
  'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 4\r\nSet-Cookie: a\r\n\r\nbody',
  `HTTP/1.1 200 OK\r\nKeep-Alive: timeout=5\r\n${CHUNKED}`,
  'HTTP/1.0 204 No Content\r\nA: b\r\n c\r\n\r\n',
  'HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: y\r\n\r\nrest',
];

const ignore = () => {};
const closing = (emitter) =>
  new Promise((resolve) => emitter.on('error', ignore).on('close', resolve));
const hangUp = (_, socket) => socket.destroy();

async function send(socket, input) {
  const closed = closing(socket.setNoDelay().resume());
  for (const chunk of inChunks(input)) {
    socket.write(chunk);
    await new Promise((resolve) => setImmediate(resolve));
  }
  socket.end();
  await closed;
}

async function httpRequests() {
  const servers = [false, true].map((insecureHTTPParser) =>
    require('node:http')
      .createServer({ insecureHTTPParser }, (request, response) => {
        request.resume().on('end', () => response.end(`${Object.keys(request.headers)}`));
      })
      .on('upgrade', hangUp)
      .on('connect', hangUp));
  const ports = await Promise.all(servers.map(listen));
  const parse = (input) => send(net.connect(pick(ports), '127.0.0.1'), input);
  return { samples: REQUESTS, parse, cost: 4 };
}

async function httpResponses() {
  let reply;
  const port = await listen(net.createServer((socket) => send(socket, reply)));
  function parse(input) {
    reply = input;
    const options = {
      host: '127.0.0.1',
      port,
      agent: false,
      insecureHTTPParser: pick([false, true]),
    };
    const read = (response) => response.on('error', ignore).resume().headers;
    return closing(require('node:http').get(options, read).on('upgrade', hangUp));
  }
  return { samples: RESPONSES, parse, cost: 4 };
}

const MESSAGES = [
  { a: [1, 'text', null] }, { cmd: 'NODE_HANDLE', type: 'net.Socket', msg: 1 },
  { cmd: 'NODE_HANDLE_ACK' }, { cmd: 'NODE_SOCKET_GET_COUNT', key: 'a', seq: 1 },
];
const CLONED = [Buffer.from('bytes'), new Map([[1n, /a/]]), new Error('e'), new Float64Array(2)];

const serialized = (value) => require('node:v8').serialize(value).toString('latin1');

function channel(serialization, frame) {
  function parse(input) {
    fs.writeFileSync('frames', input, 'latin1');
    const stdio = ['ignore', 'ipc', 'ignore'];
    return closing(spawn('cat', ['frames'], { stdio, serialization }).on('message', ignore));
  }
  return {
    samples: MESSAGES.map((message) => frame(message) + frame(MESSAGES[0])),
    parse,
    cost: 25,
  };
}

function lengthPrefixed(message) {
  const body = serialized(message);
  return `\0\0\0${String.fromCharCode(body.length)}${body}`;
}

function compressed() {
  const zlib = require('node:zlib');
  const text = 'some text, '.repeat(20);
  const packers = [zlib.gzipSync, zlib.deflateSync, zlib.brotliCompressSync, zlib.zstdCompressSync];
  function parse(input) {
    const options = { chunkSize: 64, maxOutputLength: 1 << 16 };
    const unpack = pick([zlib.unzipSync, zlib.brotliDecompressSync, zlib.zstdDecompressSync]);
    unpack(Buffer.from(input, 'latin1'), options);
  }
  return { samples: packers.map((pack) => pack(text).toString('latin1').repeat(2)), parse };
}

module.exports = {
  'HTTP request parser': httpRequests,
  'HTTP response parser': httpResponses,
  'JSON channel parser': () => channel('json', (message) => `${JSON.stringify(message)}\n`),
  'advanced channel parser': () => channel('advanced', lengthPrefixed),
  'serialized value parser': () => ({
    samples: [CLONED, ...CLONED].map(serialized),
    parse: (input) => require('node:v8').deserialize(Buffer.from(input, 'latin1')),
  }),
  'compressed data parser': compressed,
};
