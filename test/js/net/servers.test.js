'use strict';

const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');
const { failure, host, listen, readAll } = require('../loopback.js');

const greet = (socket) => socket.end('hello');

test('a local socket serves, and its file goes with the server', async (t) => {
  const path = folder(t)('odd näme.sock');
  const server = net.createServer(greet).listen(path);
  assert.equal(server.address(), path);
  assert.equal(await readAll(net.connect(path)), 'hello');
  await once(server.close(), 'close');
  assert.equal(fs.existsSync(path), false);
});

test('a port that is taken is an error event', async (t) => {
  const { port } = await listen(t, net.createServer());
  const error = await failure(net.createServer().listen(port, host));
  assert.equal(error.message, `listen EADDRINUSE: address already in use ${host}:${port}`);
});

test('close waits for open connections', async (t) => {
  const server = net.createServer((socket) => socket.resume());
  const client = net.connect(await listen(t, server));
  await once(server, 'connection');
  const order = [];
  server.close(() => order.push('closed'));
  order.push(await promisify(server.getConnections).call(server));
  client.end();
  await once(server, 'close');
  assert.deepEqual(order, [1, 'closed']);
});

test('connections past maxConnections are dropped', async (t) => {
  const server = Object.assign(net.createServer(), { maxConnections: 1 });
  const place = await listen(t, server);
  net.connect(place).resume();
  await once(server, 'connection');
  const [[details], text] = await Promise.all([once(server, 'drop'), readAll(net.connect(place))]);
  assert.deepEqual([details.localPort, text], [place.port, '']);
});

test('a block list keeps out clients and servers', async (t) => {
  const blockList = new net.BlockList();
  blockList.addSubnet('127.0.0.0', 8);
  const place = await listen(t, net.createServer({ blockList }, greet));
  assert.equal(await readAll(net.connect(place)), '');
  assert.equal((await failure(net.connect({ ...place, blockList }))).code, 'ERR_IP_BLOCKED');
});

test('a block list matches ranges and mapped addresses', () => {
  const list = new net.BlockList();
  list.addRange('10.0.0.1', '10.0.0.9');
  assert.deepEqual(
    [list.check('10.0.0.9'), list.check('10.0.0.10'), list.check('::ffff:10.0.0.5', 'ipv6')],
    [true, false, true]);
});

test('isIP tells the families apart', () => {
  const texts = ['1.2.3.4', '01.2.3.4', '::1', 'fe80::1%eth0', '1::2::3', 'localhost'];
  assert.deepEqual(texts.map(net.isIP), [4, 0, 6, 6, 0, 0]);
});

test('an open server is among the active handles until it is unreferenced', async (t) => {
  const server = net.createServer();
  await listen(t, server);
  assert.ok(process._getActiveHandles().includes(server));
  server.unref();
  assert.ok(!process._getActiveHandles().includes(server));
});

test('an unreferenced server lets the process end', async () => {
  const program = `require('net').createServer().listen(0, '${host}').unref(); console.log('end')`;
  assert.equal((await promisify(execFile)(process.execPath, ['-e', program])).stdout, 'end\n');
});

/** Runs a program that may open only a few descriptors. */
const starved = (program) =>
  ['sh', ['-c', 'ulimit -n 64 && exec "$0" -e "$1"', process.execPath, program]];

const REPORTS = { error: /^accept EMFILE/, other: /Warning: .*accept EMFILE/ };
for (const [listener, report] of Object.entries(REPORTS)) {
  test(`a starved server with an ${listener} listener says so, and recovers`, async (t) => {
    const child = spawn(...starved(`
      const fs = require('fs'), files = [];
      const server = require('net').createServer((socket) => socket.end('served'));
      server.on('${listener}', ({ message }) => console.error(message));
      process.stdin.on('data', () => console.log(files.map((fd) => fs.closeSync(fd)).length));
      server.listen(0, '${host}', () => {
        try { for (;;) files.push(fs.openSync('/dev/null')); } catch {}
        console.log(String(server.address().port));
      });`));
    t.after(() => child.kill());
    const port = Number(await once(child.stdout, 'data'));
    assert.equal(await readAll(net.connect(port, host)), '');
    assert.match(`${await once(child.stderr, 'data')}`, report);
    child.stdin.write('close the files');
    await once(child.stdout, 'data');
    assert.equal(await readAll(net.connect(port, host)), 'served');
  });
}

test('running out of descriptors is an error event, and open connections carry on', async () => {
  const program = `
    const fs = require('fs'), net = require('net');
    const server = net.createServer((socket) => socket.pipe(socket)).listen(0, '${host}', () => {
      const connect = () => net.connect(server.address().port, '${host}');
      const open = connect();
      open.write('x');
      open.once('data', () => {
        try { for (;;) fs.openSync('/dev/null'); } catch {}
        connect().on('error', ({ code }) => open.write(code));
        open.on('data', (data) => { console.log(String(data)); process.exit(); });
      });
    });`;
  const { stdout } = await promisify(execFile)(...starved(program));
  assert.equal(stdout, 'EMFILE\n');
});
