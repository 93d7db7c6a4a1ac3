'use strict';

// The microtask turn in which each step of an import happens. The numbers are Node 26.10's.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../project.js');

const COUNTER = `
  let turn = 0;
  globalThis.log = (event) => console.log(event, turn);
  globalThis.count = () => { if (turn++ < 30) queueMicrotask(count); };
  globalThis.timeImport = (id) => {
    turn = 0;
    count();
    import(id).then(() => log('fulfilled'), () => log('rejected'));
  };`;

const p = project({
  'counter.cjs': COUNTER,
  'count.cjs': 'count(); process.on("uncaughtException", () => log("caught"))',
  'leaf.mjs': 'log("ran")',
  'leaf.cjs': 'log("ran")',
  'middle.mjs': 'import "./leaf.mjs"',
  'top.mjs': 'import "./middle.mjs"',
  'awaits.mjs': 'await 0; log("resumed")',
  'throws.mjs': 'throw 1',
});

for (const [code, expected] of [
  ['timeImport("node:path")', 'fulfilled 12'],
  ['timeImport("./leaf.mjs")', 'ran 6,fulfilled 12'],
  ['timeImport("./leaf.cjs")', 'ran 6,fulfilled 12'],
  ['timeImport("./top.mjs")', 'ran 10,fulfilled 16'],
  ['timeImport("./awaits.mjs")', 'resumed 7,fulfilled 14'],
  ['timeImport("./throws.mjs")', 'rejected 12'],
  ['timeImport("./gone.mjs")', 'rejected 6'],
  ['import("os"); setImmediate(timeImport, "os")', 'fulfilled 9'],
]) {
  test(code, () => {
    const { stdout } = p.run(['-r', './counter.cjs', '-e', code]);
    assert.equal(stdout.trim().replaceAll('\n', ','), expected);
  });
}

for (const [entry, expected] of [['top.mjs', 'ran 10\n'], ['throws.mjs', 'caught 10\n']]) {
  test(`the entry ${entry}`, () => {
    assert.equal(p.run(['-r', './counter.cjs', '-r', './count.cjs', entry]).stdout, expected);
  });
}

test('require() of an ES module drains neither queue', () => {
  const p = project({
    'a.mjs': 'queueMicrotask(() => console.log(3)); process.nextTick(console.log, 2)',
  });
  assert.equal(p.run(['-e', 'require("./a.mjs"); console.log(1)']).stdout, '1\n2\n3\n');
});
