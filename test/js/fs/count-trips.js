// Prints how many trips to the thread pool each operation takes. It needs UV_THREADPOOL_SIZE=1:
// jobs then finish in order, so a chain of one-trip calls keeps step with the operation.
'use strict';

const fs = require('node:fs');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const CHUNK = 512 * 1024;
const callbacks = new Proxy({}, { get: (_, name) => promisify(fs[name]) });

async function countTrips(operation) {
  let finished = false;
  operation().catch(() => {}).then(() => (finished = true));
  let trips = 0;
  for (; !finished; trips++) await new Promise((resolve) => fs.access('.', resolve));
  return trips;
}

const OPERATIONS = {
  'readFile, small': (io) => io.readFile('small'),
  'readFile, missing': (io) => io.readFile('missing'),
  'readFile, one chunk': (io) => io.readFile('chunk', 'utf8'),
  'readFile, a byte more': (io) => io.readFile('large'),
  'readFile, into a buffer': (io) => io.readFile('small', { buffer: Buffer.alloc(8) }),
  'writeFile, small': (io) => io.writeFile('out', 'text'),
  'writeFile, large': (io) => io.writeFile('out', Buffer.alloc(CHUNK + 1)),
  'writeFile, flushed': (io) => io.writeFile('out', 'text', { flush: true }),
  'appendFile': (io) => io.appendFile('out', 'text'),
  'truncate': (io) => io.truncate('out', 1),
  'copyFile': (io) => io.copyFile('small', 'out'),
  'cp, a file': (io) => io.cp('small', 'tree/copy'),
  'readdir, recursive': (io) => io.readdir('tree', { recursive: true }),
  'rm, a file': (io) => io.rm('out'),
  'rm, a tree': (io) => io.rm('tree', { recursive: true }),
  'mkdir, recursive': (io) => io.mkdir('tree/a/b', { recursive: true }),
  'mkdir, already there': (io) => io.mkdir('tree', { recursive: true }),
  'readFile, a device': (io) => io.readFile('/dev/null'),
  'gzip': () => promisify(zlib.gzip)('text'),
};

async function main() {
  fs.writeFileSync('small', 'text');
  fs.writeFileSync('chunk', Buffer.alloc(CHUNK));
  fs.writeFileSync('large', Buffer.alloc(CHUNK + 1));
  fs.mkdirSync('tree/a/b', { recursive: true });
  const trips = {};
  for (const io of [callbacks, fs.promises]) {
    for (const [name, operation] of Object.entries(OPERATIONS)) {
      (trips[name] ??= []).push(await countTrips(() => operation(io)));
    }
  }
  console.log(JSON.stringify(trips));
}

main();
