'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { AUTO_LENGTH, NULL, STATUS, covers, last, napi, refuses } = require('./fixture.js');

covers('objects');

test('objects, arrays and prototypes', () => {
  assert.deepEqual(napi.create_object(), {});
  assert.deepEqual(napi.create_object_with_properties(NULL, ['a'], [1], 1),
    { __proto__: null, a: 1 });
  refuses('name_expected', () => napi.create_object_with_properties(NULL, [1], [1], 1));
  assert.deepEqual(napi.create_array(), []);
  assert.equal(napi.get_array_length(napi.create_array_with_length(3)), 3);
  refuses('array_expected', () => napi.get_array_length({ length: 1 }));
  assert.deepEqual([napi.is_array([]), napi.is_array({})], [true, false]);
  const object = {};
  napi.set_prototype(object, Map.prototype);
  assert.equal(napi.get_prototype(object), Map.prototype);
});

test('properties by key, by name and by index', () => {
  for (const [kind, key] of [['property', Symbol()], ['named_property', 'é'], ['element', 4]]) {
    const object = {};
    assert.equal(napi[`has_${kind}`](object, key), false);
    napi[`set_${kind}`](object, key, 7);
    assert.deepEqual(object, { [key]: 7 });
    assert.equal(napi[`has_${kind}`]({ __proto__: object }, key), true);
    assert.equal(napi[`get_${kind}`](object, key), 7);
    assert.throws(() => napi[`get_${kind}`]({ get [key]() { throw new Error('getter'); } }, key),
      { message: 'getter' });
    assert.throws(() => napi[`get_${kind}`](undefined, key), TypeError);
  }
  const object = { a: 1, 0: 2 };
  assert.equal(napi.has_own_property(object, 'a'), true);
  assert.equal(napi.has_own_property(object, 'toString'), false);
  refuses('name_expected', () => napi.has_own_property(object, 0));
  assert.deepEqual([napi.delete_property(object, 'a'), napi.delete_element(object, 0)],
    [true, true]);
  assert.deepEqual(object, {});
  assert.equal(napi.delete_property([], 'length'), false);
});

test('lists of keys', () => {
  const symbol = Symbol();
  const object =
    Object.defineProperty({ __proto__: { up: 1 }, 5: 1, a: 1, [symbol]: 1 }, 'hidden', {});
  assert.deepEqual(napi.get_property_names(object), ['5', 'a', 'up']);
  const [own, all, writable, skipStrings, keepNumbers, toStrings] = [1, 0, 1, 8, 0, 1];
  const list = (filter, conversion) => napi.get_all_property_names(object, own, filter, conversion);
  assert.deepEqual(list(all, keepNumbers), [5, 'a', 'hidden', symbol]);
  assert.deepEqual(list(writable, toStrings), ['5', 'a', symbol]);
  assert.deepEqual(list(skipStrings, toStrings), [symbol]);
});

test('freezing and sealing', () => {
  const [frozen, sealed] = [{ a: 1 }, { a: 1 }];
  napi.object_freeze(frozen);
  napi.object_seal(sealed);
  assert.deepEqual([Object.isFrozen(frozen), Object.isSealed(sealed), Object.isFrozen(sealed)],
    [true, true, false]);
});

test('an addon calls a function', () => {
  assert.deepEqual(napi.call_function('self', function(...all) { return [this, all]; }, 2, [1, 2]),
    ['self', [1, 2]]);
  refuses('invalid_arg', () => napi.call_function(null, {}, 0, NULL));
  assert.deepEqual(napi.new_instance(Date, 1, [3]), new Date(3));
  assert.throws(() => napi.new_instance(() => {}, 0, NULL), TypeError);
  assert.deepEqual([napi.instanceof([], Object), napi.instanceof({}, Array)], [true, false]);
  assert.throws(() => napi.instanceof({}, {}), { code: 'ERR_NAPI_CONS_FUNCTION' });
});

test("an addon's function sees its receiver, new.target, data and arguments", () => {
  const echo = napi.CreateEcho('echoes', 4);
  assert.equal(echo.name, 'echo');
  assert.equal(napi.CreateEcho(NULL, AUTO_LENGTH).name, '');
  const self = {};
  assert.deepEqual(echo.call(self, 'a'), [self, undefined, 'function', 1, 'a', undefined]);
  assert.deepEqual(Reflect.construct(echo, [1, 2, 3]).last.slice(1), [echo, 'function', 3, 1, 2]);
});

test('defined properties', () => {
  const object = {};
  const [writable, enumerable] = [1, 2];
  napi.DefineProperties(object, 'value', 5, writable | enumerable);
  assert.deepEqual(Object.getOwnPropertyDescriptor(object, 'value'),
    { value: 5, writable: true, enumerable: true, configurable: false });
  assert.equal(object.method()[2], 'method');
  assert.equal(object.accessor[2], 'accessor');
  object.accessor = 9;
  assert.equal(object.last[4], 9);
  refuses('name_expected', () => napi.DefineProperties({}, 1, 1, 0));
  const trap = new Proxy({}, { defineProperty() { throw new Error('trap'); } });
  assert.throws(() => napi.DefineProperties(trap, 'a', 1, 0), { message: 'trap' });
  assert.equal(last.status, STATUS.pending_exception);
});

test('a class can be extended, and its methods refuse a stranger', () => {
  const Base = napi.DefineClass('Base', 'shared', 5);
  class Derived extends Base {}
  const instance = new Derived('a');
  assert.deepEqual([Base.name, Base.shared], ['Base', 5]);
  assert.deepEqual(instance.last.slice(1, 5), [Derived, 'class', 1, 'a']);
  assert.equal(instance.method()[0], instance);
  assert.throws(() => instance.method.call({}), { message: 'Illegal invocation' });
});

test('type tags', () => {
  const [tag, other] = [new BigUint64Array([1n, 0n]), new BigUint64Array([1n, 2n])];
  for (const object of [{}, napi.create_external(1n, NULL, NULL)]) {
    assert.equal(napi.check_object_type_tag(object, tag), false);
    napi.type_tag_object(object, tag);
    assert.equal(napi.check_object_type_tag(object, tag), true);
    assert.equal(napi.check_object_type_tag(object, other), false);
    refuses('invalid_arg', () => napi.type_tag_object(object, other));
  }
});
