'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { inspect } = require('node:util');
const v8 = require('node:v8');
const { markAsUncloneable } = require('node:worker_threads');

const shared = { n: 1 };
const cycle = { list: [] };
cycle.list.push(cycle, new Map([[cycle, new Set([cycle])]]));

for (const [what, value] of Object.entries({
  'nested data': { a: -0, b: [1.5, null, undefined, 2n, 'é'], d: new Date(5), s: new Set([{}]) },
  'a cycle': cycle,
  'an instance': new (class Point { x = 1; })(),
  'a hole': Object.assign([1], { 2: 3 }),
  'an array with a name': Object.assign([1], { name: 'x' }),
  'indices': { b: 1, 1: 2, 0: 3 },
  'a symbol and a hidden key': Object.defineProperty({ [Symbol('s')]: 1 }, 'hidden', { value: 2 }),
  'an own __proto__': JSON.parse('{"__proto__": {"a": 1}, "toString": 2}'),
  'an error after plain data': [{ a: 1 }, /x/g, new Uint8Array(2).buffer],
})) {
  test(`structuredClone copies ${what} as the serializer does`, () => {
    const show = (copy) => inspect(copy, { depth: null, showHidden: true });
    assert.equal(show(structuredClone(value)), show(v8.deserialize(v8.serialize(value))));
  });
}

test('what is shared stays shared', () => {
  const [first, second] = structuredClone([shared, shared]);
  assert.equal(first, second);
  assert.notEqual(first, shared);
});

test('a getter runs once, wherever it stands', () => {
  let calls = 0;
  const get = () => ++calls;
  const list = Object.defineProperty([0], 0, { get, enumerable: true });
  assert.deepEqual(structuredClone([{}, { get a() { return get(); } }, list]), [{}, { a: 1 }, [2]]);
});

test('what cannot be cloned is refused at any depth', () => {
  const marked = {};
  markAsUncloneable(marked);
  for (const item of [() => {}, Symbol('s'), new Proxy({}, {}), marked]) {
    assert.throws(() => structuredClone({ a: [new Map([[1, item]])] }), { name: 'DataCloneError' });
  }
});
