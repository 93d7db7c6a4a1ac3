'use strict';

// Calls Node-API through the addon in test/addon, whose expose.h has the conventions.
// To compare with Node, run these tests with ADDONS set to the build's `addons` folder.

const assert = require('node:assert/strict');
const path = require('node:path');
const { run } = require('../run.js');

const folder = process.env.ADDONS ?? path.join(path.dirname(process.execPath), 'addons');
const addonPath = (name) => path.join(folder, `${name}.node`);

const NULL = Symbol.for('NULL');
const AUTO_LENGTH = -1;
const STATUS = Object.fromEntries(`ok invalid_arg object_expected string_expected name_expected
  function_expected number_expected boolean_expected array_expected generic_failure
  pending_exception cancelled escape_called_twice handle_scope_mismatch callback_scope_mismatch
  queue_full closing bigint_expected date_expected arraybuffer_expected
  detachable_arraybuffer_expected`.split(/\s+/).map((name, number) => [name, number]));

const called = new Set();
const last = { status: 0 };

/** Gives the one output or a list of them. Throws the pending exception, or a bad status. */
function adapt(name, native) {
  return (...inputs) => {
    called.add(name);
    const [number, text, exceptions, ...outputs] = native(...inputs);
    last.status = number;
    if (exceptions.length > 0) throw exceptions[0];
    if (number !== STATUS.ok) throw Object.assign(new Error(text), { status: number });
    return outputs.length > 1 ? outputs : outputs[0];
  };
}

const groups = require(addonPath('every_function'));
const napi = Object.fromEntries(Object.values(groups).flatMap(Object.entries)
  .map(([name, native]) => [name.replace(/^(napi|node_api)_/, ''), adapt(name, native)]));

function refuses(status, call) {
  assert.throws(call, { status: STATUS[status] });
}

/** Runs a function, which is given this module, as a whole program. Returns what `run` does. */
function runWithAddon(program, { flags = [], env } = {}) {
  Object.keys(napi).filter((name) => `${program}`.includes(`napi.${name}(`))
    .forEach((name) => ['', 'napi_', 'node_api_'].forEach((prefix) => called.add(prefix + name)));
  const code = `(${program})(require(${JSON.stringify(__filename)}))`;
  return run(['--expose-gc', ...flags, '-e', code], { env });
}

/** The lines that such a program prints. It must succeed. */
function linesOf(program, options) {
  const { status, stdout, stderr } = runWithAddon(program, options);
  assert.equal(status, 0, stderr);
  return stdout.split('\n').slice(0, -1);
}

/** Fails the file unless its tests use every function of the group. */
function covers(group) {
  require('node:test').after(() => {
    assert.deepEqual(Object.keys(groups[group]).filter((name) => !called.has(name)), []);
  });
}

/** Collects garbage, and gives finalizers their turn. */
async function collect() {
  for (let i = 0; i < 3; i++) {
    await new Promise(setImmediate);
    globalThis.gc();
  }
  await new Promise(setImmediate);
}

module.exports = {
  AUTO_LENGTH, NULL, STATUS, addonPath, collect, covers, last, linesOf, napi, refuses,
  runWithAddon,
};
