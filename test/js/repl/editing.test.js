'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { KEYS, openRepl } = require('./terminal.js');

const { altEnter, backspace, ctrl, down, enter, left, paste, right, tab, up } = KEYS;
const PLAIN = { env: { NO_COLOR: '1' } };

test('the usual keys move, delete and put back', async (t) => {
  const repl = await openRepl(t);
  assert.equal(await repl.answerTo('2 * 4', ctrl('a'), '1', ctrl('e'), left, '1', enter), '168');
  assert.equal(await repl.answerTo('7 + wrong', ctrl('w'), '12', backspace, enter), '8');
  assert.equal(await repl.answerTo('21', ctrl('u'), ctrl('y'), '+', ctrl('y'), enter), '42');
});

test('wide characters take two columns, and wrap whole', async (t) => {
  const repl = await openRepl(t, { columns: 40 });
  const { screen } = repl;
  repl.send(`'${'漢'.repeat(19)}🙂'`, left, left);
  await repl.until(() => screen.lines.at(-1) === "漢🙂'" && screen.column === 2);
  assert.equal(screen.lines.at(-2), `> '${'漢'.repeat(18)}`);
  assert.equal(await repl.answerTo(backspace, ctrl('e'), '.length', enter), '20');
});

test('an unfinished entry continues, indented', async (t) => {
  const repl = await openRepl(t, PLAIN);
  repl.send('function twice(n) {', enter);
  await repl.until(() => repl.screen.column === 4);
  repl.send('return 2 * n;', enter);
  await repl.shows('|   return 2 * n;\n|');
  repl.send('}');
  await repl.shows('> function twice(n) {\n|   return 2 * n;\n| }');
  assert.equal(await repl.answerTo(enter), 'undefined');
  assert.equal(await repl.run('twice(4)'), '8');
});

test('a template of several rows gets no indentation', async (t) => {
  const repl = await openRepl(t, PLAIN);
  repl.send('  [`a', enter);
  await repl.shows('|');
  assert.equal(await repl.answerTo('b`]', enter), "[ 'a\\nb' ]");
});

test('an entry of several rows is recalled and edited as one', async (t) => {
  const repl = await openRepl(t, PLAIN);
  await repl.answerTo('const list = [', enter, '1,', enter, '2]; list', enter);
  repl.send(up);
  await repl.shows('[ 1, 2 ]\n> const list = [\n| 1,\n| 2]; list');
  repl.send(up, ctrl('a'), '4', down);
  await repl.shows('| 41,\n| 2]; list');
  assert.equal(await repl.answerTo(enter), '[ 41, 2 ]');
});

test('Alt-Enter starts a row in a complete entry', async (t) => {
  const repl = await openRepl(t, PLAIN);
  assert.equal(await repl.answerTo('[1]', altEnter, '.concat(2)', enter), '| .concat(2)\n[ 1, 2 ]');
});

test('.break and Ctrl-C abandon an unfinished entry', async (t) => {
  const repl = await openRepl(t, PLAIN);
  assert.equal(await repl.answerTo('f(', enter, '.break', enter), '| .break');
  assert.equal(await repl.answerTo('f(', enter, '1', ctrl('c')), '| 1');
  assert.equal(await repl.run('3'), '3');
});

test('.editor runs nothing until Ctrl-D', async (t) => {
  const repl = await openRepl(t, PLAIN);
  assert.match(await repl.run('.editor'), /Entering editor mode/);
  assert.equal(await repl.answerTo('let a = 2', enter, 'a * 3', ctrl('d')), '| a * 3\n6');
});

test('source is coloured as it is typed, and results when printed', async (t) => {
  const repl = await openRepl(t);
  const { screen } = repl;
  repl.send("if (12) String('ab");
  await repl.shows("'ab");
  assert.deepEqual(['35', '33', '32'].map((code) => screen.inColor(code)), ['if', '12', "'ab"]);
  await repl.answerTo("')", enter);
  assert.equal(screen.inColor('32', screen.row - 1), "'ab'");
});

