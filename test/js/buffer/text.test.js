'use strict';

const assert = require('node:assert/strict');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');

const TEXT = 'aé€😀z';

for (const encoding of ['utf8', 'utf16le', 'base64', 'hex']) {
  test(`StringDecoder joins ${encoding} wherever it is split`, () => {
    const bytes = Buffer.from(TEXT, encoding === 'utf16le' ? encoding : 'utf8');
    for (let at = 0; at <= bytes.length; at++) {
      const decoder = new StringDecoder(encoding);
      const text = decoder.write(bytes.subarray(0, at)) + decoder.end(bytes.subarray(at));
      assert.equal(text, bytes.toString(encoding));
    }
  });
}

test('StringDecoder replaces a character that is never finished', () => {
  const decoder = new StringDecoder();
  assert.equal(decoder.write(Buffer.of(0xe2, 0x82)), '');
  assert.equal(decoder.lastNeed, 1);
  assert.equal(decoder.write(Buffer.of(0x61, 0xc3)), '\ufffda');
  assert.equal(decoder.end(), '\ufffd');
});

for (const [label, digits, text] of [
  ['utf8', 'efbbbfe282acefbbbf', '€\ufeff'],
  ['UTF-16', 'fffe3dd800de', '😀'],
  ['utf-16be', '20ac', '€'],
  [' latin1 ', '80e9', '€é'],
  ['sjis', '93fa967b', '日本'],
  ['gb2312', 'd6d0', '中'],
  ['koi8-r', 'c4c1', 'да'],
]) {
  test(`TextDecoder reads '${label}' a byte at a time`, () => {
    const decoder = new TextDecoder(label, { fatal: true });
    const pieces = Array.from(Buffer.from(digits, 'hex'),
      (byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    assert.equal(pieces.join('') + decoder.decode(), text);
  });
}

for (const label of ['utf-8', 'utf-16le']) {
  test(`TextDecoder replaces or refuses malformed ${label}`, () => {
    assert.equal(new TextDecoder(label).decode(Uint8Array.of(0xe2)), '\ufffd');
    assert.throws(() => new TextDecoder(label, { fatal: true }).decode(Uint8Array.of(0xe2)),
      { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  });
}

test('TextDecoder names an encoding that it lacks', () => {
  assert.throws(() => new TextDecoder('utf-7'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
});

test('TextEncoder writes whole characters only', () => {
  assert.deepEqual(new TextEncoder().encode('\ud800'), Uint8Array.of(0xef, 0xbf, 0xbd));
  assert.deepEqual(new TextEncoder().encodeInto('é😀', new Uint8Array(5)), { read: 1, written: 2 });
});

test("legacy character sets have the Encoding Standard's tables, whole or a byte at a time", () => {
  for (const [label, bytes, text] of [
    ['koi8-u', [0xae, 0xbe], '\u045e\u040e'],
    ['ibm866', [0x1a, 0x1c, 0x7f], '\x1a\x1c\x7f'],
    ['windows-1253', [0xaa], '\ufffd'],
    ['iso-8859-16', [0xaa], '\u0218'],
    ['shift_jis', [0x41, 0x90, 0x85, 0xff, 0x41], 'A\u6c34\ufffdA'],
    ['gb18030', [0x81, 0x30, 0x81, 0x30], '\x80'],
    ['utf-16be', [0xd8, 0x3d, 0xde, 0x00, 0xd8, 0x3d, 0x00], '\u{1f600}\ufffd'],
  ]) {
    const decoder = new TextDecoder(label);
    assert.strictEqual(decoder.decode(Uint8Array.from(bytes)), text);
    const pieces = bytes.map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    assert.strictEqual(pieces.join('') + decoder.decode(), text);
  }
});
