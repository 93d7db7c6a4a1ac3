'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { workspace } = require('../explore/fixture.js');
const { debug } = require('./client.js');

const CHILD = `const fs = require('node:fs/promises');
const order = [];
const deadline = setTimeout(() => console.log('timed out'), 200);
Promise.all([
  fs.stat('.').then(() => order.push('first')),
  fs.lstat('.').then(() => order.push('second')),
]).then(() => {
  clearTimeout(deadline);
  console.log(order.join(), process.execArgv, performance.now());
  process.exitCode = Number(order[0] !== 'first');
});`;

function parent() {
  const child = require('node:child_process').fork('child.js', { silent: true });
  const deadline = setTimeout(() => child.kill(), 400);
  child.stdout.pipe(process.stdout);
  child.stderr.pipe(process.stdout);
  child.on('close', (code) => {
    clearTimeout(deadline);
    process.exitCode = code;
  });
}

test('pausing a child at its race changes nothing in the tree', async (t) => {
  const space = workspace(parent);
  space.write('child.js', CHILD);
  const search = space.explore(['--schedule-out=s.json']);
  assert.match(search.stdout, /debugger:\n.* --replay=s\.json --break-at-race /);
  const plain = space.gyre(['--replay=s.json', 'main.js']);
  assert.match(plain.stdout, /^second,first \[\] /);

  const options = { cwd: space.cwd, env: { ...process.env, TMPDIR: space.tmp } };
  const gyre = debug(t, ['--replay=s.json', '--break-at-race', '--inspect=0', 'main.js'], options);
  const client = await gyre.attach();
  await client.begin();
  const first = await client.paused();
  assert.match(first.url, /child\.js$/);
  await sleep(700);
  await client.send('Debugger.resume');
  assert.deepEqual([first.line, (await client.paused()).line], [6, 5]);
  await client.send('Debugger.stepOver');
  await client.paused();
  await client.finish();
  assert.partialDeepStrictEqual(await gyre.ended, { status: 1, stdout: plain.stdout });

  const fromStart = debug(t, ['--replay=s.json', '--inspect-brk=0', 'main.js'], options);
  const second = await fromStart.attach();
  await second.begin();
  assert.partialDeepStrictEqual(await second.paused(), { url: first.url, line: 1 });
  second.close();
  assert.partialDeepStrictEqual(await fromStart.ended, { status: 1, stdout: plain.stdout });
});
