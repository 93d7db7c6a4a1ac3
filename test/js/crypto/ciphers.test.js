'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');

const bytes = (hex) => Buffer.from(hex, 'hex');
const whole = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);

test('AES gives the block of FIPS 197, and GCM the tag of its specification', () => {
  const ecb = crypto.createCipheriv('aes-128-ecb', bytes('000102030405060708090a0b0c0d0e0f'), null);
  assert.deepEqual(whole(ecb.setAutoPadding(false), bytes('00112233445566778899aabbccddeeff')),
    bytes('69c4e0d86a7b0430d8cdb78070b4c55a'));
  const gcm = crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12));
  assert.deepEqual(whole(gcm, Buffer.alloc(16)), bytes('0388dace60b6a392f328c2b971b2fe78'));
  assert.deepEqual(gcm.getAuthTag(), bytes('ab6e47d42cec13bdf53a67b21257bddf'));
});

test('every cipher that is listed undoes itself', () => {
  const message = crypto.randomBytes(48);
  assert.ok(crypto.getCiphers().length > 100);
  for (const name of crypto.getCiphers()) {
    const { keyLength, ivLength = 0, mode } = crypto.getCipherInfo(name);
    const hasTag = /gcm|ccm|ocb|siv/.test(mode) || name.includes('poly1305');
    const args = [name, crypto.randomBytes(keyLength), crypto.randomBytes(ivLength),
      hasTag ? { authTagLength: 16 } : {}];
    const cipher = crypto.createCipheriv(...args);
    const sealed = whole(cipher, message);
    assert.notDeepEqual(sealed, message, name);
    const decipher = crypto.createDecipheriv(...args);
    if (hasTag) decipher.setAuthTag(cipher.getAuthTag());
    assert.deepEqual(whole(decipher, sealed), message, name);
  }
});

for (const name of [
  'aes-256-gcm',
  'aes-256-ccm',
  'aes-256-ocb',
  'aes-256-gcm-siv',
  'chacha20-poly1305',
]) {
  test(`${name} refuses a changed message, header or tag, and a missing tag`, () => {
    const args = [name, crypto.randomBytes(32), crypto.randomBytes(12), { authTagLength: 16 }];
    const cipher = crypto.createCipheriv(...args).setAAD('head', { plaintextLength: 4 });
    const sealed = [whole(cipher, 'body'), Buffer.from('head'), cipher.getAuthTag()];
    const open = ([body, head, tag]) => {
      const decipher = crypto.createDecipheriv(...args);
      if (tag) decipher.setAuthTag(tag);
      return `${whole(decipher.setAAD(head, { plaintextLength: 4 }), body)}`;
    };
    assert.equal(open(sealed), 'body');
    for (const [index, part] of sealed.entries()) {
      assert.throws(
        () =>
          open(
            sealed.with(
              index,
              part.map((byte) => byte ^ 1),
            ),
          ),
        /authenticate/,
      );
    }
    assert.throws(() => open(sealed.slice(0, 2)), /authenticate/);
  });
}

test('a short GCM tag counts only when it was asked for', () => {
  const args = ['aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12)];
  assert.throws(() => crypto.createDecipheriv(...args).setAuthTag(Buffer.alloc(4)),
    { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
  const decipher = crypto.createDecipheriv(...args, { authTagLength: 4 });
  assert.equal(decipher.setAuthTag(bytes('58e2fcce')).final('hex'), '');
});

test('a cipher is a stream, and text survives a block boundary', async () => {
  const args = ['aes-128-cbc', Buffer.alloc(16, 1), Buffer.alloc(16, 2)];
  const text = '\u20ac'.repeat(20);
  const sealed = await buffer(Readable.from([text]).pipe(crypto.createCipheriv(...args)));
  const decipher = crypto.createDecipheriv(...args);
  const pieces = [...sealed].map((byte) => decipher.update(Buffer.of(byte), null, 'utf8'));
  assert.equal(pieces.join('') + decipher.final('utf8'), text);
  assert.throws(() => whole(crypto.createDecipheriv(...args.with(1, Buffer.alloc(16))), sealed),
    { code: 'ERR_OSSL_BAD_DECRYPT' });
});

test('a key or a vector of the wrong size is named', () => {
  const make = (name, keySize, ivSize) => () =>
    crypto.createCipheriv(name, Buffer.alloc(keySize), Buffer.alloc(ivSize));
  assert.throws(make('aes-128-cbc', 15, 16), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(make('aes-128-cbc', 16, 15), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(make('aes-128-gcm', 16, 0), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(make('rot13', 16, 16), { code: 'ERR_CRYPTO_UNKNOWN_CIPHER' });
});

test('CMAC gives the value of RFC 4493', () => {
  const key = bytes('2b7e151628aed2a6abf7158809cf4f3c');
  assert.equal(crypto.createMac('cmac', key, { cipher: 'aes-128-cbc' }).final('hex'),
    'bb1d6929e95937287fa37d129b756746');
});
