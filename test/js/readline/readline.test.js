'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const readline = require('node:readline');
const promises = require('node:readline/promises');
const { PassThrough, Readable, Writable } = require('node:stream');
const { test } = require('node:test');
const tty = require('node:tty');
const { Screen } = require('../repl/screen.js');
const { KEYS, Terminal } = require('../repl/terminal.js');

const { ctrl, down, enter, left, tab, up } = KEYS;

function open(options, api = readline) {
  const screen = new Screen(20, 10);
  const input = new PassThrough();
  const output = new Writable({ write: (chunk, _, done) => done(screen.write(`${chunk}`)) });
  output.columns = 20;
  const rl = api.createInterface({ input, output, terminal: true, ...options });
  const type = (...keys) => keys.forEach((key) => input.emit('data', key));
  return { rl, screen, type };
}

test('lines end at LF, CR and CRLF, across chunks and within characters', async () => {
  const bytes = Buffer.from('a\r\nb\rc\n\n漢');
  const input = Readable.from([...bytes].map((byte) => Buffer.of(byte)));
  const lines = readline.createInterface({ input, crlfDelay: Infinity });
  assert.deepEqual(await Array.fromAsync(lines), ['a', 'b', 'c', '', '漢']);
});

test('a question takes the next line, and gives the prompt back', () => {
  const { rl, screen, type } = open();
  const got = [];
  rl.on('line', (line) => got.push(`line ${line}`));
  rl.question('name? ', (answer) => got.push(`answer ${answer}`));
  type('a', enter);
  rl.prompt();
  type('b', enter);
  assert.deepEqual(got, ['answer a', 'line b']);
  assert.equal(screen.text, 'name? a\n> b');
});

test('a promised question rejects on abort, on Ctrl-D and after closing', async () => {
  const { rl, type } = open({}, promises);
  const controller = new AbortController();
  const aborted = rl.question('?', { signal: controller.signal });
  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  const ended = rl.question('?');
  type(ctrl('d'));
  await assert.rejects(ended, { name: 'AbortError' });
  await assert.rejects(async () => rl.question('?'), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('an edit within a wrapped line redraws it', () => {
  const { rl, screen, type } = open();
  rl.prompt();
  type('one two three four five', '\x1bb', '\x1bb', ctrl('w'), '漢', left);
  assert.equal(screen.text, '> one two 漢four fiv\ne');
  assert.deepEqual(rl.getCursorPos(), { cols: 10, rows: 0 });
  assert.deepEqual([screen.column, screen.row], [10, 0]);
});

test('undo and redo step through edits', () => {
  const { rl, type } = open();
  type('a', 'b', '\x1f');
  assert.equal(rl.line, 'a');
  type('\x1e');
  assert.equal(rl.line, 'ab');
});

test('history keeps to its size, and can drop duplicates', () => {
  const { rl, type } = open({ historySize: 3, removeHistoryDuplicates: true });
  for (const line of ['a', 'b', 'c', 'b', ' ', 'd']) type(line, enter);
  assert.deepEqual(rl.history, ['d', 'b', 'c']);
  type(up, up, up, down);
  assert.equal(rl.line, 'b');
});

test('Tab adds what the candidates share, then lists them', async () => {
  const { rl, screen, type } = open(
    { completer: async (line) => [['abc', 'abd'], line] },
    promises,
  );
  for (const key of ['a', tab, tab]) {
    type(key);
    if (rl.paused) await once(rl, 'resume');
  }
  assert.equal(screen.text, 'ab\nabc  abd\n\n> ab');
});

test('keys are decoded with their modifiers, even when split', () => {
  const input = new PassThrough();
  const keys = [];
  readline.emitKeypressEvents(input);
  input.on('keypress', (_, { name, ctrl, meta, shift }) => keys.push([name, ctrl, meta, shift]));
  for (const chunk of ['A\x01\x1bx\x1b[1', ';5C\x1b[3~\x1bOP']) input.emit('data', chunk);
  assert.deepEqual(keys, [
    ['a', false, false, true],
    ['a', true, false, false],
    ['x', false, true, false],
    ['right', true, false, false],
    ['delete', false, false, false],
    ['f1', false, false, false],
  ]);
});

test('a Readline writes its moves only when committed', async () => {
  const output = new PassThrough({ encoding: 'utf8' });
  const moves = new promises.Readline(output);
  await moves.clearScreenDown().rollback().cursorTo(1, 2).moveCursor(-1, 1).clearLine(0).commit();
  assert.equal(output.read(), '\x1b[3;2H\x1b[1D\x1b[1B\x1b[2K');
});

test('a terminal reports its size and colours', async (t) => {
  const args =
    '-p [tty.isatty(1),...process.stdout.getWindowSize(),process.stdout.getColorDepth()].join()';
  await new Terminal(t, { args, columns: 50, rows: 12 }).shows(/^true,50,12,8\n/);
  assert.equal(tty.isatty(-1), false);
});

test('colour depth follows the environment', () => {
  const environments = [
    { TERM: 'dumb' },
    { TERM: 'xterm' },
    { COLORTERM: 'truecolor' },
    { NO_COLOR: '1' },
  ];
  assert.deepEqual(environments.map(tty.WriteStream.prototype.getColorDepth), [1, 4, 24, 1]);
});
