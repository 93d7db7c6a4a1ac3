'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { run } = require('../run.js');

/** Runs a function, which closes over nothing, in a primary and in each of its workers. */
function outputOf(t, program, env) {
  const at = folder(t, { 'main.js': `(${program})(require('node:cluster'))` });
  const { stdout, stderr, status } = run([at('main.js')], { env });
  assert.deepEqual({ stderr, status }, { stderr: '', status: 0 });
  return stdout.trim().split('\n');
}

async function serveInTwoWorkers(cluster) {
  const { once } = require('node:events');
  const net = require('node:net');
  if (cluster.isWorker) {
    net.createServer((socket) => socket.end(`${cluster.worker.id}`)).listen(0, '127.0.0.1');
    return;
  }
  const [{ port }] = await once(cluster.fork(), 'listening');
  console.log((await once(cluster.fork(), 'listening'))[0].port === port);
  for (let i = 0; i < 4; i++) console.log(`${await net.connect(port, '127.0.0.1').toArray()}`);
  cluster.on('exit', (worker, code) => console.log(worker.exitedAfterDisconnect, code));
  cluster.disconnect();
}

test('workers share a port, and take its connections in turn', (t) => {
  assert.deepEqual(outputOf(t, serveInTwoWorkers), ['true', ...'1212', 'true 0', 'true 0']);
});

test('with no policy, the workers accept for themselves', (t) => {
  const lines = outputOf(t, serveInTwoWorkers, { NODE_CLUSTER_SCHED_POLICY: 'none' });
  assert.match(lines.join(), /^true(,[12]){4},true 0,true 0$/);
});

test('a worker hears that its port is busy, and shares a UDP socket', (t) => {
  const lines = outputOf(t, async (cluster) => {
    const { once } = require('node:events');
    const { createSocket } = require('node:dgram');
    const server = require('node:net').createServer();
    if (cluster.isWorker) {
      console.log((await once(server.listen(process.env.BUSY, '127.0.0.1'), 'error'))[0].code);
      const [message] = await once(createSocket('udp4').bind(0, '127.0.0.1'), 'message');
      console.log(`${message}`);
      cluster.worker.disconnect();
      return;
    }
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    const [{ port, addressType }] =
      await once(cluster.fork({ BUSY: server.address().port }), 'listening');
    const client = createSocket(addressType);
    client.send('datagram', port, '127.0.0.1', () => client.close());
  });
  assert.deepEqual(lines, ['EADDRINUSE', 'datagram']);
});

test('a killed worker is forgotten, and its port is closed', (t) => {
  const lines = outputOf(t, async (cluster) => {
    const { once } = require('node:events');
    const net = require('node:net');
    if (cluster.isWorker) return void net.createServer().listen(0, '127.0.0.1');
    const worker = cluster.fork();
    const [{ port }] = await once(worker, 'listening');
    worker.kill('SIGKILL');
    const [[, signal]] = await Promise.all([once(worker, 'exit'), once(worker, 'disconnect')]);
    console.log(signal, worker.isDead(), worker.exitedAfterDisconnect, cluster.workers);
    net.createServer().listen(port, '127.0.0.1', () => console.log('free')).unref();
  });
  assert.deepEqual(lines, ['SIGKILL true false {}', 'free']);
});
