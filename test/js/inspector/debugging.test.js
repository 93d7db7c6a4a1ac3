'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { project } = require('../project.js');
const { run } = require('../run.js');
const { debug } = require('./client.js');

test('--inspect-brk stops at the start, then at a breakpoint with an async stack', async (t) => {
  const app = project({
    'a b/main.js': `const word = 'h\u00e9';
      function later() { setTimeout(() => {
        console.log(word);
      }); }
      later();`,
  });
  const gyre = debug(t, ['--inspect-brk=0', app.file('a b/main.js')]);
  const client = await gyre.attach();
  await client.begin();
  const url = app.url('a b/main.js');
  assert.partialDeepStrictEqual(await client.paused(), { url, line: 1, reason: 'Break on start' });

  await client.send('Debugger.setBreakpointByUrl', { url, lineNumber: 2 });
  await client.send('Debugger.resume');
  const { line, asyncStackTrace, callFrames: [{ callFrameId }] } = await client.paused();
  assert.equal(line, 3);
  assert.equal(asyncStackTrace.description, 'setTimeout');
  assert.ok(asyncStackTrace.callFrames.some((frame) => frame.functionName === 'later'));
  const expression = 'word + "\u{1f600}"';
  const { result } = await client.send('Debugger.evaluateOnCallFrame', { callFrameId, expression });
  assert.equal(result.value, 'h\u00e9\u{1f600}');

  await client.send('Debugger.stepOver');
  const { args, stackTrace } = await client.next('Runtime.consoleAPICalled');
  assert.deepEqual([args[0].value, stackTrace.callFrames[0].url], ['h\u00e9', url]);
  await client.paused();
  await client.finish();
  assert.partialDeepStrictEqual(await gyre.ended, { status: 0, stdout: 'h\u00e9\n' });
});

test('a debugger stops in an ES module, and on an uncaught exception only', async (t) => {
  const app = project({
    'main.mjs': `import 'node:fs';
      setTimeout(() => {
        try { throw new Error('caught'); } catch {}
        throw new Error('loose');
      });`,
  });
  const gyre = debug(t, ['--inspect-brk=0', app.file('main.mjs')]);
  const client = await gyre.attach();
  await client.begin();
  assert.equal((await client.paused()).url, app.url('main.mjs'));
  await client.send('Debugger.setPauseOnExceptions', { state: 'uncaught' });
  await client.send('Debugger.resume');
  assert.partialDeepStrictEqual(await client.paused(), { line: 4, reason: 'exception' });
  await client.finish();
  const { status, stderr } = await gyre.ended;
  assert.equal(status, 1);
  assert.equal(stderr.match(/Error: loose/g).length, 1);
});

test('SIGUSR1 lets a debugger into a script that spins', async (t) => {
  const gyre = debug(t, ['--inspect-port=0', '-e', 'console.log("up");\nwhile (!global.stop);']);
  await gyre.said(/up/);
  gyre.child.kill('SIGUSR1');
  const client = await gyre.attach();
  await client.send('Debugger.enable');
  await client.send('Debugger.pause');
  assert.partialDeepStrictEqual(await client.paused(), { url: '[eval]' });
  await client.send('Runtime.evaluate', { expression: 'global.stop = true' });
  client.close();
  assert.equal((await gyre.ended).status, 0);
});

test('a worker waits for the debugger, and is stepped through the main session', async (t) => {
  const app = project({
    'main.js': 'new (require("node:worker_threads").Worker)(__dirname + "/worker.js");',
    'worker.js': 'console.log("worked");',
  });
  const gyre = debug(t, ['--inspect-wait=0', app.file('main.js')]);
  const client = await gyre.attach();
  await client.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true });
  await client.send('Runtime.runIfWaitingForDebugger');
  const { sessionId, targetInfo } = await client.next('Target.attachedToTarget');
  assert.equal(targetInfo.url, app.url('worker.js'));
  await client.send('Debugger.enable', {}, sessionId);
  await client.send('Runtime.runIfWaitingForDebugger', {}, sessionId);
  assert.equal((await client.paused()).url, app.url('worker.js'));
  client.close();
  assert.partialDeepStrictEqual(await gyre.ended, { status: 0, stdout: 'worked\n' });
});

test('the server is on loopback, behind a secret path and a check of Host', async (t) => {
  const gyre = debug(t, ['--inspect-wait=0', '-e', '0']);
  const url = new URL(await gyre.url());
  assert.equal(url.hostname, '127.0.0.1');
  assert.match(url.pathname, /^\/[\da-f-]{36}$/);
  const upgrade = { 'Connection': 'Upgrade', 'Upgrade': 'websocket', 'Sec-WebSocket-Key': 'a' };
  const statusOf = (path, headers) => new Promise((resolve, reject) => {
    const answer = (response) => resolve(response.destroy().statusCode);
    http.get({ host: url.hostname, port: url.port, path, headers, agent: false }, answer)
      .on('upgrade', answer).on('error', reject);
  });
  const [target] = await (await fetch(`http://${url.host}/json/list`)).json();
  assert.equal(target.webSocketDebuggerUrl, url.href);
  assert.equal(await statusOf('/json', { Host: 'localhost:1' }), 200);
  assert.equal(await statusOf('/json', { Host: '127.0.0.1.example.test' }), 400);
  assert.equal(await statusOf('/json', { Host: '0.0.0.0' }), 400);
  assert.equal(await statusOf('/', upgrade), 400);
  assert.equal(await statusOf(url.pathname, { ...upgrade, Host: 'example.test' }), 400);
  assert.equal(await statusOf(url.pathname, upgrade), 101);
});

test('a port that is taken or malformed is named', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const { port } = server.address();
  const taken = run([`--inspect=${port}`, '-p', '1']);
  assert.deepEqual([taken.status, taken.stdout, taken.stderr],
    [0, '1\n', `Starting inspector on 127.0.0.1:${port} failed: address already in use\n`]);
  assert.equal(run([`--inspect-brk=${port}`, '-p', '1']).status, 12);
  assert.match(run(['--inspect=80', '-p', '1']).stderr, /--inspect must be 0 or in range/);
});
