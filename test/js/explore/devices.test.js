'use strict';

// The simulated sockets, children and watchers must behave as the real ones do.

const assert = require('node:assert');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

/** The program must print `expected` both for real and under simulation. */
function check(name, expected, program) {
  test(name, () => {
    for (const flags of [[], ['--virtual-time'], ['--seed=2']]) {
      const { stdout, stderr, status } = workspace(program).gyre([...flags, 'main.js']);
      assert.strictEqual(status, 0, `${flags}: ${stderr}`);
      assert.deepStrictEqual({ flags, stdout }, { flags, stdout: expected });
    }
  });
}

check('a large write waits for the reader, and arrives whole', 'false 20000000 true\n', () => {
  const net = require('node:net');
  const message = Buffer.alloc(20e6, 'gyre!');
  const server = net.createServer((peer) => peer.pipe(peer)).listen(0, async () => {
    const socket = net.connect(server.address().port);
    const accepted = socket.write(message);
    const echo = Buffer.concat(await socket.end().toArray());
    console.log(accepted, echo.length, echo.equals(message));
    server.close();
  });
});

check('closing with input unread resets the connection', 'ECONNRESET\n', () => {
  const net = require('node:net');
  let accepted;
  const server = net.createServer({ pauseOnConnect: true }, (peer) => {
    accepted = peer;
    peer.write('go');
  }).listen(0, () => {
    const socket = net.connect(server.address().port);
    socket.on('data', () => socket.write('unread', () => accepted.destroy()));
    socket.on('error', ({ code }) => console.log(code)).on('close', () => server.close());
  });
});

check('a busy port and a closed one are refused', 'EADDRINUSE\nECONNREFUSED\n', () => {
  const net = require('node:net');
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    const { port } = server.address();
    net.createServer().listen(port, '127.0.0.1').on('error', ({ code }) => {
      console.log(code);
      server.close(() => net.connect(port, '127.0.0.1').on('error', (e) => console.log(e.code)));
    });
  });
});

check('both ends agree on their addresses', 'true 127.0.0.1\n', () => {
  const net = require('node:net');
  const server = net.createServer((peer) => peer.end(`${peer.remotePort}`));
  server.listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1').on('data', (port) => {
      console.log(Number(port) === socket.localPort, socket.remoteAddress);
      server.close();
    });
  });
});

check("a child can call its parent's server, and talk over its channel", 'pong\n0\n', () => {
  const http = require('node:http');
  if (process.send) {
    process.once('message', (port) => http.get({ port, agent: false }, (res) => {
      res.on('data', (text) => process.send(`${text}`));
    }));
    return;
  }
  const server = http.createServer((req, res) => res.end('pong')).listen(0, () => {
    const child = require('node:child_process').fork(__filename);
    child.on('message', (text) => console.log(text));
    child.on('close', (code) => server.close(() => console.log(code)));
    child.send(server.address().port);
  });
});

check("one child's output can feed another", 'FED\n', () => {
  const { spawn } = require('node:child_process');
  spawn('tr', ['a-z', 'A-Z'], { stdio: [spawn('echo', ['fed']).stdout, 'inherit', 'ignore'] });
});

check('a killed child reports its signal', 'SIGTERM\n', () => {
  const child = require('node:child_process').spawn('sleep', ['30']);
  child.on('exit', (code, signal) => console.log(signal));
  setTimeout(() => child.kill(), 5);
});

check('a write to a watched folder is reported', 'note\n', () => {
  const fs = require('node:fs');
  const watcher = fs.watch('.', (event, name) => {
    console.log(name);
    watcher.close();
  });
  fs.writeFile('note', '', () => {});
});

check('a polled file reports its change', '4\n', () => {
  const fs = require('node:fs');
  fs.writeFileSync('note', '');
  const growing = setInterval(() => fs.writeFileSync('note', 'four'), 60);
  fs.watchFile('note', { interval: 5 }, (now) => {
    if (now.size === 0) return;
    console.log(now.size);
    clearInterval(growing);
    fs.unwatchFile('note');
  });
});

check('a named pipe can be read and written at once', 'through\n', () => {
  const fs = require('node:fs');
  require('node:child_process').execFileSync('mkfifo', ['fifo']);
  fs.readFile('fifo', 'utf8', (error, text) => console.log(text));
  fs.writeFile('fifo', 'through', () => {});
});

check('datagrams are answered before a timeout', 'pong\n', () => {
  const { createSocket } = require('node:dgram');
  const server = createSocket('udp4', (_, { port }) => server.send('pong', port, '127.0.0.1'));
  const timer = setTimeout(() => console.log('late'), 60_000);
  const client = createSocket('udp4', (message) => {
    console.log(`${message}`);
    clearTimeout(timer);
    client.close();
    server.close();
  });
  client.send('ping', server.bindSync({ address: '127.0.0.1' }).port, '127.0.0.1');
});

check('a name server in the same process is heard', 'ENOTFOUND\n', async () => {
  const server = require('node:dgram').createSocket('udp4', (query, { port }) => {
    query.writeUInt16BE(0x8183, 2);
    server.send(query, port, '127.0.0.1');
  });
  const resolver = new (require('node:dns').promises.Resolver)();
  resolver.setServers([`127.0.0.1:${server.bindSync({ address: '127.0.0.1' }).port}`]);
  await resolver.resolve4('a.test').catch(({ code }) => console.log(code));
  server.close();
});

check('HTTP/2 streams share a connection', '300000 300000\n', () => {
  const http2 = require('node:http2');
  const server = http2.createServer((request, response) => request.pipe(response));
  server.listen(0, '127.0.0.1', async () => {
    const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
    const echoes = await Promise.all([1, 2].map(() =>
      client.request({ ':method': 'POST' }).end(Buffer.alloc(300_000)).toArray()));
    console.log(echoes.map((chunks) => Buffer.concat(chunks).length).join(' '));
    server.close();
  });
});