test('Tab completes globals, properties, declarations, modules and paths', async (t) => {
  const repl = await openRepl(t, PLAIN);
  fs.writeFileSync(`${repl.home}/neighbour.js`, '');
  await repl.run('const shopping = { apples: 1 }');
  for (const [typed, completed] of [
    ['setImm', 'setImmediate'],
    ['1 + shop', '1 + shopping'],
    ['shopping.app', 'shopping.apples'],
    ['fs.promises.mkdi', 'fs.promises.mkdir'],
    ['"a".toUpp', '"a".toUpperCase'],
    ["require('child_", "require('child_process"],
    ["import x from 'node:zl", "import x from 'node:zlib"],
    ["import('./nei", "import('./neighbour.js"],
    ['.load nei', '.load neighbour.js'],
    ['.ed', '.editor'],
  ]) {
    repl.send(ctrl('u'), typed, tab);
    await repl.shows(`> ${completed}`);
  }
});

test('a second Tab lists the choices', async (t) => {
  const repl = await openRepl(t, PLAIN);
  repl.send('Math.as', tab);
  await repl.shows('Math.asin');
  repl.send(tab);
  await repl.shows('> Math.asin\nasin   asinh\n\n> Math.asin');
});

test('completion and previews run no getter, trap or call', async (t) => {
  const repl = await openRepl(t);
  await repl.run('let runs = 0; const spy = () => (runs++, { inner: 1 })');
  await repl.run('const o = { get lazy() { return spy() } }');
  await repl.run('const p = new Proxy({}, { get: spy, ownKeys: spy, getPrototypeOf: spy })');
  await repl.run('const q = { get [Symbol.toStringTag]() { spy() }, valueOf: spy }');
  await repl.run('const r = { q, e: Object.defineProperty(Error(), "name", { get: spy }) }');
  for (const typed of ['o.lazy', 'o.lazy.in', 'p.in', 'p', 'spy().in', 'q', 'q + 1', 'r', 'r.e']) {
    const { row } = repl.screen;
    repl.send(typed, tab);
    await repl.until(() => repl.screen.lines[row].startsWith(`> ${typed}`));
    await repl.answerTo(ctrl('c'));
  }
  assert.equal(await repl.run('runs'), '0');
});

test('a hint shows the completion and the value, and Right takes it', async (t) => {
  const repl = await openRepl(t);
  repl.send('2 * Number.MAX_S');
  await repl.shows('> 2 * Number.MAX_SAFE_INTEGER\n18014398509481982');
  assert.equal(repl.screen.inColor('90'), 'AFE_INTEGER');
  assert.equal(await repl.answerTo(right, ' > 0', enter), 'true');
});

test('a paste is one entry, and waits for Enter', async (t) => {
  const repl = await openRepl(t, PLAIN);
  assert.ok(repl.screen.marksPastes);
  repl.send(paste('[1, 2]\n  .map((n) => n * 2)'));
  await repl.shows('> [1, 2]\n|   .map((n) => n * 2)');
  assert.equal(await repl.answerTo(enter), '[ 2, 4 ]');
});

test('a large paste is drawn once, within the height of the terminal', async (t) => {
  const repl = await openRepl(t);
  const source = `let sum = 0;\n${'sum += 1; // one more\n'.repeat(3000)}sum // last`;
  repl.send(paste(source));
  await repl.shows('sum // last');
  assert.ok(repl.raw.length < 5000, `${repl.raw.length} characters were written`);
  repl.send(enter);
  await repl.shows('sum // last\n3000\n>');
});

test('output from a timer goes above the half-typed entry', async (t) => {
  const repl = await openRepl(t, PLAIN);
  await repl.run('const say = () => { console.log("out"); console.error("err") }');
  await repl.run('void setInterval(() => fs.existsSync("go") && say(fs.rmSync("go")), 5)');
  repl.send('[1,', enter, '23]', left);
  await repl.shows('| 23]');
  fs.writeFileSync(`${repl.home}/go`, '');
  await repl.shows('undefined\nout\nerr\n> [1,\n| 23]');
  assert.equal(await repl.answerTo('4', enter), '[ 1, 234 ]');
});

test('output with no newline is neither erased nor broken up', async (t) => {
  const repl = await openRepl(t, PLAIN);
  await repl.run('const put = (text) => () => process.stdout.write(text)');
  repl.send('void setTimeout(put("ab"), 1), void setTimeout(put("cd"), 20)', enter);
  await repl.shows('undefined\nabcd\n>');
});
