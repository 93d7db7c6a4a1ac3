'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runProgram } = require('../run.js');

// Long text is converted with vector instructions, and a short piece by V8.
const COPIES = 300;

test('long text is encoded as its pieces are', () => {
  for (const piece of ['a', 'né', '日本', '😀', 'x\ud800', '\udc00é']) {
    for (const encoding of ['utf8', 'utf16le']) {
      const whole = Buffer.from(piece.repeat(COPIES), encoding);
      assert.deepEqual(whole, Buffer.concat(Array(COPIES).fill(Buffer.from(piece, encoding))));
    }
  }
});

test('long bytes are decoded as their pieces are', () => {
  for (const hex of ['6162', 'c3a9', 'e697a561', 'f09f9880', '61c3', 'eda08061', 'c080', 'e900']) {
    const piece = Buffer.from(hex, 'hex');
    for (const encoding of ['utf8', 'utf16le', 'ascii']) {
      const whole = Buffer.concat(Array(COPIES).fill(piece));
      assert.equal(whole.toString(encoding), piece.toString(encoding).repeat(COPIES));
    }
  }
});

test('long text that does not fit is cut between characters', () => {
  const result = new TextEncoder().encodeInto('é'.repeat(COPIES), new Uint8Array(COPIES + 1));
  assert.deepEqual(result, { read: COPIES / 2, written: COPIES });
});

const printIfAllZero = () => {
  let isZero = true;
  for (let i = 0; i < 2000; i++) {
    const bytes = Buffer.allocUnsafe(60_000);
    isZero &&= !bytes.includes(7);
    bytes.fill(7);
  }
  console.log(isZero);
};

for (const flag of ['--zero-fill-buffers', '--seed=1']) {
  test(`allocUnsafe gives cleared memory under ${flag}`, () => {
    assert.equal(runProgram(printIfAllZero, [flag]).stdout, 'true\n');
  });
}

test('a false length shows nothing of the heap', () => {
  for (let i = 0; i < 2000; i++) Buffer.allocUnsafe(60_000).fill(7);
  const liar = Object.defineProperty(new Uint8Array(1), 'length',
    { __proto__: null, value: 60_000 });
  assert.equal(Buffer.from(liar).includes(7), false);
  assert.equal(Buffer.concat([liar], 60_000).includes(7), false);
});
