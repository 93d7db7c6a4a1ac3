'use strict';

// What gyre lacks. Unlike the other module tests, these do not hold for Node.

const assert = require('node:assert/strict');
const { builtinModules } = require('node:module');
const { test } = require('node:test');
const { project } = require('./project.js');

const code = 'ERR_GYRE_UNSUPPORTED';

test('every built-in module can be imported, with each export by name', async () => {
  for (const id of builtinModules) {
    const namespace = await import(id);
    assert.equal(namespace.default, require(id));
    for (const name of Object.keys(namespace.default)) assert.ok(name in namespace, `${id} ${name}`);
  }
});

test('a missing API can be extended, and names itself when used', () => {
  class Database extends require('node:sqlite').DatabaseSync {}
  assert.throws(() => new Database(), { code, message: /sqlite\.DatabaseSync/ });
  assert.throws(() => require('node:dgram').createSocket('udp4'), { code, message: /dgram/ });
});

test('questions about missing features are answered', () => {
  assert.equal(require('node:cluster').isPrimary, true);
  assert.equal(require('node:inspector').url(), undefined);
  assert.equal(require('node:sea').isSea(), false);
});

test('a native addon is refused by name', async () => {
  const p = project({ 'a.node': '' });
  assert.throws(() => p.require('./a.node'), { code, message: /a\.node/ });
  await assert.rejects(p.import('a.node'), { code, message: /a\.node/ });
});
