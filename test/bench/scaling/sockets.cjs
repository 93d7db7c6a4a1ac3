// N loopback connections, both ends in this process, all open at once for 20 round trips each.
const net = require('node:net');
const count = Number(process.argv[2]);
const clients = [];
let finished = 0;
const server = net.createServer((socket) => {
  socket.on('data', (data) => socket.write(data));
  connectNext();
});
// One at a time, so that the listen backlog never overflows into a retry.
function connectNext() {
  if (clients.length < count) {
    clients.push(net.connect(server.address().port, '127.0.0.1'));
  } else {
    server.close();
    clients.forEach(converse);
  }
}
function converse(socket) {
  let left = 20;
  socket.on('data', () => { if (--left) socket.write('x'); else socket.end(); });
  socket.on('close', () => { if (left === 0) finished++; });
  socket.write('x');
}
server.listen(0, '127.0.0.1', connectNext);
process.on('exit', () => console.log(finished));
