// usage: bind-symbols.mjs LIBRARY
// Rewrites a shared library as if it had been linked with -Bsymbolic-functions: its references to
// its own functions become plain offsets. Otherwise every start looks up thousands of them by name.
// So do those to simdutf's tables: the V8 library has another version of it under the same names.
import assert from 'node:assert';
import fs from 'node:fs';

import { writeProgram } from './write-program.mjs';

const SECTION_SIZE = 64;
const ENTRY_SIZE = 24; // Of a symbol, and of a relocation.
const SHT_RELA = 4;
const SHT_DYNAMIC = 6;
const DT_FLAGS_1 = 0x6ffffffb;
const DF_1_NOW = 1;
const STT_OBJECT = 1;
const STT_FUNC = 2;
const R_X86_64 = { absolute: 1, globalData: 6, jumpSlot: 7, relative: 8 };
const BY_NAME = [R_X86_64.absolute, R_X86_64.globalData, R_X86_64.jumpSlot];

const library = fs.realpathSync(process.argv[2]);
const elf = fs.readFileSync(library);
const word = (at) => Number(elf.readBigUInt64LE(at));

const sections = Array.from({ length: elf.readUInt16LE(60) }, (_, index) => {
  const at = word(40) + index * SECTION_SIZE;
  const [type, link] = [elf.readUInt32LE(at + 4), elf.readUInt32LE(at + 40)];
  return { type, link, start: word(at + 24), size: word(at + 32) };
});

function entries({ start, size }, entrySize) {
  return Array.from({ length: size / entrySize }, (_, index) => start + index * entrySize);
}

// The loader accepts an offset among the jump slots only if it fills them all at once.
const dynamic = entries(sections.find(({ type }) => type === SHT_DYNAMIC), 16);
assert(dynamic.some((at) => word(at) === DT_FLAGS_1 && word(at + 8) & DF_1_NOW),
  `${library} binds lazily`);

function isBound(symbol, table) {
  const type = elf[symbol + 4] & 0xf;
  if (type !== STT_OBJECT) return type === STT_FUNC;
  const name = sections[table.link].start + elf.readUInt32LE(symbol);
  return elf.toString('latin1', name, elf.indexOf(0, name)).includes('simdutf');
}

for (const section of sections.filter(({ type }) => type === SHT_RELA)) {
  for (const at of entries(section, ENTRY_SIZE)) {
    if (!BY_NAME.includes(elf.readUInt32LE(at + 8))) continue;
    const symbol = sections[section.link].start + elf.readUInt32LE(at + 12) * ENTRY_SIZE;
    const isDefined = elf.readUInt16LE(symbol + 6) !== 0;
    if (!isDefined || !isBound(symbol, sections[section.link])) continue;
    elf.writeBigUInt64LE(BigInt(R_X86_64.relative), at + 8);
    elf.writeBigInt64LE(elf.readBigInt64LE(symbol + 8) + elf.readBigInt64LE(at + 16), at + 16);
  }
}

// A new file, because the old one is in use and is a hard link into the package cache.
writeProgram(`${library}.new`, elf);
fs.renameSync(`${library}.new`, library);
