'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { NULL, covers, linesOf, napi, refuses, runWithAddon } = require('./fixture.js');

covers('errors');

test('errors of each kind are made and thrown, with or without a code', () => {
  const kinds =
    { error: Error, type_error: TypeError, range_error: RangeError, syntax_error: SyntaxError };
  for (const [kind, Kind] of Object.entries(kinds)) {
    assert.deepEqual(napi[`create_${kind}`](NULL, 'why'), new Kind('why'));
    assert.equal(napi[`create_${kind}`]('E', 'why').code, 'E');
    refuses('string_expected', () => napi[`create_${kind}`](1, 'why'));
    assert.throws(() => napi[`throw_${kind}`]('E', 'why'),
      { name: Kind.name, code: 'E', message: 'why' });
  }
  assert.deepEqual([napi.is_error(new Error()), napi.is_error({})], [true, false]);
  assert.throws(() => napi.throw(undefined), (thrown) => thrown === undefined);
});

test('an exception is thrown when the addon returns, and no script runs meanwhile', () => {
  assert.throws(napi.CreateThrower(), { message: 'from the addon' });
  assert.throws(() => napi.CallAfterThrowing(new Error('first'), assert.fail),
    { message: 'first' });
});

test('napi_fatal_exception raises an uncaught exception', () => {
  assert.deepEqual(linesOf(({ napi }) => {
    process.on('uncaughtException', (error) => console.log(error.message));
    napi.fatal_exception(new Error('fatal'));
    console.log('goes on');
  }), ['fatal', 'goes on']);
});

test('napi_fatal_error aborts', () => {
  const { signal, stderr } = runWithAddon(({ napi }) => napi.FatalError('here', 'broken!', 6));
  assert.equal(signal, 'SIGABRT');
  assert.match(stderr, /^FATAL ERROR: here broken$/m);
});
