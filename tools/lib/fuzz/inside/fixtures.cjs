// Files, servers and working objects, so that fuzzed calls have something real to act on.
'use strict';

const { execFileSync, fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const { mkdirSync, openSync, rmSync, symlinkSync, writeFileSync, ...fs } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const { chance, pick } = require('./random.cjs');

const WORK = '/tmp/work';
/** Above the confinement's limit, and so never open. */
const CLOSED_DESCRIPTOR = 5000;

/** Of the loopback servers. One that is not started keeps a port that refuses. */
const ports = { any: 0, tcp: 1, http: 1, https: 1, http2: 1 };
const credentials = {};

function restoreFiles() {
  if (isMainThread) {
    process.umask(0);
    mkdirSync(WORK, { recursive: true });
    process.chdir(WORK);
  }
  for (const name of ['file', 'folder', 'link', 'loop', 'new']) {
    rmSync(name, { recursive: true, force: true });
  }
  mkdirSync('folder');
  writeFileSync('file', 'line\n'.repeat(200));
  writeFileSync('folder/inner', 'A=1\n');
  writeFileSync('script.js', 'process.on("message", (...args) => process.send(...args));');
  writeFileSync('module.mjs', 'export default await 1;');
  symlinkSync('file', 'link');
  symlinkSync('loop', 'loop');
}

/** A descriptor that nothing else uses, and that the callee may close. */
function descriptor() {
  try {
    if (chance(90)) return openSync(...pick([['file', 'r+'], ['folder', 'r'], ['/dev/full', 'w']]));
  } catch {
    // Fuzzed calls remove files and use descriptors up.
  }
  return CLOSED_DESCRIPTOR;
}

function makeCredentials() {
  const request = 'req -x509 -config /dev/null -newkey ed25519 -noenc -subj /CN=localhost -quiet';
  execFileSync('openssl', [...request.split(' '), '-keyout', '/tmp/key', '-out', '/tmp/cert']);
  credentials.key = fs.readFileSync('/tmp/key');
  credentials.ca = credentials.cert = fs.readFileSync('/tmp/cert');
}

/** Has a server listen on loopback, and gives its port. */
async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** The servers hand their sockets, requests and responses to `keep`. */
async function startServers(subject, keep) {
  if (!/net|http|tls|globals|child_process/.test(subject)) return;
  makeCredentials();
  const respond = (request, response) => {
    keep(request);
    keep(response);
    if (chance(50)) response.end('body');
  };
  const greet = (socket) => {
    keep(socket);
    socket.write('greeting');
  };
  ports.tcp = await listen(require('node:net').createServer(greet));
  ports.http = await listen(require('node:http').createServer(respond));
  ports.https = await listen(require('node:https').createServer(credentials, respond));
  if (subject !== 'node:http2') return;
  const server = require('node:http2').createServer(respond).on('session', keep).on('stream', keep);
  ports.http2 = await listen(server);
}

const to = (server) => ({ host: 'localhost', port: ports[server], ...credentials });
const memoryStream = () => new (require('node:stream').PassThrough)();
const ECHO = `const { parentPort } = require('worker_threads');
  parentPort.on('message', (value) => parentPort.postMessage(value));`;
const webStream = () => new Blob(['text']).stream();

const session = () => require('node:http2').connect(`http://localhost:${ports.http2}`);

function database() {
  const db = new (require('node:sqlite').DatabaseSync)(pick([':memory:', 'new']));
  db.exec("CREATE TABLE IF NOT EXISTS t (a PRIMARY KEY, b); REPLACE INTO t VALUES (1, 'b')");
  return db;
}

/** Binds a socket that answers whatever it is sent with the same bytes. */
function udpEcho() {
  const socket = require('node:dgram').createSocket('udp4');
  socket.once('message', (message, { port }) => socket.send(message, port, '127.0.0.1'));
  socket.bindSync({ address: '127.0.0.1' });
  return socket;
}

function resolver({ Resolver }) {
  const made = new Resolver({ timeout: 1, tries: 1 });
  made.setServers([`127.0.0.1:${udpEcho().unref().address().port}`]);
  return made;
}

/** By module: functions that each take the module and `keep`, and give an object in good order. */
const LIVE_OBJECTS = {
  'child_process': [
    () => spawn('cat'),
    () => fork('script.js', { serialization: pick(['json', 'advanced']) }),
    () => require('node:net').connect(to('tcp')),
  ],
  'cluster': [(cluster) => cluster.fork()],
  'crypto': [
    (crypto) => crypto.createHash('sha256'),
    (crypto) => crypto.createHmac('sha1', 'key'),
    (crypto) => crypto.createSecretKey('key'),
    (crypto) => crypto.createMac('kmac128', 'long enough'),
    (crypto) => crypto[pick(['createSign', 'createVerify'])]('sha256'),
    (crypto) => {
      const name = pick(crypto.getCiphers());
      const { keyLength, ivLength = 0 } = crypto.getCipherInfo(name);
      return crypto[pick(['createCipheriv', 'createDecipheriv'])](
        name, crypto.randomBytes(keyLength), crypto.randomBytes(ivLength), { authTagLength: 16 });
    },
    (crypto) => crypto.generateKeyPairSync(
      pick(['rsa', 'rsa-pss', 'ec', 'dh', 'ed25519', 'x448', 'ml-dsa-44', 'ml-kem-512']),
      { modulusLength: 512, namedCurve: 'P-256', group: 'modp1' },
    )[pick(['publicKey', 'privateKey'])],
    (crypto) => crypto.createECDH(pick(crypto.getCurves())),
    (crypto) => crypto.createDiffieHellman(crypto.getDiffieHellman('modp1').getPrime()),
    (crypto) => new crypto.X509Certificate(credentials.cert),
    ({ subtle }) => subtle.generateKey(
      { name: pick(['AES-GCM', 'AES-CTR', 'AES-OCB']), length: 128 }, true, ['encrypt', 'decrypt']),
    ({ subtle }) => subtle,
  ],
  'dgram': [
    udpEcho,
    (dgram) => dgram.createSocket('udp6'),
    (dgram) => {
      const socket = dgram.createSocket('udp4');
      socket.connectSync(udpEcho().address().port);
      return socket;
    },
  ],
  'dns': [resolver],
  'dns/promises': [resolver],
  'fs': [
    (files) => files.createReadStream('file'),
    (files) => files.createWriteStream('new'),
    (files) => files.opendirSync('.', { recursive: true }),
    (files) => files.watch('.', { recursive: chance(50) }),
    (files) => files.watchFile('file', { interval: 5 }, () => {}),
    (files) => files.promises.open('file', 'r+'),
    (files) => files.openAsBlob('file'),
    (files) => new files.Utf8Stream({ dest: 'new' }),
  ],
  'fs/promises': [(files) => files.open('file', 'r+'), (files) => files.opendir('.')],
  'globals': [
    () => new MessageChannel(),
    () => fetch(`http://localhost:${ports.http}/`),
    () => new WebSocket(`ws://localhost:${ports.http}/`),
    () => new URL('http://user@localhost:1/a?b=c#d'),
    () => new TextDecoder(pick(['utf-8', 'shift_jis', 'utf-16be'])),
    () => setInterval(() => {}, 1),
    webStream,
  ],
  'http': [
    (http, keep) => http.request({ ...to('http'), method: 'POST' }, keep),
    (http, keep) => http.get(to('http'), keep),
    (http, keep) => http.createServer(keep).listen(0, 'localhost'),
  ],
  'http2': [
    session,
    () => session().request(),
    () => session().request({ ':method': 'POST' }, { waitForTrailers: true }),
    (http2, keep) => http2.createSecureServer({ ...credentials, allowHTTP1: true }, keep),
  ],
  'https': [
    (https, keep) => https.get(to('https'), keep),
    (https) => https.createServer(credentials),
  ],
  'net': [
    (net) => net.connect(to('tcp')),
    (net, keep) => net.createServer(keep).listen(0, 'localhost'),
    (net, keep) => net.createServer(keep).listen('new'),
    (net) => net.connect('new'),
  ],
  'readline': [
    (readline) =>
      readline.createInterface({ input: memoryStream(), output: memoryStream(), terminal: true }),
  ],
  'readline/promises': [(readline) => readline.createInterface({ input: memoryStream() })],
  'repl': [(repl) => repl.start({ input: memoryStream(), output: memoryStream() })],
  'sqlite': [
    database,
    () => database().prepare(pick(['SELECT *, ? FROM t', 'UPDATE t SET b = :b RETURNING *'])),
    () => database().prepare('SELECT * FROM t').iterate(),
    () => database().createSession(),
    () => database().createTagStore(1),
  ],
  'stream': [memoryStream, webStream, (stream) => stream.Readable.from(['a', 'b'])],
  'stream/consumers': [memoryStream, webStream],
  'stream/promises': [memoryStream, webStream],
  'stream/web': [webStream, () => webStream().getReader({ mode: 'byob' })],
  'tls': [
    (tls) => tls.connect(to('https')),
    (tls) => tls.connect({ ...credentials, socket: require('node:net').connect(to('https')) }),
    (tls, keep) => tls.createServer(credentials, keep).listen(0, 'localhost'),
    (tls) => tls.createSecureContext(credentials),
  ],
  'v8': [
    (v8) => new v8.DefaultDeserializer(v8.serialize([Buffer.from('a'), new Map()])),
    (v8) => new v8.GCProfiler(),
  ],
  'vm': [(vm) => vm.createContext({ a: 1 }), (vm) => new vm.Script('a')],
  'worker_threads': [
    () => new MessageChannel(),
    () => new BroadcastChannel('name'),
    ({ Worker }) => new Worker(ECHO, { eval: true, stdin: true, stdout: true }),
  ],
  'zlib': [
    (zlib) => zlib.createGunzip().end(zlib.gzipSync('text')),
    (zlib) => zlib.createDeflate(),
    (zlib) => zlib.createBrotliCompress(),
    (zlib) => zlib.createZstdCompress(),
  ],
};

/** Functions that each take `keep` and make one working object for the subject's calls. */
function liveObjects(subject) {
  const makers = LIVE_OBJECTS[subject.replace('node:', '')] ?? [];
  return makers.map(
    (make) => (keep) => make(subject === 'globals' ? undefined : require(subject), keep),
  );
}

module.exports = { descriptor, listen, liveObjects, ports, restoreFiles, startServers };
