'use strict';

// How many runs a search needs, and how far its delays reach.

const assert = require('node:assert');
const path = require('node:path');
const { test } = require('node:test');
const { race, workspace } = require('./fixture.js');

const longRun = (name) => path.resolve(__dirname, '../../long-runs', name);
const foundIn = (stdout) => Number(/Found a failure in schedule (\d+)/.exec(stdout)?.[1]);

test('a race behind many harmless steps is found in a few runs', () => {
  const { stdout } = workspace().gyre(['--explore', longRun('race-after-many-steps.cjs'), '150']);
  assert.ok(foundIn(stdout) <= 30, stdout);
  assert.match(stdout, /fs.readFile done \(.*:17, #2\)\n {2}came before fs.readFile done \(.*:17, #1\)/);
});

test('the runs that complete a suite do not grow with it', () => {
  const space = workspace();
  const { report } = space.explore(['--explore=60'], race('suites/http'));
  assert.strictEqual(report.failure, null);
  assert.ok(report.completeUpTo >= 1);
});

test('a sleep of half a second is raced, and the delay is given as the schedule has it', () => {
  const space = workspace();
  const { stdout } = space.explore(['--schedule-out=s.json'], longRun('long-sleep.test.js'));
  const [{ delayMs }] = JSON.parse(space.read('s.json')).deviations;
  assert.ok(delayMs >= 500 && delayMs < 520);
  assert.ok(stdout.includes(`reports back ${delayMs} ms late`), stdout);
});

test('a longer sleep is named, with a flag that does reach it', () => {
  const space = workspace(() => {
    let isDone = false;
    require('node:fs').stat('.', () => { isDone = true; });
    setTimeout(() => require('node:assert').ok(isDone), 3000);
  });
  const { status, stdout } = space.explore(['--explore=8']);
  assert.strictEqual(status, 0);
  const [, flag] = /setTimeout 3000 ms \(main.js:4\): (--explore-max-delay=\d+)/.exec(stdout);
  assert.strictEqual(space.explore([flag]).status, 1);
});

test("a delay reaches an interval's next tick", () => {
  const { stdout } = workspace(() => {
    let finished = 0;
    const poll = setInterval(() => require('node:fs').stat('.', () => {
      clearInterval(poll);
      require('node:assert').strictEqual(++finished, 1);
    }), 25);
  }).explore();
  assert.ok(foundIn(stdout) <= 4, stdout);
  assert.match(stdout, /It happens when fs.stat .* reports back 25(\.\d+)? ms late/);
});

test('a delay reaches events that only it brings about, and the pair is on the file', () => {
  const { stdout } = workspace(() => {
    const fs = require('node:fs/promises');
    const lock = `${require('node:os').tmpdir()}/lock`;
    require('node:fs').writeFileSync(lock, 'stale');
    let holders = 0;
    async function take() {
      if (await fs.readFile(lock, 'utf8').catch(() => '') !== 'stale') return;
      await fs.rm(lock, { force: true });
      await fs.writeFile(lock, 'mine', { flag: 'wx' }).then(() => holders++, () => {});
      require('node:assert').ok(holders < 2);
    }
    take();
    setTimeout(take, 20);
  }).explore();
  assert.ok(foundIn(stdout) <= 10, stdout);
  assert.match(stdout, /fs.writeFile takes effect \(main.js:9.*\n {2}came before fs.unlink takes effect/);
});

test('of two ends of a connection, the pair names the one that matters', () => {
  const { stdout } = workspace(() => {
    const net = require('node:net');
    const server = net.createServer((peer) => peer.resume()).listen(0, () => {
      let isClosed = false;
      const client = net.connect(server.address().port, () => {
        setTimeout(() => client.destroy(), 10);
        setTimeout(() => server.close() && setImmediate(require('node:assert').ok, isClosed), 15);
      }).on('close', () => { isClosed = true; });
    });
  }).explore();
  assert.match(stdout, /setTimeout 15 ms \(main.js:7\)\n {2}came before stream.close \(main.js:8\)/);
});

for (const strategy of ['systematic', 'pct', 'random']) {
  test(`the ${strategy} strategy finds a race alone`, () => {
    const { status } = workspace().explore([`--explore-strategy=${strategy}`], race('lost-update'));
    assert.strictEqual(status, 1);
  });
}

test('two processes that listen on one port are raced for it first', async () => {
  const probe = require('node:net').createServer().listen(0, '127.0.0.1');
  await require('node:events').once(probe, 'listening');
  const { port } = probe.address();
  await probe[Symbol.asyncDispose]();
  const space = workspace(() => {
    const serve = () => require('node:net').createServer()
      .listen(process.env.PORT, '127.0.0.1', function () { setTimeout(() => this.close(), 1); });
    if (process.argv[2]) setTimeout(serve, process.argv[2]);
    for (const wait of process.argv[2] ? [] : ['1', '9']) {
      require('node:child_process').fork(__filename, [wait])
        .on('exit', (status) => { process.exitCode ||= status; });
    }
  });
  const { stdout } = space.gyre(['--explore', 'main.js'], { env: { PORT: port } });
  assert.ok(foundIn(stdout) <= 6, stdout);
  assert.match(stdout, /EADDRINUSE[^]*pauses its thread for .* at listen \(main.js:3/);
});
