'use strict';

// A name server on loopback, which answers from a table.

const dgram = require('node:dgram');
const { once } = require('node:events');

const TYPES = {
  A: 1, NS: 2, CNAME: 5, SOA: 6, PTR: 12, MX: 15, TXT: 16, AAAA: 28, SRV: 33, NAPTR: 35, TLSA: 52,
  ANY: 255, CAA: 257,
};
const HEADER_SIZE = 12;
const TTL = 60;

const u16 = (value) => [value >> 8, value & 0xff];
const u32 = (value) => [...u16(value >>> 16), ...u16(value & 0xffff)];
const text = (value) => [value.length, ...Buffer.from(value, 'latin1')];
const name = (value) => [...value.split('.').flatMap(text), 0];

function readQuestion(query) {
  const labels = [];
  let at = HEADER_SIZE;
  for (; query[at] !== 0; at += query[at] + 1) {
    labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  }
  return { host: labels.join('.').toLowerCase(), type: query.readUInt16BE(at + 1), end: at + 5 };
}

/** `zone` maps a name to rows of [type, ...bytes], to a response code, or to null for silence. */
async function startNameServer(t, zone) {
  const socket = dgram.createSocket('udp4');
  socket.on('message', (query, { port, address }) => {
    const { host, type, end } = readQuestion(query);
    const entry = host in zone ? zone[host] : 3;
    if (entry === null) return;
    const isWanted = ([kind]) => type === TYPES.ANY || type === TYPES[kind] || kind === 'CNAME';
    const rows = Array.isArray(entry) ? entry.filter(isWanted) : [];
    const answers = rows.flatMap(([kind, ...data]) => [
      0xc0, HEADER_SIZE, ...u16(TYPES[kind]), ...u16(1), ...u32(TTL), ...u16(data.length), ...data,
    ]);
    socket.send(Buffer.from([
      query[0], query[1], 0x81, 0x80 | (Array.isArray(entry) ? 0 : entry), ...u16(1),
      ...u16(rows.length), ...u32(0), ...query.subarray(HEADER_SIZE, end), ...answers,
    ]), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.after(() => socket.close());
  return `127.0.0.1:${socket.address().port}`;
}

module.exports = { name, startNameServer, text, u16, u32 };
