'use strict';

// What gyre lacks. Unlike the other module tests, these do not hold for Node.

const assert = require('node:assert/strict');
const { builtinModules } = require('node:module');
const { test } = require('node:test');

const code = 'ERR_GYRE_UNSUPPORTED';

const NODE_MODULES = `
  _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_common
  _tls_wrap assert assert/strict async_hooks buffer child_process cluster console constants
  crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https
  inspector inspector/promises module net os path path/posix path/win32 perf_hooks process
  punycode querystring readline readline/promises repl stream stream/consumers stream/promises
  stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types
  v8 vm wasi worker_threads zlib node:ffi node:sea node:sqlite node:test node:test/reporters
`.trim().split(/\s+/);

test("gyre has each of Node's built-in modules", () => {
  assert.deepEqual(NODE_MODULES.filter((id) => !builtinModules.includes(id)), []);
});

test('every built-in module can be imported, with each export by name', async () => {
  for (const id of builtinModules) {
    const namespace = await import(id);
    assert.equal(namespace.default, require(id));
    for (const name of Object.keys(namespace.default)) {
      assert.ok(name in namespace, `${id} ${name}`);
    }
  }
});

test('a missing API can be extended, and names itself when used', () => {
  class Sandbox extends require('node:wasi').WASI {}
  assert.throws(() => new Sandbox(), { code, message: /wasi\.WASI/ });
});

test('questions about missing features are answered', () => {
  assert.equal(require('node:sea').isSea(), false);
});
