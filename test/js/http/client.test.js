'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { listen } = require('../loopback.js');
const { ask, echo, serve, serveRaw, urlOf } = require('./peers.js');

const tellPort = (request, response) => response.end(String(request.socket.remotePort));

test('a URL gives the path, the Host and the credentials', async (t) => {
  const target = await serve(t, ({ url, headers }, response) => {
    response.end(`${url} ${headers.host} ${headers.authorization}`);
  });
  const url = urlOf(target, '/a b?c#d').replace('//', '//me:p%40ss@');
  const [response] = await once(http.get(url), 'response');
  assert.equal(await text(response), `/a%20b?c 127.0.0.1:${target.port} Basic ${btoa('me:p@ss')}`);
});

test('a large body makes the round trip', async (t) => {
  const body = 'żółw'.repeat(200_000);
  assert.equal((await ask({ ...await serve(t, echo), method: 'POST' }, body)).body, body);
});

test('a body without framing ends with the connection', async (t) => {
  const target = await serveRaw(t, 'HTTP/1.0 200 OK\r\n\r\nall');
  const { body, complete, httpVersion } = await ask(target);
  assert.deepEqual([body, complete, httpVersion], ['all', true, '1.0']);
});

test('interim responses come as information', async (t) => {
  const target = await serve(t, (request, response) => {
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    response.end();
  });
  const [{ statusCode, headers }] = await once(http.get(target), 'information');
  assert.deepEqual([statusCode, headers.link], [103, '</a.css>; rel=preload']);
});

test('an upgrade hands over the socket and the bytes after the head', async (t) => {
  const reply = 'HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nearly';
  const [, socket, rest] = await once(http.get(await serveRaw(t, reply)), 'upgrade');
  assert.equal(rest + await text(socket), 'early');
});

test('a keep-alive agent uses its connection again, and others do not', async (t) => {
  const target = await serve(t, tellPort);
  for (const keepAlive of [true, false]) {
    const agent = new http.Agent({ keepAlive });
    const [first, second] = [await ask({ ...target, agent }), await ask({ ...target, agent })];
    assert.equal(first.body === second.body, keepAlive);
  }
});

test('an idle connection on which bytes arrive is dropped', async (t) => {
  const server = http.createServer(echo);
  const accepted = once(server, 'connection');
  const agent = new http.Agent({ keepAlive: true });
  const freed = once(agent, 'free');
  await ask({ ...await listen(t, server), agent });
  const [[theirs], [ours]] = await Promise.all([accepted, freed]);
  theirs.write('HTTP/1.1 200 Unasked\r\n\r\n');
  await once(ours, 'close');
  assert.equal(ours.readableEnded, false);
});

test('requests past maxSockets wait their turn', async (t) => {
  const options = { ...await serve(t, tellPort), agent: new http.Agent({ maxSockets: 2 }) };
  const responses = await Promise.all(Array.from({ length: 6 }, () => ask(options)));
  assert.equal(new Set(responses.map(({ body }) => body)).size, 2);
});

test('requests that share a connection keep their own async contexts', async (t) => {
  const options = { ...await serve(t, echo), agent: new http.Agent({ maxSockets: 1 }) };
  const storage = new AsyncLocalStorage();
  const seen = await Promise.all([1, 2].map((id) => new Promise((resolve) => {
    storage.run(id, () => http.get(options, (response) => {
      response.resume().on('end', () => resolve(storage.getStore()));
    }));
  })));
  assert.deepEqual(seen, [1, 2]);
});

test('a signal aborts a request', async (t) => {
  const controller = new AbortController();
  const target = await serve(t, () => controller.abort());
  await assert.rejects(ask({ ...target, signal: controller.signal }), { code: 'ABORT_ERR' });
});

test('a timeout is reported and leaves the request open', async (t) => {
  const request = http.get({ ...await serve(t, () => {}), agent: false, timeout: 10 });
  await once(request, 'timeout');
  assert.equal(request.destroyed, false);
  await assert.rejects(once(request.destroy(), 'response'), { message: 'socket hang up' });
});

