'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { AUTO_LENGTH, NULL, addonPath, covers, linesOf, napi, refuses } = require('./fixture.js');

covers('values');

test('singletons, types and identity', () => {
  assert.deepEqual([napi.get_undefined(), napi.get_null(), napi.get_boolean(1),
    napi.get_boolean(0)],
    [undefined, null, true, false]);
  assert.equal(napi.get_global(), globalThis);
  const external = napi.create_external(1n, NULL, NULL);
  const values = [undefined, null, true, 1, '', Symbol(), {}, () => {}, external, 1n];
  assert.deepEqual(values.map((value) => napi.typeof(value)), [...values.keys()]);
  assert.equal(napi.strict_equals('a', 'a'), true);
  assert.equal(napi.strict_equals(NaN, NaN), false);
  assert.equal(napi.get_value_bool(true), true);
  refuses('boolean_expected', () => napi.get_value_bool(1));
  assert.throws(() => napi.typeof(NULL), { message: 'Invalid argument' });
});

test('numbers wrap to 32 bits and saturate at 64', () => {
  assert.equal(napi.create_double(-0.5), -0.5);
  assert.equal(napi.create_int32(-7), -7);
  assert.equal(napi.create_uint32(2 ** 32 - 1), 2 ** 32 - 1);
  assert.equal(napi.create_int64(-(2n ** 60n)), -(2 ** 60));
  assert.equal(napi.get_value_double(0.25), 0.25);
  for (const number of [1.9, -1.9, 2 ** 31, 2 ** 32 + 5, -(2 ** 53) - 2, 1e300, NaN, Infinity]) {
    assert.equal(napi.get_value_int32(number), number | 0);
    assert.equal(napi.get_value_uint32(number), number >>> 0);
  }
  assert.deepEqual([-3.7, 2 ** 53, -1e300, NaN, Infinity].map((n) => napi.get_value_int64(n)),
    [-3n, 2n ** 53n, -(2n ** 63n), 0n, 0n]);
  refuses('number_expected', () => napi.get_value_int32('1'));
});

test('big integers', () => {
  assert.equal(napi.create_bigint_int64(-5n), -5n);
  assert.equal(napi.create_bigint_uint64(-1n), 2n ** 64n - 1n);
  assert.deepEqual(napi.get_value_bigint_int64(2n ** 63n), [-(2n ** 63n), false]);
  assert.deepEqual(napi.get_value_bigint_uint64(2n ** 63n), [2n ** 63n, true]);
  refuses('bigint_expected', () => napi.get_value_bigint_int64(1));
  const big = -(3n * 2n ** 64n + 2n);
  assert.equal(napi.create_bigint_words(1, 2, new BigUint64Array([2n, 3n])), big);
  assert.deepEqual(napi.GetBigIntWords(big, 0, NULL), [0, 2n]);
  const words = new BigUint64Array(2);
  assert.deepEqual(napi.GetBigIntWords(big, 1, words), [1, 2n]);
  assert.deepEqual([...words], [2n, 0n]);
  assert.throws(() => napi.create_bigint_words(0, 2 ** 31 - 1, words), RangeError);
});

for (const [encoding, unit, text] of [['latin1', 1, 'aé'], ['utf8', 1, 'a€'], ['utf16', 2, 'a€']]) {
  const name = encoding.replace('16', '16le');
  const encode = (string) => new Uint8Array(Buffer.from(string, name));
  const units = encode(text).length / unit;

  test(`strings from ${encoding}`, () => {
    for (const create of [`create_string_${encoding}`, `create_property_key_${encoding}`]) {
      assert.equal(napi[create](encode(`${text}\0b`), AUTO_LENGTH), text);
      assert.equal(napi[create](encode(`${text}\0b`), units + 2), `${text}\0b`);
      assert.equal(napi[create](NULL, 0), '');
      refuses('invalid_arg', () => napi[create](NULL, 1));
      refuses('invalid_arg', () => napi[create](encode(text), 2 ** 31));
    }
  });

  test(`strings to ${encoding} are cut between characters, and end with a NUL`, () => {
    const read = napi[`get_value_string_${encoding}`];
    assert.equal(read(text, NULL, 0), BigInt(units));
    const room = encode(`${text}!!`);
    assert.equal(read(text, room, units + 1), BigInt(units));
    assert.deepEqual(room, encode(`${text}\0!`));
    assert.equal(read(text, room, units), 1n);
    assert.deepEqual(room.subarray(0, 2 * unit), encode('a\0'));
    refuses('string_expected', () => read(1, NULL, 0));
  });
}

test('an external string is given back once it is collected', () => {
  assert.deepEqual(linesOf(async ({ napi, collect }) => {
    globalThis.memory = [Buffer.from('oné', 'latin1'), new Uint16Array([8364, 50])];
    const [narrow, wide] = globalThis.memory;
    console.log(napi.create_external_string_latin1(narrow, 3, true, 1).join());
    await collect();
    console.log(napi.create_external_string_utf16(wide, 2, true, 2).join());
    await collect();
    console.log('end');
  }), ['oné,false', 'finalized 1', '€2,false', 'finalized 2', 'end']);
});

test('symbols', () => {
  assert.equal(napi.create_symbol('a').description, 'a');
  assert.equal(napi.create_symbol(NULL).description, undefined);
  refuses('string_expected', () => napi.create_symbol(1));
  assert.equal(napi.symbol_for('abc', 2), Symbol.for('ab'));
});

test('conversions run scripts, which may throw', () => {
  assert.equal(napi.coerce_to_bool(''), false);
  assert.equal(napi.coerce_to_number({ valueOf: () => 3 }), 3);
  assert.equal(napi.coerce_to_string([1, 2]), '1,2');
  assert.deepEqual(napi.coerce_to_object(1), Object(1));
  assert.throws(() => napi.coerce_to_object(null), TypeError);
  assert.throws(() => napi.coerce_to_string(Symbol()), TypeError);
});

test('dates', () => {
  assert.deepEqual(napi.create_date(5), new Date(5));
  assert.equal(napi.get_date_value(new Date(6)), 6);
  assert.deepEqual([napi.is_date(new Date()), napi.is_date(6)], [true, false]);
  refuses('date_expected', () => napi.get_date_value(6));
});

test('promises', async () => {
  const [[first, kept], [second, broken]] = [napi.create_promise(), napi.create_promise()];
  assert.deepEqual([napi.is_promise(kept), napi.is_promise({ then() {} })], [true, false]);
  napi.resolve_deferred(first, 1);
  napi.reject_deferred(second, new Error('no'));
  await assert.rejects(broken, { message: 'no' });
  assert.equal(await kept, 1);
});

test('scripts', () => {
  assert.equal(napi.run_script('this'), globalThis);
  assert.throws(() => napi.run_script('('), SyntaxError);
  refuses('string_expected', () => napi.run_script(1));
});

test("the versions, and the addon's own file", () => {
  assert.equal(napi.get_version(), 10);
  assert.equal(process.versions.napi, '10');
  assert.deepEqual(napi.GetNodeVersion(),
    [...process.versions.node.split('.').map(Number), 'node']);
  assert.equal(napi.get_module_file_name(), pathToFileURL(addonPath('every_function')).href);
});
