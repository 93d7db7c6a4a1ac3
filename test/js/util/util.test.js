'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { test } = require('node:test');
const util = require('node:util');

const run = (code, env) => spawnSync(process.execPath, ['-e', code], { encoding: 'utf8', env });

test('promisify passes on results, errors and `this`', async () => {
  const owner = {
    n: 2,
    times: util.promisify(function (m, done) {
      done(m < 0 && 'bad', this.n * m);
    }),
  };
  assert.equal(await owner.times(3), 6);
  await assert.rejects(owner.times(-1), (reason) => reason === 'bad');
});

test('callbackify wraps a falsy rejection in an error', async () => {
  const error = await new Promise((resolve) => util.callbackify(() => Promise.reject(0))(resolve));
  assert.deepEqual([error.code, error.reason], ['ERR_FALSY_VALUE_REJECTION', 0]);
});

test('deprecate warns once for a code', () => {
  const { stderr } = run('for (const m of "ab") util.deprecate(() => {}, m, "DEP_X")()');
  assert.deepEqual(stderr.match(/\[DEP_X.*/g), ['[DEP_X] DeprecationWarning: a']);
});

test('debuglog prints the sections that NODE_DEBUG names', () => {
  const code = 'for (const s of ["one", "two"]) util.debuglog(s)("n=%d", 1)';
  assert.match(run(code, { NODE_DEBUG: 'o*' }).stderr, /^ONE \d+: n=1\n$/);
});

test('getCallSites starts at its caller', () => {
  const [site] = (function here() {
    return util.getCallSites(1);
  })();
  assert.deepEqual([site.functionName, site.scriptName], ['here', __filename]);
});

test('aborted resolves when the signal aborts', async () => {
  const controller = new AbortController();
  const order = [];
  const waiting = util.aborted(controller.signal, order).then(() => order.push('resolved'));
  await new Promise(setImmediate);
  order.push('aborting');
  controller.abort();
  await waiting;
  assert.deepEqual(order, ['aborting', 'resolved']);
});

test("a stack is headed by the error's message when first read", () => {
  const error = new Error('cause');
  error.message += ' and context';
  assert.match(util.inspect(error), /^Error: cause and context\n {4}at /);
});

test('a coded error names its code once, whatever formats its stack', () => {
  const code = `Error.prepareStackTrace = String;
    try { path.join(1) } catch (error) { console.log(error.stack) }`;
  assert.match(run(code).stdout, /^TypeError \[ERR_INVALID_ARG_TYPE\]: The "path"/);
});

test('inspect survives nesting deeper than the stack', () => {
  let list = null;
  for (let i = 0; i < 1e5; i++) list = { list };
  assert.match(util.inspect(list, { depth: null, compact: true }), /Inspection interrupted/);
});

test('the library works on after a script replaces standard globals', () => {
  const code =
    'globalThis.Map = globalThis.Set = globalThis.Object = null; console.table([{ a: 1 }])';
  assert.match(run(code).stdout, /│ 0 +│ 1 │/);
});

test('FORCE_COLOR colours a pipe, and nothing else does', () => {
  assert.equal(run('console.log(1)', { FORCE_COLOR: '1' }).stdout, '\x1b[33m1\x1b[39m\n');
  assert.equal(run('console.log(1)', { TERM: 'xterm-256color' }).stdout, '1\n');
});

test('a console ignores a failing stream unless told not to', () => {
  const failing = () => Object.assign(new Writable(), { write: () => assert.fail('broken') });
  assert.equal(new Console(failing()).log('a'), undefined);
  assert.throws(() => new Console({ stdout: failing(), ignoreErrors: false }).log('a'), /broken/);
});

test('rejects and doesNotReject check promises', async () => {
  const failure = new RangeError('no');
  await assert.rejects(
    assert.rejects(async () => {}),
    { message: 'Missing expected rejection.' },
  );
  await assert.rejects(assert.rejects(Promise.reject(failure), TypeError), { actual: failure });
  await assert.rejects(assert.doesNotReject(Promise.reject(failure)), /unwanted rejection/);
  await assert.rejects(
    assert.rejects(() => 1),
    { code: 'ERR_INVALID_RETURN_VALUE' },
  );
});

test('sets in any order are compared with a few looks at each member', () => {
  const size = 1000;
  let looks = 0;
  const member = (id) => ({ get id() { return looks++, id; } });
  const setOf = (step) => new Set(Array.from({ length: size }, (_, i) => member(i * step % size)));
  assert.strictEqual(util.isDeepStrictEqual(setOf(1), setOf(379)), true);
  assert.strictEqual(util.isDeepStrictEqual(setOf(1), setOf(2)), false);
  assert.ok(looks < 20 * size);
});
