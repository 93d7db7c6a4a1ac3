// A node:http2 server. Its clients send ready-made frames, so that nearly all the work is its own.
const http2 = require('node:http2');
const net = require('node:net');

const [CONNECTIONS, AT_ONCE, EACH] = [10, 10, 3000];
const [DATA, HEADERS, SETTINGS, WINDOW_UPDATE] = [0, 1, 4, 8];
const END_STREAM = 1;
// GET http://a/, with a user-agent, from HPACK's static table.
const REQUEST = [0x82, 0x86, 0x84, 0x01, 0x01, 0x61, 0x0f, 0x2b, 0x05, ...Buffer.from('bench')];

function frame(type, flags, id, payload = []) {
  const bytes = Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, 0, ...payload]);
  bytes.writeUInt32BE(id, 5);
  return bytes;
}

function load(port) {
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  const template = frame(HEADERS, 5, 0, REQUEST);
  let [sent, ended, received, rest] = [0, 0, 0, Buffer.alloc(0)];
  function send() {
    const count = Math.min(ended + AT_ONCE, EACH) - sent;
    if (count === 0) return;
    const bytes = Buffer.alloc(count * template.length, template);
    for (let i = 0; i < count; i++) bytes.writeUInt32BE(2 * sent++ + 1, i * template.length + 5);
    socket.write(bytes);
  }
  socket.write(Buffer.concat([
    Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'),
    frame(SETTINGS, 0, 0),
    frame(WINDOW_UPDATE, 0, 0, [0x70, 0, 0, 0]),
  ]));
  send();
  return new Promise((resolve) => socket.on('data', (chunk) => {
    const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    let at = 0;
    for (let size; at + 9 <= bytes.length; at += 9 + size) {
      size = bytes.readUIntBE(at, 3);
      if (at + 9 + size > bytes.length) break;
      if (bytes[at + 3] !== DATA) continue;
      received += size;
      ended += bytes[at + 4] & END_STREAM;
    }
    rest = bytes.subarray(at);
    if (ended < EACH) return send();
    socket.end();
    resolve(received);
  }));
}

const server = http2.createServer((request, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ path: request.url }));
});
server.listen(0, '127.0.0.1', async () => {
  const sizes = await Promise.all(Array.from({ length: CONNECTIONS }, () => load(server.address().port)));
  console.log(sizes.reduce((sum, size) => sum + size));
  server.close();
});
