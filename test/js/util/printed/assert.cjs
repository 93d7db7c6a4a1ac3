'use strict';

const assert = require('node:assert');
const show = require('./show.cjs');

const { deepEqual, deepStrictEqual: same, partialDeepStrictEqual: partly, throws } = assert;
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const thrower = (value) => () => {
  throw value;
};
const coded = Object.assign(new TypeError('bad'), { code: 'E', info: { a: 1 } });
const loop = (n) => ((a) => (a.self = a))({ n });

show([
  () => assert(),
  () => assert.ok(1 > 2),
  () => assert(0, 'mine'),
  () => assert(0, new RangeError('own')),
  () => assert.equal(1, 2, 'got %d', 1),
  () => assert.equal(1, 2, (a, b) => `${a} and ${b}`),
  () => assert.fail(),
  () => assert.equal(1),
  () => assert.equal('a', { b: 1 }),
  () => assert.notEqual(NaN, NaN),
  () => assert.strictEqual(1, 2),
  () => assert.strictEqual(0, -0),
  () => assert.strictEqual('1', 1),
  () => assert.strictEqual(1, 2, 'mine'),
  () => assert.strictEqual('the quick brown fox', 'the quick green fox'),
  () => assert.strictEqual('a'.repeat(90), 'b'.repeat(90)),
  () => assert.strictEqual('one\ntwo\nthree', 'one\n2\nthree\n'),
  () => assert.strictEqual({ a: 1 }, { a: 1 }),
  () => assert.strictEqual({ a: 1 }, { a: 2 }),
  () =>
    assert.strictEqual(
      () => {},
      () => {},
    ),
  () => assert.strictEqual(new Error('a'), undefined),
  () => assert.notStrictEqual(1, 1),
  () => assert.notStrictEqual('long enough to wrap', 'long enough to wrap'),
  () => assert.notStrictEqual(coded.info, coded.info),
  () => same([1, 2, 3], [1, 2]),
  () => same([1, 2, 3], [3, 2, 1]),
  () => same({ b: 1, a: [1, { c: 2 }] }, { a: [1, { c: 3 }], d: 1 }),
  () =>
    same(
      range(30),
      range(30, (i) => (i % 14 === 1 ? -1 : i)),
    ),
  () => same(range(9), range(8)),
  () => assert.strictEqual(range(60), range(60)),
  () => same(new Map([[1, 2]]), new Map([[1, 3]])),
  () => same(new Set([{ a: 1 }, 2]), new Set([2, { a: 2 }])),
  () => same(Object.create(null), {}),
  () => same(new Date(0), new Date(1)),
  () => same(/a/, /a/g),
  () => same(Buffer.from('ab'), new Uint8Array([97, 98])),
  () => same(new Error('a', { cause: 1 }), new Error('a', { cause: 2 })),
  () => same(loop(1), loop(2)),
  () => same(Object.assign([], { 1: 1 }), [undefined, 1]),
  () => same({ [Symbol('a')]: 1 }, { [Symbol('a')]: 1 }),
  () => same(new WeakMap(), new WeakMap()),
  () => same(1, 2, 'mine'),
  () => same({ a: 1 }, null, 'mine'),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.notDeepStrictEqual(range(60), range(60)),
  () => deepEqual({ a: 1 }, { a: 2 }),
  () => deepEqual('a'.repeat(600), 'b'),
  () => assert.notDeepEqual({ a: 1 }, { a: '1' }),
  () => assert.notDeepEqual([1], [1]),
  () => partly({ a: 1, b: 2 }, { b: 3 }),
  () => partly([1, 2, 3], [3, 1]),
  () =>
    partly(
      {
        a: [1, 2, 3],
        m: new Map([
          [1, 2],
          [3, 4],
        ]),
      },
      { a: [1, 3], m: new Map([[3, 4]]) },
    ),
  () => assert.match('abc', /d/),
  () => assert.match(1, /d/),
  () => assert.match('a', 'a'),
  () => assert.doesNotMatch('abc', /b/),
  () => assert.ifError(0),
  () => assert.ifError(coded),
  () => assert.ifError({ a: 1 }),
  () => throws(1),
  () => throws(() => {}),
  () => throws(() => {}, TypeError, 'mine'),
  () => throws(thrower(coded), RangeError),
  () => throws(thrower(5), RangeError),
  () => throws(thrower(coded), /good/),
  () => throws(thrower(coded), () => 'yes'),
  () => throws(thrower(coded), { code: 'F', message: /bad/, info: { a: 1 } }),
  () => throws(thrower(coded), { missing: undefined }),
  () => throws(thrower(coded), new TypeError('other')),
  () => throws(thrower(5), { a: 1 }),
  () => throws(thrower(coded), {}),
  () => throws(thrower(coded), 'bad'),
  () => throws(thrower(coded), 5),
  () => assert.doesNotThrow(thrower(coded), 'mine'),
  () => assert.doesNotThrow(thrower(coded), RangeError),
  () => new assert.Assert({ diff: 'full' }).deepStrictEqual(range(12), range(11)),
  () => new assert.Assert({ skipPrototype: true }).deepStrictEqual(new (class A {})(), {}),
  () => new assert.Assert({ diff: 'other' }),
  () => new assert.AssertionError({ actual: [1], expected: 2, operator: '>' }),
  () => new assert.AssertionError(),
]);