test('proxyEnv sends requests through the proxy, unless NO_PROXY exempts them', async (t) => {
  const origin = await serve(t, (request, response) => response.end('direct'));
  const proxy = await serve(t, ({ url, headers }, response) => {
    response.end(`${url} ${headers['proxy-authorization']}`);
  });
  const via = async (NO_PROXY) => {
    const proxyEnv = { HTTP_PROXY: urlOf(proxy).replace('//', '//a:b@'), NO_PROXY };
    return (await ask({ ...origin, agent: new http.Agent({ proxyEnv }) })).body;
  };
  for (const list of ['', '127.0.0.2', '127.0.0.1:1', '127.0.0.2-127.0.0.9']) {
    assert.equal(await via(list), `${urlOf(origin)} Basic ${btoa('a:b')}`);
  }
  for (const list of ['*', 'a, 127.0.0.1', `127.0.0.1:${origin.port}`, '127.0.0.0-127.0.0.9']) {
    assert.equal(await via(list), 'direct');
  }
});

test('a bare name in NO_PROXY exempts no subdomain', async (t) => {
  const [origin, proxy] = await Promise.all(['direct', 'proxy'].map((name) =>
    serve(t, (request, response) => response.end(name))));
  const lookup = (_name, _options, done) => done(null, [{ address: origin.host, family: 4 }]);
  for (const [NO_PROXY, route] of [['a.test', 'proxy'], ['.a.test', 'direct']]) {
    const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: urlOf(proxy), NO_PROXY } });
    assert.equal((await ask({ ...origin, host: 'b.a.test', lookup, agent })).body, route);
  }
});

test('a proxied request cannot name another authority', async (t) => {
  const proxy = await serve(t, ({ url }, response) => response.end(url));
  const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: urlOf(proxy) } });
  const given = { host: 'a.test', agent };
  assert.equal((await ask({ ...given, path: 'http://A.test:80/x' })).body, 'http://a.test/x');
  assert.equal((await ask({ ...given, path: '//b.test/' })).body, 'http://a.test//b.test/');
  for (const wrong of [
    { path: 'http://b.test/' }, { path: 'https://a.test/' }, { path: 'http://u@a.test/' },
    { path: '@b.test/' }, { headers: { Host: 'b.test' } }, { headers: ['host', 'b.test@a.test'] },
  ]) {
    assert.throws(() => http.request({ ...given, ...wrong }), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('a proxy that refuses a tunnel fails the secure request', async (t) => {
  const server = http.createServer().on('connect', ({ url }, socket) => {
    socket.end(`HTTP/1.1 403 No ${url}\r\n\r\n`);
  });
  const proxy = await listen(t, server);
  const https = require('node:https');
  const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: urlOf(proxy) } });
  const [error] = await once(https.get({ ...proxy, agent }), 'error');
  assert.deepEqual([error.code, error.statusCode], ['ERR_PROXY_TUNNEL', 403]);
  assert.ok(error.message.endsWith(`No 127.0.0.1:${proxy.port}`));
});

test('a proxy that hangs up, babbles or stays silent fails the secure request', async (t) => {
  for (const [reply, message, expected] of [
    ['', /ended unexpectedly/, []], ['SSH-2.0\r\n', /: SSH-2.0$/, []], [null, /timed out/, ['timeout']],
  ]) {
    const proxy = await listen(t, http.createServer().on('connect', (_request, socket) => {
      if (reply !== null) socket.end(reply);
    }));
    const https = require('node:https');
    const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: urlOf(proxy) } });
    const events = [];
    const request = https.get({ ...proxy, agent, timeout: reply === null ? 20 : 0 });
    await assert.rejects(once(request.on('timeout', () => events.push('timeout')), 'response'),
      { code: 'ERR_PROXY_TUNNEL', message });
    assert.deepEqual(events, expected);
  }
});

test('a malformed proxy URL is refused, and its password is not shown', () => {
  assert.throws(() => new http.Agent({ proxyEnv: { HTTP_PROXY: 'http://a:secret@[' } }),
    { message: 'Invalid proxy URL: http://[' });
  assert.throws(() => new http.Agent({ proxyEnv: { HTTP_PROXY: 'proxy' } }),
    { code: 'ERR_PROXY_INVALID_CONFIG' });
});

test("an agent's constructor does not read the protocol of a subclass", () => {
  class Late extends http.Agent {
    #protocol = 'https:';
    get protocol() { return this.#protocol; }
    set protocol(ignored) {}
  }
  assert.equal(new Late().protocol, 'https:');
});
