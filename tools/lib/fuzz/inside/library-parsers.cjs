// What gyre passes between another party and nghttp2, c-ares or SQLite.
'use strict';

const { once } = require('node:events');
const { duplexPair } = require('node:stream');

const { inChunks } = require('./mutate.cjs');
const { pick } = require('./random.cjs');

const ignore = () => {};
const toBytes = (input) => Buffer.from(input, 'latin1');
const toText = (bytes) => Buffer.from(bytes).toString('latin1');
const turn = () => new Promise(setImmediate);

function serve(stream) {
  stream.on('error', ignore);
  if (stream.pushAllowed) {
    stream.pushStream({ ':path': '/pushed' }, (_, pushed) => pushed?.on('error', ignore).end('a'));
  }
  stream.session.altsvc('h2=":1"', stream.id);
  stream.additionalHeaders({ ':status': 103 });
  stream.respond({ 'set-cookie': ['a', 'b'] }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ sum: 1 })).pipe(stream);
}

function startServer(socket) {
  const options = { paddingStrategy: pick([0, 1]), remoteCustomSettings: [99] };
  return require('node:http2').performServerHandshake(socket, options).on('stream', serve);
}

function startClient(socket) {
  const client = require('node:http2').connect('http://localhost', {
    createConnection: () => socket, settings: { customSettings: { 99: 1 } },
  });
  const drain = (stream) => stream.on('error', ignore).resume();
  drain(client.request());
  drain(client.request({ ':method': 'POST', 'cookie': ['a', 'b'] })).end('body');
  client.ping(ignore);
  return client.on('stream', drain);
}

/** What each side says in a good conversation. */
async function recordHttp2() {
  const [near, far] = duplexPair();
  const said = { client: '', server: '' };
  near.on('data', (chunk) => (said.server += toText(chunk)));
  far.on('data', (chunk) => (said.client += toText(chunk)));
  startServer(far);
  const client = startClient(near);
  await turn();
  client.close();
  await once(far, 'finish');
  return said;
}

async function http2Frames(start, speaker) {
  async function parse(input) {
    const [near, far] = duplexPair();
    const session = start(far).on('error', ignore);
    near.on('error', ignore).resume();
    for (const chunk of inChunks(input)) {
      near.write(chunk);
      await turn();
    }
    session.destroy();
  }
  return { samples: [(await recordHttp2())[speaker]], parse, cost: 8 };
}

/** A DNS record for the name that was asked for. */
const record = (type, data) =>
  `\xc0\x0c\0${type}\0\x01\0\0\0\x01\0${String.fromCharCode(data.length)}${data}`;
const NAME = '\x01a\x04test\0';
const RECORDS = [
  record('\x01', '\x7f\0\0\x01'), record('\x05', NAME), record('\x0f', `\0\x01${NAME}`),
  record('\x10', '\x01a\x02bc'), record('\x21', `\0\x01\0\x02\0\x03${NAME}`),
  record('\x06', NAME + NAME + '\0\0\0\x01'.repeat(5)), record('\x34', '\x03\x01\x01ab'),
  record('\x23', `\0\x01\0\x02\x01s\x03SIP\0${NAME}`),
];

async function dnsAnswers() {
  const server = require('node:dgram').createSocket('udp4');
  await once(server.bind(0, '127.0.0.1').unref(), 'listening');
  const resolver = new (require('node:dns').promises.Resolver)({ timeout: 1, tries: 1 });
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  let records;
  let asking;
  server.on('message', (query, { port }) => {
    const question = query.subarray(12, 12 + NAME.length + 4);
    const head = [query[0], query[1], 0x81, 0x80, 0, 1, 0, 2, 0, 0, 0, 0];
    server.send([Buffer.from(head), question, toBytes(records)], port, '127.0.0.1', async () => {
      // c-ares ignores some answers, and would wait for a better one.
      for (let i = 0; i < 3; i++) await turn();
      if (asking === query.readUInt16BE(0)) resolver.cancel();
    });
    asking = query.readUInt16BE(0);
  });
  function parse(input) {
    records = input;
    return resolver.resolveAny('a.test');
  }
  return { samples: RECORDS.map((each, index) => each + RECORDS.at(index - 1)), parse, cost: 4 };
}

const SCHEMA = "CREATE TABLE t (a PRIMARY KEY, b); INSERT INTO t VALUES (1, 'b'), (2.5, x'00');";
const QUERIES = [
  'SELECT same(a), same(b), same(9007199254740993) FROM t ORDER BY 1',
  'SELECT count2(a) OVER (ROWS 1 PRECEDING), count2(b) OVER () FROM t',
  'UPDATE t SET b = same(:b) WHERE a = ? RETURNING *',
];

function withDatabase(action) {
  using db = new (require('node:sqlite').DatabaseSync)(':memory:', { limits: { length: 1e5 } });
  db.function('same', (value) => value);
  db.aggregate('count2', { start: 0, step: (n) => n + 1, inverse: (n) => n - 1, varargs: true });
  db.exec(SCHEMA);
  return action(db);
}

const changeset = () => withDatabase((db) => {
  const session = db.createSession();
  db.exec("UPDATE t SET b = 'c'; DELETE FROM t WHERE a > 2; INSERT INTO t VALUES (3, 4)");
  return toText(session.changeset());
});

const inDatabase = (samples, use) =>
  ({ samples, parse: (input) => withDatabase((db) => use(db, input)), cost: 2 });

module.exports = {
  'HTTP/2 server parser': () => http2Frames(startServer, 'client'),
  'HTTP/2 client parser': () => http2Frames(startClient, 'server'),
  'DNS answer parser': dnsAnswers,
  'SQL parser': () => inDatabase(QUERIES, (db, sql) => pick([
    () => db.prepare(sql).all(), () => db.prepare(sql).iterate().next(), () => db.exec(sql),
  ])()),
  'changeset parser': () => inDatabase([changeset()], (db, input) =>
    db.applyChangeset(toBytes(input), { onConflict: () => pick([0, 1, 2]) })),
};
