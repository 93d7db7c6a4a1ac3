'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { runProgram } = require('../run.js');
const { workspace } = require('./fixture.js');

function output(program, flags = ['--virtual-time'], options = {}) {
  const { status, stdout, stderr } = runProgram(program, flags, options);
  assert.strictEqual(status, 0, stderr);
  return stdout;
}

test('a day passes at once, and every clock agrees', () => {
  assert.strictEqual(output(async () => {
    const read = () => [Date.now(), performance.now(), Number(process.hrtime.bigint()) / 1e6,
      process.uptime() * 1000];
    const before = read();
    for (let hour = 0; hour < 24; hour++) await require('node:timers/promises').setTimeout(3.6e6);
    console.log(read().map((time, i) => Math.floor((time - before[i]) / 10) * 10).join());
  }), '86400000,86400000,86400000,86400000\n');
});

test('the clock starts at the present', () => {
  const before = Date.now();
  const start = Number(output(() => console.log(Date.now())));
  assert.ok(start >= before && start <= Date.now());
});

test('loops that spin on a clock or on immediates reach their end', () => {
  assert.strictEqual(output(() => {
    for (const now of [Date.now, () => performance.now()]) {
      for (const end = now() + 20; now() < end;);
    }
    let waiting = true;
    setTimeout(() => { waiting = false; }, 20);
    (function spin() {
      if (waiting) setImmediate(spin);
      else console.log('done');
    })();
  }), 'done\n');
});

test('Atomics.wait passes virtual time', () => {
  assert.strictEqual(output(() => {
    const start = Date.now();
    const cells = new Int32Array(new SharedArrayBuffer(4));
    console.log(Atomics.wait(cells, 0, 1, 5), Atomics.wait(cells, 0, 0, 3.6e6), Date.now() - start);
  }), 'not-equal timed-out 3600000\n');
});

test('the clock does not jump past a file operation, a request or a child', () => {
  assert.strictEqual(output(async () => {
    const timeout = setTimeout(() => console.log('timed out'), 50_000);
    await require('node:fs/promises').readdir('.');
    const server = require('node:http').createServer((req, res) => res.end('served')).listen(0);
    console.log(await (await fetch(`http://localhost:${server.address().port}`)).text());
    server.close();
    require('node:child_process').exec('sleep 0.05; echo child', (error, text) => {
      console.log(text.trim());
      clearTimeout(timeout);
    });
  }), 'served\nchild\n');
});

test('standard input is waited for', () => {
  assert.strictEqual(output(() => {
    setTimeout(() => console.log('later'), 3.6e6);
    process.stdin.pipe(process.stdout);
  }, ['--virtual-time'], { input: 'typed\n' }), 'typed\nlater\n');
});

test('a timer that does not hold the loop can still end a wait', () => {
  assert.strictEqual(output(() => {
    const server = require('node:http').createServer({ requestTimeout: 0 }, () => {}).listen(0);
    require('node:http').get({ port: server.address().port, signal: AbortSignal.timeout(240_000) })
      .on('error', (error) => {
        console.log(error.name);
        server.close();
      });
  }), 'AbortError\n');
});

test('a server with nothing else to do waits for other processes', async () => {
  const { spawn } = require('node:child_process');
  const { once } = require('node:events');
  const { setTimeout: sleep } = require('node:timers/promises');
  const { cwd } = workspace(() => {
    const server = require('node:net').createServer().listen('socket');
    server.on('connection', (peer) => peer.end('hello', () => server.close()));
  });
  const child = spawn(process.execPath, ['--virtual-time', 'main.js'], { cwd, timeout: 60_000 });
  const exited = once(child, 'exit');
  let answer;
  while (answer === undefined && child.exitCode === null && !child.killed) {
    answer = await require('node:net').connect(`${cwd}/socket`).toArray().catch(() => sleep(10));
  }
  assert.strictEqual(String(answer), 'hello');
  assert.deepStrictEqual(await exited, [0, null]);
});

test('--test hands virtual time to each test file', () => {
  const space = workspace();
  space.write('slow.test.js',
    "require('node:test')('waits', () => require('node:timers/promises').setTimeout(3.6e6));");
  assert.strictEqual(space.gyre(['--virtual-time', '--test']).status, 0);
});

test('a seed fixes the time, the randomness, the ports and the order', () => {
  const program = () => {
    const fs = require('node:fs');
    const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/seed-`);
    fs.rmdirSync(folder);
    const server = require('node:net').createServer().listen(0);
    console.log(Date.now(), Math.random(), crypto.randomUUID(), folder, server.address().port > 0);
    server.close();
    for (const name of 'abcdef') fs.stat('.', () => console.log(name, performance.now()));
  };
  const [first, again, other] = [0, 0, 5].map((seed) => output(program, [`--seed=${seed}`]));
  assert.strictEqual(again, first);
  const words = (text) => text.split(' ').slice(0, 4);
  words(other).forEach((word, i) => assert.notStrictEqual(word, words(first)[i]));
});

test('different seeds give different legal orders', () => {
  const orders = new Set(Array.from({ length: 12 }, (_, seed) => output(() => {
    setTimeout(() => console.log('timeout'), 0);
    setImmediate(() => console.log('immediate'));
  }, [`--seed=${seed}`])));
  assert.deepStrictEqual([...orders].sort(), ['immediate\ntimeout\n', 'timeout\nimmediate\n']);
});

test('a seed names what it does not control', () => {
  const space = workspace(() => require('node:child_process').execFileSync('true'));
  assert.strictEqual(space.gyre(['--seed=1', 'main.js']).stderr,
    'gyre: the seed does not control the child process true (main.js:1)\n');
});
