'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../run.js');

test('--version prints process.version', () => {
  assert.equal(run(['--version']).stdout, `${process.version}\n`);
});

test("--help lists Node's flags and gyre's", () => {
  assert.match(run(['--help']).stdout, /--eval=CODE[^]*--trace-loop[^]*--explore/);
});

test('flags, the script and its arguments are told apart', () => {
  const code = 'JSON.stringify([process.execArgv, process.argv.slice(1)])';
  const { stdout } = run(['--no-warnings', '-p', code, '--', '--help', 'a b']);
  assert.deepEqual(JSON.parse(stdout), [['--no-warnings', '-p', code], ['--help', 'a b']]);
});

test("V8's flags are passed on", () => {
  assert.equal(run(['--expose-gc', '-p', 'typeof gc']).stdout, 'function\n');
});

test('flags that Node has retired are accepted', () => {
  const env = { NODE_OPTIONS: '--experimental-specifier-resolution=node' };
  assert.equal(run(['--experimental-json-modules', '-p', '1'], { env }).stdout, '1\n');
});

test('NODE_OPTIONS is read, with quotes', () => {
  const { stdout } = run(['-p', 'process.title'], { env: { NODE_OPTIONS: '--title="a b"' } });
  assert.equal(stdout, 'a b\n');
});

for (const [args, message, options = ''] of [
  [['--no-such-flag'], 'bad option: --no-such-flag'],
  [['-e'], '-e requires an argument'],
  [['-c', '-e', '1'], 'either --check or --eval can be used, not both'],
  [['--unhandled-rejections=maybe'], 'invalid value for --unhandled-rejections'],
  [[], '-p is not allowed in NODE_OPTIONS', '-p 1'],
  [[], 'invalid value for NODE_OPTIONS (unterminated string)', '--title="a'],
]) {
  test(`bad usage exits with 9: ${message}`, () => {
    const { status, stderr } = run(args, { env: { NODE_OPTIONS: options } });
    assert.equal(status, 9);
    assert.equal(stderr, `${process.execPath}: ${message}\n`);
  });
}
