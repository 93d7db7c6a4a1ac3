'use strict';

// Reads which symbols a shared library imports, without running any of it.

const { closeSync, fstatSync, openSync, readSync } =
  /** @type {any} */ (require('../../io/fs/index.js'));
const { Buffer } = require('../../core/buffer/buffer.js');

// The magic number, 64 bits, little-endian.
const IDENTITY = '\x7fELF\x02\x01';
const SIZES = { header: 64, segment: 56, dynamicEntry: 16, symbol: 24 };
const SEGMENT = { load: 1, dynamic: 2 };
const DYNAMIC = { hash: 4, names: 5, symbols: 6, namesSize: 10, gnuHash: 0x6ffffef5 };

/**
 * @param {any} bytes
 * @param {number} size
 * @returns {any[]}
 */
function records(bytes, size) {
  return Array.from({ length: Math.floor(bytes.length / size) },
    (_, index) => bytes.subarray(index * size, (index + 1) * size));
}

/** @type {(record: any, offset: number) => number} */
const word = (record, offset) => Number(record.readBigUInt64LE(offset));

/** @param {number} fd */
function readImports(fd) {
  const fileSize = fstatSync(fd).size;
  /** @type {(offset: number, size: number) => void} */
  const checkInside = (offset, size) => {
    if (!(offset + size <= fileSize)) throw new RangeError('the file is cut short or damaged');
  };
  /** @type {(offset: number, size: number) => any} */
  const read = (offset, size) => {
    checkInside(offset, size);
    const bytes = Buffer.alloc(size);
    readSync(fd, bytes, 0, size, offset);
    return bytes;
  };
  const header = read(0, Math.min(SIZES.header, fileSize));
  if (header.length < SIZES.header || !header.latin1Slice().startsWith(IDENTITY)) return [];

  const segments = records(read(word(header, 32), header.readUInt16LE(56) * SIZES.segment),
    SIZES.segment).map((segment) => ({
    type: segment.readUInt32LE(0),
    offset: word(segment, 8),
    address: word(segment, 16),
    size: word(segment, 32),
  }));
  const loaded = segments.filter(({ type }) => type === SEGMENT.load);
  // The system's loader would crash on the missing pages.
  for (const { offset, size } of loaded) checkInside(offset, size);
  const dynamic = segments.find(({ type }) => type === SEGMENT.dynamic);
  if (dynamic === undefined) return [];

  const entries = new Map(records(read(dynamic.offset, dynamic.size), SIZES.dynamicEntry)
    .map((entry) => [word(entry, 0), word(entry, 8)]));
  /** @type {(tag: number, size: number) => any} */
  const table = (tag, size) => {
    const wanted = entries.get(tag) ?? NaN;
    const segment = loaded.findLast(({ address }) => address <= wanted);
    return read(segment ? segment.offset + wanted - segment.address : NaN, size);
  };
  // The second word is the number of symbols, or of those that are not hashed: imports never are.
  const count =
    table(entries.has(DYNAMIC.hash) ? DYNAMIC.hash : DYNAMIC.gnuHash, 8).readUInt32LE(4);
  const names = table(DYNAMIC.names, entries.get(DYNAMIC.namesSize) ?? 0);
  return records(table(DYNAMIC.symbols, count * SIZES.symbol), SIZES.symbol)
    .filter((symbol) => symbol.readUInt16LE(6) === 0)
    .map((symbol) => symbol.readUInt32LE(0))
    .map((start) => names.latin1Slice(start, names.indexOf(0, start)));
}

/**
 * @param {string} path
 * @returns {string[]} None for a file that is no library of this machine's kind.
 */
function importsOf(path) {
  const fd = openSync(path, 'r');
  try {
    return readImports(fd);
  } finally {
    closeSync(fd);
  }
}

module.exports = { importsOf };
