// The soak's work on HTTP/2, UDP, DNS, SQLite and clusters. Each part leaves nothing open.
'use strict';

const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const net = require('node:net');
const { DatabaseSync, backup } = require('node:sqlite');
const { text } = require('node:stream/consumers');

const HOST = '127.0.0.1';
const NO_SUCH_NAME = 0x8183;

async function useHttp2(body) {
  const server = http2.createServer((request, response) => request.pipe(response));
  await once(server.listen(0, HOST), 'listening');
  const client = http2.connect(`http://${HOST}:${server.address().port}`);
  const post = () => client.request({ ':method': 'POST' });
  const echoes = await Promise.all(Array.from({ length: 8 }, () => text(post().end(body))));
  assert.deepEqual(echoes, Array(8).fill(body));
  const abandoned = post();
  abandoned.write(body);
  await once(abandoned, 'response');
  abandoned.close(http2.constants.NGHTTP2_CANCEL);
  abandoned.resume();
  await Promise.all([once(client, 'close'), once(server.close(), 'close')]);
}

async function useDatagrams(body) {
  const server = dgram.createSocket('udp4');
  const { port } = server.bindSync({ address: HOST });
  server.send(body, port, HOST);
  assert.equal(`${(await once(server, 'message'))[0]}`, body);

  const resolver = new Resolver();
  resolver.setServers([`${HOST}:${port}`]);
  server.once('message', (query, sender) => {
    query.writeUInt16BE(NO_SUCH_NAME, 2);
    server.send(query, sender.port, HOST);
  });
  await assert.rejects(resolver.resolve4('missing.test'), { code: 'ENOTFOUND' });
  server.once('message', () => resolver.cancel());
  await assert.rejects(resolver.resolve4('unanswered.test'), { code: 'ECANCELLED' });
  await once(server.close(), 'close');
}

/** Every other database is left to the collector, with a statement under way. */
async function useDatabase(body, round) {
  const db = new DatabaseSync(':memory:');
  db.function('size', (value) => (db.isOpen ? value.length : 0));
  db.exec('CREATE TABLE t (id INTEGER PRIMARY KEY, value)');
  const session = db.createSession();
  db.prepare('INSERT INTO t (value) VALUES (?), (?)').run(body, Buffer.from(body));
  assert.ok(session.changeset().length > 2 * body.length);
  assert.equal(db.prepare('SELECT size(value) AS n FROM t').iterate().next().value.n, body.length);
  assert.ok(await backup(db, ':memory:', { rate: 4 }) > 4);
  if (round % 2 === 0) db.close();
}

async function useCluster() {
  fs.writeFileSync('worker.cjs',
    `require('node:net').createServer((socket) => socket.end('served')).listen(0, '${HOST}');`);
  cluster.setupPrimary({ exec: 'worker.cjs', args: [] });
  const worker = cluster.fork();
  const [{ port }] = await once(worker, 'listening');
  assert.equal(await text(net.connect(port, HOST)), 'served');
  assert.deepEqual(await once(worker.disconnect(), 'exit'), [0, null]);
}

module.exports = { useCluster, useDatabase, useDatagrams, useHttp2 };
