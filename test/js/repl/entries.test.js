'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { openRepl } = require('./terminal.js');

async function check(repl, pairs) {
  for (const [entry, answer] of pairs) assert.equal(await repl.run(entry), answer, entry);
}

test('declarations of an entry that awaits persist', async (t) => {
  await check(await openRepl(t), [
    ['const { a, b: [c] } = await { a: 1, b: [2] }; let d', 'undefined'],
    ['await 0; f(); function f() { return 3 } class K {}', 'undefined'],
    ['for await (var e of [4]);', 'undefined'],
    ['[a, c, d, f(), e, K]', '[ 1, 2, undefined, 3, 4, [class K] ]'],
    ['await 0; Promise.resolve(5)', 'Promise { 5 }'],
  ]);
});

test('static imports of every form work', async (t) => {
  const repl = await openRepl(t);
  fs.writeFileSync(`${repl.home}/m.mjs`, 'export default 1; export const b = await 2;');
  fs.writeFileSync(`${repl.home}/d.json`, '{ "n": 3 }');
  await check(repl, [
    ['import a, { b, b as c } from "./m.mjs"; [a, b, c]', '[ 1, 2, 2 ]'],
    ['import * as all from "node:path"; all.sep', "'/'"],
    ['import data from "./d.json" with { type: "json" }', 'undefined'],
    ['data.n + b', '5'],
    ['import b from "./m.mjs"; b', '1'],
  ]);
  assert.match(await repl.run('import { z } from "./m.mjs"'), /SyntaxError: .* export\snamed 'z'/);
});

test('_, built-in modules and require are at hand', async (t) => {
  const repl = await openRepl(t);
  fs.writeFileSync(`${repl.home}/c.js`, 'module.exports = 20;');
  await check(repl, [
    ['require("./c")', '20'],
    ['_ + 1', '21'],
    ['path.basename("a/b")', "'b'"],
    ['{ a: 1, b: 2 }', '{ a: 1, b: 2 }'],
  ]);
});

test('an entry has its checkpoint before the prompt', async (t) => {
  await check(await openRepl(t), [
    ['const say = (text) => () => console.log(text)', 'undefined'],
    ['queueMicrotask(say("micro")); process.nextTick(say("tick"))', 'undefined\ntick\nmicro'],
  ]);
});

test('.loop lists what is queued by phase, and what keeps the loop alive', async (t) => {
  const repl = await openRepl(t);
  const idle = 'timers\n  -\npoll\n  -\ncheck\n  -\nclose\n  -\nKept alive by: the prompt';
  assert.equal(await repl.run('.loop'), idle);
  await repl.run('void setInterval(function beat() {}, 9e6)');
  await repl.run('void setTimeout(() => {}, 8e6).unref()');
  await repl.run('await events.once(net.createServer().listen(0, "127.0.0.1"), "listening")');
  await repl.run('(function spin() { setImmediate(spin) })()');
  assert.equal(
    (await repl.run('.loop')).replace(/in \d+ s/g, 'in N s'),
    [
      'timers',
      '  timeout in N s (unref)',
      '  interval beat in N s, every 9000 s',
      'poll',
      '  TCP server',
      'check',
      '  immediate spin',
      'close',
      '  -',
      'Kept alive by: interval, TCP server, immediate, the prompt',
    ].join('\n'),
  );
});

test('.save writes a session that .load runs again', async (t) => {
  const first = await openRepl(t);
  for (const entry of ['const n = 1', 'oops', 'const n = await 2', '[n, n]'])
    await first.run(entry);
  assert.equal(await first.run('.save my file.js'), 'Session saved to: my file.js');
  await check(await openRepl(t, { home: first.home }), [
    ['.load "my file.js"', '[ 2, 2 ]'],
    ['.load none.js', 'Failed to load: none.js (no such file or directory)'],
    ['.clear', ''],
    ['n', '2'],
    ['.nothing', 'Invalid REPL keyword'],
  ]);
});
