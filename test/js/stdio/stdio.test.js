'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { text } = require('../fs/fixture.js');
const { readAll } = require('../loopback.js');

/** Runs the program in a shell command, where `run` stands for it. */
function shell(command, program, options) {
  const script = `run() { "$0" -e "$PROGRAM"; }; ${command}`;
  return spawnSync('sh', ['-c', script, process.execPath],
    { encoding: 'utf8', env: { PROGRAM: program }, maxBuffer: Infinity, ...options });
}

const COPY = 'process.stdin.pipe(process.stdout)';

test('stdin and stdout may be pipes, sockets or files', (t) => {
  const input = 'ünïcode\n'.repeat(50_000);
  const at = folder(t, { in: input });
  assert.ok(shell('run', COPY, { input }).stdout === input);
  assert.ok(shell('cat | run | cat', COPY, { input }).stdout === input);
  shell('run < in > out', COPY, { cwd: at() });
  assert.ok(text(at('out')) === input);
});

test('the console and the stream keep one order', () => {
  const program = `console.log('a'.repeat(300000)); process.stdout.write('b'); console.log('c')`;
  assert.ok(shell('run | cat', program).stdout === `${'a'.repeat(300_000)}\nbc\n`);
});

for (const [ending, status] of [['process.exit(3)', 3], ['throw 0', 1]]) {
  for (const name of ['stdout', 'stderr']) {
    test(`queued ${name} survives ${ending}`, async () => {
      // The reader starts only when told that everything has been queued.
      const child = spawn(process.execPath, ['-e', `
        for (let i = 0; i < 1000; i++) process.${name}.write(String(i).padEnd(4000, 'é'));
        require('fs').writeSync(3, String(process.${name}.writableLength > 0));
        ${ending}`], { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
      assert.equal(`${await once(child.stdio[3], 'data')}`, 'true');
      const [output, exit] = await Promise.all([readAll(child[name]), once(child, 'exit')]);
      const written = Array.from({ length: 1000 }, (_, i) => String(i).padEnd(4000, 'é')).join('');
      assert.ok(output.includes(written));
      assert.deepEqual(exit, [status, null]);
    });
  }
}

test('a reader that has gone is EPIPE, not a hang', () => {
  const program = `(function more() { process.stdout.write('y\\n', () => setImmediate(more)); })()`;
  const { stdout, stderr } = shell('run | head -n 1', program);
  assert.equal(stdout, 'y\n');
  assert.match(stderr, /Error: write EPIPE/);
});

test('a reader that leaves a test report early is no error', () => {
  const program = `for (let i = 0; i < 5000; i++) require('node:test')('x'.repeat(99), () => {})`;
  const { stdout, stderr } = shell('run | head -n 1', program);
  assert.match(stdout, /^\S x{99} /);
  assert.equal(stderr, '');
});

test('a reader that goes while the process is exiting does not hold it', () => {
  const program = `process.stdout.write('y\\n'.repeat(1e6)); process.exit()`;
  assert.equal(shell('run | head -n 1', program).stdout, 'y\n');
});

for (const program of ['process.stdout.write("x")', 'console.log("x"); process.exit()']) {
  test(`a full disk under ${program} is an error`, () => {
    const { status, stderr } = shell('run > /dev/full', program);
    assert.match(stderr, /ENOSPC: no space left on device, write/);
    assert.equal(status, 1);
  });
}

test('a closed stdout does not become the next file opened', (t) => {
  const at = folder(t);
  const program = `require('fs').openSync('file', 'w'); console.log('x'); console.error('end')`;
  assert.equal(shell('run >&-', program, { cwd: at() }).stderr, 'end\n');
  assert.equal(text(at('file')), '');
});

test('a paused stdin lets the process end', async () => {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume().pause()']);
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('a shared pipe is left blocking for the next program', () => {
  const { stdout } = shell('{ run; grep flags /proc/self/fdinfo/1; } | cat', 'process.stdout');
  assert.equal(parseInt(stdout.split('\t')[1], 8) & fs.constants.O_NONBLOCK, 0);
});
