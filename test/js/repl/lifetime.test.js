'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { KEYS, Terminal, openRepl } = require('./terminal.js');

const { backspace, ctrl, enter } = KEYS;
const INTERRUPTED = /Uncaught Error: Script execution was interrupted/;

test('no mistake ends it', async (t) => {
  const repl = await openRepl(t);
  assert.equal(await repl.run('throw new RangeError("no")'), 'Uncaught RangeError: no');
  assert.equal(await repl.run('_error.message'), "'no'");
  assert.match(await repl.run('a b'),
    /^a b\n {2}\^\n\nUncaught SyntaxError: Unexpected identifier/);
  assert.equal(await repl.run('void Promise.reject(7)'), 'undefined\nUncaught 7');
  assert.match(await repl.run('(function f() { f() })()'), /Maximum call stack/);
  repl.send('void setTimeout(() => { throw new Error("late") })', enter);
  await repl.shows(/\nUncaught Error: late\n +at .*REPL\d+.*\n>$/);
  assert.equal(await repl.run('1 + 1'), '2');
});

for (const [what, entry] of Object.entries({
  'an endless loop': 'go(); while (true);',
  'endless microtasks': 'go(); while (true) await null;',
  'endless ticks': 'go(); (function again() { process.nextTick(again) })()',
  'endless printing': 'go(); while (true) process.stdout.write("\\r")',
  'a pending await': 'setTimeout(go); await new Promise(() => {})',
  'a loop after an await': 'await timers.promises.setTimeout(1); go(); while (true);',
  'a loop in a timer': 'void setInterval(() => { go(); while (true); }, 1)',
})) {
  test(`Ctrl-C stops ${what}, and variables are kept`, async (t) => {
    const repl = await openRepl(t);
    await repl.run('let kept = 5; const go = () => console.log("under" + "way")');
    repl.send(entry, enter);
    await repl.shows(/underway/);
    repl.send(ctrl('c'));
    await repl.shows(INTERRUPTED);
    await repl.prompts();
    assert.equal(await repl.run('await timers.promises.setTimeout(1, kept)'), '5');
  });
}

test('Ctrl-C stops endless ticks while the loop is observed', async (t) => {
  const repl = await openRepl(t, { args: '--warn-blocked=60000' });
  repl.send('console.log("under" + "way"); (function f() { process.nextTick(f) })()', enter);
  await repl.shows(/underway/);
  repl.send(ctrl('c'));
  await repl.shows(INTERRUPTED);
  await repl.prompts();
  assert.equal(await repl.run('1 + 1'), '2');
});

test('keys typed during a long callback arrive in order', async (t) => {
  const repl = await openRepl(t);
  await repl.run('const used = () => process.cpuUsage().user / 1000');
  await repl.run('const work = () => { for (const end = used() + 400; used() < end;); }');
  repl.send('void setTimeout(() => work(console.log("under" + "way")))', enter);
  await repl.shows(/underway/);
  repl.send('"漢" + 12', enter);
  await repl.shows("'漢12'\n>");
});

test('keys typed during an await run after it', async (t) => {
  const repl = await openRepl(t);
  repl.send('const n = await timers.promises.setTimeout(20, 6)', enter, 'n * 7', enter);
  await repl.shows('undefined\n> n * 7\n42\n>');
});

for (const [way, keys, status] of [
  ['.exit', ['.exit', enter], 0],
  ['Ctrl-D', [ctrl('d')], 0],
  ['Ctrl-C twice', [ctrl('c'), ctrl('c')], 0],
  ['process.exit() in a timer', ['setTimeout(() => process.exit(3))', enter], 3],
  ['SIGTERM', ['setTimeout(() => process.kill(process.pid))', enter], 143],
  ['a crash', ['process.on("uncaughtException", () => x); setTimeout(() => x)', enter], 7],
]) {
  test(`the terminal is restored after ${way}`, async (t) => {
    const repl = await openRepl(t);
    await repl.run('void setInterval(() => {}, 1000)');
    repl.send(...keys);
    assert.deepEqual(await repl.ending(), { status, isRestored: true });
  });
}

test('NO_COLOR turns off every colour', async (t) => {
  const repl = await openRepl(t, { env: { NO_COLOR: '1' } });
  assert.equal(await repl.run('[1, "a", null]'), "[ 1, 'a', null ]");

  assert.doesNotMatch(repl.raw, /\x1b\[[\d;]*m/);
});

test('a dumb terminal gets no escape sequence', async (t) => {
  const repl = await openRepl(t, { env: { TERM: 'dumb' } });
  assert.equal(await repl.answerTo('[1,', enter, '23', backspace, ']', enter), '| 2]\n[ 1, 2 ]');
  repl.send(ctrl('d'));
  assert.deepEqual(await repl.ending(), { status: 0, isRestored: true });
  assert.ok(!repl.raw.includes('\x1b'));
});

test('help and results fit 40 columns', async (t) => {
  const repl = await openRepl(t, { columns: 40 });
  assert.match(await repl.run('.help'), /^\.loop {5}List what is queued, and what\n {10}keeps/m);
  await repl.run('const text = "a".repeat(20)');
  assert.match(await repl.run('({ one: text, two: text })'), /^\{\n {2}one: 'a+',\n {2}two/);
});

test('a program can start a REPL on the terminal, and go on after it', async (t) => {
  const terminal = new Terminal(t, { args: '-e repl.start().on("exit",()=>console.log("after"))' });
  await terminal.prompts();
  assert.equal(await terminal.answerTo('[1,', enter, '2]', enter), '| 2]\n[ 1, 2 ]');
  terminal.send(ctrl('d'));
  assert.deepEqual(await terminal.ending(), { status: 0, isRestored: true });
  assert.match(terminal.screen.text, /after/);
});
