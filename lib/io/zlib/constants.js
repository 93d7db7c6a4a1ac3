'use strict';

const MODES = ['DEFLATE', 'INFLATE', 'GZIP', 'GUNZIP', 'DEFLATERAW', 'INFLATERAW', 'UNZIP',
  'BROTLI_DECODE', 'BROTLI_ENCODE', 'ZSTD_COMPRESS', 'ZSTD_DECOMPRESS'];
const STATUSES = ['Z_OK', 'Z_STREAM_END', 'Z_NEED_DICT', 'Z_ERRNO', 'Z_STREAM_ERROR',
  'Z_DATA_ERROR', 'Z_MEM_ERROR', 'Z_BUF_ERROR', 'Z_VERSION_ERROR'];

/** @type {Readonly<Record<string, number>>} */
const constants = Object.freeze(Object.assign(Object.create(null), {
  ...Object.fromEntries(binding('zlib').constants()),
  ...Object.fromEntries(MODES.map((name, index) => [name, index + 1])),
  Z_MIN_WINDOWBITS: 8,
  Z_MAX_WINDOWBITS: 15,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64,
  Z_MAX_CHUNK: Infinity,
  Z_DEFAULT_CHUNK: 16 * 1024,
  Z_MIN_MEMLEVEL: 1,
  Z_MAX_MEMLEVEL: 9,
  Z_DEFAULT_MEMLEVEL: 8,
  Z_MIN_LEVEL: -1,
  Z_MAX_LEVEL: 9,
  Z_DEFAULT_LEVEL: -1,
}));

/** zlib's statuses, by name and by number. */
const codes = Object.freeze(Object.fromEntries([
  ...STATUSES.map((name) => [name, constants[name]]),
  ...STATUSES.map((name) => [constants[name], name]),
]));

module.exports = { codes, constants };
