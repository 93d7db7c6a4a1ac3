'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const repl = require('node:repl');
const { PassThrough, Writable } = require('node:stream');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { project } = require('../project.js');

function start(t, options) {
  let text = '';
  const output = new Writable({
    write(chunk, _encoding, done) {
      text += chunk;
      this.emit('written');
      done();
    },
  });
  const server = repl.start({ input: new PassThrough(), output, prompt: '', ...options });
  t.after(() => server.close());
  const take = () => [text, (text = '')][0];
  const run = (lines) => (server.write(`${lines}\n`), take());
  const next = async () => {
    while (text === '') await once(output, 'written');
    return take();
  };
  return { server, run, next };
}

test('a context is its own, until .clear replaces it', (t) => {
  const { server, run } = start(t);
  server.context.given = 2;
  server.on('reset', (context) => (context.given = 3));
  assert.equal(run('var own = given; console.log(own)'), '2\nundefined\n');
  assert.equal(globalThis.own, undefined);
  assert.equal(run('.clear\n[given, typeof own]'), "Clearing context...\n[ 3, 'undefined' ]\n");
});

test('a name is declared once, as in a script', (t) => {
  assert.match(start(t).run('let a\nlet a'), /'a' has already been declared/);
});

test('a custom eval asks for more with Recoverable, and a writer shows its result', (t) => {
  const { run } = start(t, {
    eval: (code, _context, _name, done) =>
      code.endsWith(';\n') ? done(null, code) : done(new repl.Recoverable(new Error())),
    writer: JSON.stringify,
  });
  assert.equal(run('a\nb;'), '| "a\\nb;\\n"\n');
});

test('ignoreUndefined and replMode apply', (t) => {
  const { run } = start(t, { ignoreUndefined: true, replMode: repl.REPL_MODE_STRICT });
  assert.equal(run('let a'), '');
  assert.equal(run('b = 1'), 'Uncaught ReferenceError: b is not defined\n');
});

test('assigning to _ stops it following results', (t) => {
  assert.equal(start(t).run('_ = 1\n2\n_'), 'Expression assignment to _ now disabled.\n1\n2\n1\n');
});

test('a command gets its argument, and a place in .help', (t) => {
  const { server, run } = start(t);
  server.defineCommand('greet', { help: 'Say hello', action: (name) => server.output.write(name) });
  assert.equal(run('.greet  you '), 'you');
  assert.match(run('.help'), /^\.greet +Say hello$/m);
});

test("an exception in an entry's callback is the REPL's to print", async (t) => {
  const { run, next } = start(t);
  run('void setImmediate(() => { throw 5 })');
  assert.equal(await next(), 'Uncaught 5\n');
  assert.match(run('process.on("uncaughtException", () => {})'), /ERR_INVALID_REPL_INPUT/);
});

test('handleError chooses what is printed', (t) => {
  const { run } = start(t, { handleError: (error) => (error === 1 ? 'ignore' : 'print') });
  assert.equal(run('throw 1\nthrow 2'), 'Uncaught 2\n');
});

test('complete() gives whole expressions, inherited names first', async (t) => {
  const { server, run } = start(t);
  const complete = promisify(server.complete.bind(server));
  run('const o = { toX: 1, "to y": 2 }');
  assert.deepEqual(await complete('f(o.to'), [
    ['o.toLocaleString', 'o.toString', '', 'o.toX'],
    'o.to',
  ]);
  assert.deepEqual(await complete('missing.'), [[], 'missing.']);
  assert.deepEqual(await complete('require("node:fs'), [
    ['node:fs', 'node:fs/promises'],
    'node:fs',
  ]);
});

test('setupHistory() loads and saves, with an entry of several lines as one', async (t) => {
  const filePath = `${project().dir}/history`;
  fs.writeFileSync(filePath, '# gyre history 1\n"old"\n');
  const { server, run } = start(t, { terminal: true });
  await promisify(server.setupHistory.bind(server))({ filePath, size: 5 });
  run('[1,\n2]');
  assert.deepEqual(server.history, ['[1,\n2]', 'old']);
  assert.equal(fs.readFileSync(filePath, 'utf8'), '# gyre history 1\n"old"\n"[1,\\n2]"\n');
});

test('the end of the input closes it', async (t) => {
  const { server, next } = start(t);
  server.input.end('await 1');
  await once(server, 'exit');
  assert.equal(await next(), '1\n');
});
