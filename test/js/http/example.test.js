'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { test } = require('node:test');

const program = path.join(__dirname, '../../../examples/server/server.js');

test('the example server runs each ordering inside a request', async (t) => {
  const server = spawn(process.execPath, [program, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  const url = String(await once(server.stdout, 'data')).trim();
  assert.match(await (await fetch(url)).text(), /<button/);
  const orders = [];
  for (const index of (await (await fetch(`${url}orderings`)).json()).keys()) {
    const response = await fetch(`${url}orderings/${index}`, { method: 'POST' });
    orders.push((await response.json()).join(', '));
  }
  assert.deepEqual(orders, [
    'first, second, third',
    'before, after, timeout',
    'immediate, timeout',
    'immediate, timeout',
    'handler, tick, immediate, timeout',
    'tick, promise 1, promise 2, tick from promise 1',
    'handler, immediate, file read',
  ]);
});
