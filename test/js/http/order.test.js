'use strict';

// Where ticks and microtasks fall among a server's events. The two orders are Node's.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const http = require('node:http');
const https = require('node:https');
const { test } = require('node:test');
const tls = require('node:tls');
const { listen } = require('../loopback.js');
const { authority, localhost } = require('../tls/certificates.js');
const { exchange } = require('./peers.js');

const LAST = 'Host: a\r\nConnection: close\r\n';

async function orderFor(t, bytes, isSecure) {
  const order = [];
  const mark = (name) => {
    order.push(name);
    process.nextTick(() => order.push(`tick ${name}`));
    queueMicrotask(() => order.push(`microtask ${name}`));
  };
  const server = isSecure ? https.createServer(localhost) : http.createServer();
  server.on('request', (request, response) => {
    mark(request.url);
    request.on('data', (data) => mark(String(data)));
    request.on('end', () => {
      order.push('end');
      response.end();
    });
  });
  const target = { ...await listen(t, server), ca: authority.cert };
  await exchange(target, bytes, isSecure ? tls.connect : undefined);
  return order.join(', ');
}

test('requests that arrive together are handled before any tick', async (t) => {
  const bytes = `GET /a HTTP/1.1\r\nHost: a\r\n\r\nGET /b HTTP/1.1\r\n${LAST}\r\n`;
  assert.equal(await orderFor(t, bytes),
    '/a, /b, tick /a, tick /b, end, end, microtask /a, microtask /b');
});

test('the queues are emptied after each piece of a body', async (t) => {
  const body = 'Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n1\r\ny\r\n0\r\n\r\n';
  for (const isSecure of [false, true]) {
    assert.equal(await orderFor(t, `PUT / HTTP/1.1\r\n${LAST}${body}`, isSecure),
      '/, tick /, x, tick x, microtask /, microtask x, y, tick y, microtask y, end');
  }
});

test('a handled exception in a listener loses no request', () => {
  const program = `
    process.on('uncaughtException', (error) => console.log(error.message));
    const server = http.createServer((request, response) => {
      response.end();
      throw new Error(request.url);
    }).listen(0, '127.0.0.1', () => {
      net.connect(server.address().port, '127.0.0.1').on('close', () => server.close()).resume()
        .end('GET /a HTTP/1.1\\r\\nHost: a\\r\\n\\r\\nGET /b HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n');
    });`;
  assert.equal(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8' }), '/a\n/b\n');
});
