'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../project.js');
const { KEYS, openRepl } = require('./terminal.js');

const { backspace, ctrl, enter, up } = KEYS;

async function openWith(t, text, env = {}) {
  const home = project().dir;
  const file = `${home}/.gyre_history`;
  fs.writeFileSync(file, text);
  const repl = await openRepl(t, { home, env: { NO_COLOR: '1', ...env } });
  return { repl, file, read: () => fs.readFileSync(file, 'utf8') };
}

test('entries are saved whole, in a private file, for the next session', async (t) => {
  const first = await openRepl(t);
  await first.answerTo('[1,', enter, '"é"]', enter);
  const file = `${first.home}/.gyre_history`;
  assert.equal(fs.readFileSync(file, 'utf8'), '# gyre history 1\n"[1,\\n\\"é\\"]"\n');
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);

  const second = await openRepl(t, { home: first.home });
  await second.run('1');
  await first.run('2');
  assert.equal(await second.answerTo(up, up, enter), `| "é"]\n[ 1, 'é' ]`);
  assert.match(fs.readFileSync(file, 'utf8'), /\n"1"\n"2"\n/);
});

test('the history of a release opens whole', async (t) => {
  const text = fs.readFileSync(`${__dirname}/../../released/7390523/history`, 'utf8');
  const { repl, read } = await openWith(t, text);
  assert.equal(await repl.answerTo('1', up, enter), '2');
  assert.ok(read().startsWith(text));
});

test('Ctrl-R searches backwards, and Ctrl-C gives the line back', async (t) => {
  const { repl } = await openWith(t, '# gyre history 1\n"10 + 1"\n"20 + 2"\n"10 + 3"\n');
  repl.send('draft', ctrl('r'), '10');
  await repl.shows('> 10 + 3\nbck-i-search: 10_');
  repl.send('x');
  await repl.shows('failed-bck-i-search: 10x_');
  repl.send(ctrl('c'));
  await repl.shows('> draft');
  assert.equal(await repl.answerTo(ctrl('r'), '10x', backspace, ctrl('r'), enter), '11');
});

test('Up finds entries that start with what is typed', async (t) => {
  const { repl } = await openWith(t, '# gyre history 1\n"10 + 1"\n"20 + 2"\n');
  assert.equal(await repl.answerTo('1', up, enter), '11');
});

test('a file with a BOM, CRLF and a damaged end still opens, and is made private', async (t) => {
  const { repl, file, read } = await openWith(t, '\ufeff# gyre history 1\r\n"6 * 7"\r\n"cut sh');
  assert.equal(await repl.answerTo(up, '0', enter), '420');
  assert.match(read(), /"cut sh\n"6 \* 70"\n$/);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
});

test('an overgrown file is cut to the newest entries', async (t) => {
  const text = '# gyre history 1\n"1"\n"2"\n"3"\n"4"\n"5"\n';
  const { read } = await openWith(t, text, { NODE_REPL_HISTORY_SIZE: '2' });
  assert.equal(read(), '# gyre history 1\n"4"\n"5"\n');
});

test("a file of Node's is read, and stays in Node's format", async (t) => {
  const { repl, read } = await openWith(t, '2]\r[1,\nolder');
  assert.equal(await repl.answerTo(up, '.length', enter), '| 2].length\n2');
  assert.equal(read(), '2].length\r[1,\n2]\r[1,\nolder');
});

test('a file of a later version is left as it is', async (t) => {
  const { repl, read } = await openWith(t, '# gyre history 2\nunknown\n');
  await repl.run('1');
  assert.match(repl.screen.text.replaceAll('\n', ''), /version 2/);
  assert.equal(read(), '# gyre history 2\nunknown\n');
});

test('an unwritable file gives one warning, and the session keeps its history', async (t) => {
  const repl = await openRepl(t, { env: { NODE_REPL_HISTORY: 'no/file' } });
  await repl.run('1 + 1');
  assert.equal(await repl.answerTo(up, enter), '2');
  assert.deepEqual(repl.screen.text.match(/Warning.*/g), [
    'Warning: history will not be saved in no/file (no such file or directory)',
  ]);
});

test('a file that fails later gives one warning too', async (t) => {
  const { repl, file } = await openWith(t, '');
  fs.rmSync(file);
  fs.mkdirSync(file);
  await repl.run('1');
  await repl.run('2');
  assert.equal(repl.screen.text.match(/Warning/g).length, 1);
});

test('an empty NODE_REPL_HISTORY saves nothing', async (t) => {
  const repl = await openRepl(t, { env: { NODE_REPL_HISTORY: '' } });
  await repl.run('1');
  assert.deepEqual(fs.readdirSync(repl.home), []);
});
