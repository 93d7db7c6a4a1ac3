'use strict';

// usage: socket-steps.cjs PROGRAMS PAUSE_MS. Runs each program of that JSON list on a connection of
// its own, and prints what both ends have seen after each step.

const net = require('node:net');
const { once } = require('node:events');
const { setImmediate: turn, setTimeout: sleep } = require('node:timers/promises');

const [programs, pauseMs] = process.argv.slice(2).map((text) => JSON.parse(text));
const QUIET_TURNS = 8;
const bytes = Buffer.alloc(16e6);
let activity = 0;

async function settle() {
  for (let seen = -1; seen !== activity;) {
    seen = activity;
    if (pauseMs > 0) await sleep(pauseMs);
    for (let count = 0; count < QUIET_TURNS; count++) await turn();
  }
}

function watch(socket) {
  const end = { socket, received: 0, events: [] };
  end.note = (event) => {
    activity++;
    end.events.push(event);
  };
  socket.on('data', ({ length }) => {
    activity++;
    end.received += length;
  });
  for (const name of ['end', 'finish', 'close']) socket.on(name, () => end.note(name));
  socket.on('error', ({ code, syscall }) => end.note(`${syscall} ${code}`));
  return end;
}

async function connect({ isTcp, allowHalfOpen }, number) {
  const server = net.createServer({ allowHalfOpen, noDelay: true });
  const where = isTcp ? { host: '127.0.0.1', port: 0 } : { path: `${number}.sock` };
  await once(server.listen(where), 'listening');
  const address = isTcp ? { ...where, port: server.address().port } : where;
  const client = net.connect({ ...address, allowHalfOpen, noDelay: true });
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, accepted].map(watch);
}

function act({ socket, note }, action) {
  if (socket.destroyed) return;
  if (typeof action !== 'number') socket[action]();
  else socket.write(bytes.subarray(0, action), (error) => note(`wrote ${action} ${error?.code}`));
}

async function main() {
  for (const [number, program] of programs.entries()) {
    const ends = await connect(program, number);
    const log = [];
    for (const step of program.steps) {
      for (const [side, action] of step) act(ends[side], action);
      await settle();
      // How much of a large write got through before it was cut off is a matter of buffer sizes.
      log.push(ends.map(({ received, events }) => (
        [received < 1e4 || received % 1e6 < 1e4 ? received : 'part', ...events.splice(0)].join())));
    }
    for (const { socket } of ends) socket.destroy();
    console.log(JSON.stringify(log));
  }
}

main();
