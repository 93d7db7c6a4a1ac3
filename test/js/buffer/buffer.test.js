'use strict';

const assert = require('node:assert/strict');
const { isAscii, isUtf8, transcode } = require('node:buffer');
const { test } = require('node:test');
const { inspect } = require('node:util');

const hex = (bytes) => Buffer.from(bytes).toString('hex');

for (const [encoding, text, digits] of [
  ['utf8', 'aé€😀', '61c3a9e282acf09f9880'],
  ['utf16le', 'a€', '6100ac20'],
  ['latin1', 'aé', '61e9'],
  ['ascii', 'az', '617a'],
  ['base64', '+/+/', 'fbffbf'],
  ['base64url', '-_-_', 'fbffbf'],
  ['hex', '00ff', '00ff'],
]) {
  test(`${encoding} converts both ways, in the pool and beyond it`, () => {
    for (const count of [1, 30, 40000]) {
      const buffer = Buffer.from(text.repeat(count), encoding);
      assert.equal(hex(buffer), digits.repeat(count));
      assert.equal(buffer.toString(encoding), text.repeat(count));
      assert.equal(Buffer.byteLength(text.repeat(count), encoding), buffer.length);
    }
  });
}

test('malformed base64 and hex give what can be read', () => {
  assert.equal(Buffer.from('YW Jj*ZA=YQ', 'base64').toString(), 'abcd');
  assert.equal(hex(Buffer.from('abcdxxef', 'hex')), 'abcd');
});

test('a write never splits a character or passes its limit', () => {
  const buffer = Buffer.alloc(4);
  assert.equal(buffer.write('a€', 1), 1);
  assert.equal(buffer.write('YWJj', 2, 1, 'base64'), 1);
  assert.equal(hex(buffer), '00616100');
});

test('the shared pool cannot be detached', () => {
  const buffer = Buffer.from('kept');
  assert.throws(() => buffer.buffer.transfer(), TypeError);
  assert.throws(() => structuredClone(0, { transfer: [buffer.buffer] }), {
    name: 'DataCloneError',
  });
  assert.equal(buffer.toString(), 'kept');
});

test('a false length reaches no other memory', () => {
  const buffer = Object.defineProperty(Buffer.alloc(2), 'length', { __proto__: null, value: 1e6 });
  assert.throws(() => buffer.fill('x'), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
  assert.equal(buffer.write('x'.repeat(100)), 2);
});

test('slices share memory and copies do not', () => {
  const buffer = Buffer.from('abc');
  const [slice, copy] = [buffer.slice(-2), Buffer.from(buffer)];
  buffer.fill('xy');
  assert.deepEqual([`${slice}`, `${copy}`], ['yx', 'abc']);
});

test('copy handles overlapping ranges', () => {
  const buffer = Buffer.from('abcdef');
  assert.equal(buffer.copy(buffer, 2, 0, 5), 4);
  assert.equal(`${buffer}`, 'ababcd');
});

test('concat truncates or pads to the length asked for', () => {
  const list = [Buffer.of(1, 2), Uint8Array.of(3)];
  assert.deepEqual([1, undefined, 4].map((n) => hex(Buffer.concat(list, n))),
    ['01', '010203', '01020300']);
});

test('searches go both ways, within bounds, and keep to UTF-16 units', () => {
  const buffer = Buffer.from('abcabc');
  assert.equal(buffer.indexOf('bc', 2), 4);
  assert.equal(buffer.indexOf('bc', 2, 5), -1);
  assert.equal(buffer.lastIndexOf(98, -3), 1);
  assert.equal(buffer.indexOf('\u6362', 0, 'utf16le'), 4);
});

for (const [type, value, digits, size] of [
  ['Int16', -2, 'fffe'],
  ['UInt32', 0xfedcba98, 'fedcba98'],
  ['Int', -(2 ** 40), 'ff0000000000', 6],
  ['Float', 1.5, '3fc00000'],
  ['Double', -0.1, 'bfb999999999999a'],
  ['BigInt64', -2n, 'fffffffffffffffe'],
]) {
  test(`${type} is written and read in both byte orders`, () => {
    const buffer = Buffer.alloc(digits.length / 2);
    assert.equal(buffer[`write${type}BE`](value, 0, size), buffer.length);
    assert.equal(hex(buffer), digits);
    assert.equal(buffer.reverse()[`read${type}LE`](0, size), value);
    assert.throws(() => buffer[`read${type}BE`](1, size), { code: 'ERR_OUT_OF_RANGE' });
  });
}

test('a number that does not fit is refused', () => {
  assert.throws(() => Buffer.alloc(1).writeInt8(128), { message: />= -128 and <= 127/ });
});

test('a Buffer prints its first bytes and its properties', () => {
  const buffer = Object.assign(Buffer.alloc(52, 1), { tag: 'x' });
  assert.equal(inspect(buffer), `<Buffer ${'01 '.repeat(50)}... 2 more bytes, tag: 'x'>`);
});

test('encodings are checked and converted', () => {
  assert.deepEqual([isUtf8(Buffer.from('é')), isUtf8(Buffer.of(0xed, 0xa0, 0x80))], [true, false]);
  assert.deepEqual([isAscii(Buffer.from('plain text')), isAscii(Buffer.from('é'))], [true, false]);
  assert.equal(hex(transcode(Buffer.from('é😀'), 'utf8', 'latin1')), 'e93f');
});

test('atob and btoa refuse what is not theirs', () => {
  assert.equal(atob(` ${btoa('\xff')}`), '\xff');
  assert.throws(() => btoa('€'), { name: 'InvalidCharacterError' });
  assert.throws(() => atob('YQ='), { name: 'InvalidCharacterError' });
});

test('searching finds what a string search does, whether the first byte is rare or common', () => {
  const text = `${'a'.repeat(500)}b${'xy'.repeat(400)}ab${'a'.repeat(300)}c`;
  for (const needle of ['a', 'ab', 'aab', 'ac', 'c', 'ca', 'bx', 'yab', 'z', text]) {
    for (const from of [0, 1, 499, 1300, text.length - 1, text.length]) {
      assert.equal(Buffer.from(text).indexOf(needle, from), text.indexOf(needle, from));
      assert.equal(Buffer.from(text).lastIndexOf(needle, from), text.lastIndexOf(needle, from));
    }
  }
});

test('long and short UTF-8 are decoded alike, malformed or not', () => {
  const bytes = [0x41, 0x80, 0x90, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5];
  const padding = ' '.repeat(300);
  const pairs = bytes.flatMap((first) => bytes.map((second) => [first, second]));
  for (const short of pairs.flatMap((head) => pairs.map((tail) => Buffer.of(...head, ...tail)))) {
    assert.equal(`${Buffer.concat([Buffer.from(padding), short])}`, padding + short);
  }
});
