'use strict';

// Flakiness that comes from time and chance, and what is said of it.

const assert = require('node:assert');
const path = require('node:path');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

const flake = (name) => path.resolve(__dirname, '../../flakes', `${name}.cjs`);

/** Returns what the search printed, and which of the seed and the date its schedule holds. */
function findAndReplay(space, script, flags = []) {
  const env = { TZ: 'Europe/Berlin' };
  const { status, stdout } =
    space.gyre(['--explore', '--schedule-out=s.json', ...flags, script], { env });
  assert.strictEqual(status, 1, stdout);
  const replay = space.gyre(['--replay=s.json', script], { env });
  assert.strictEqual(replay.status, 1);
  assert.doesNotMatch(replay.stderr, /diverged/);
  const schedule = JSON.parse(space.read('s.json'));
  return { stdout, pins: ['seed', 'epochMs'].filter((name) => name in schedule) };
}

for (const [name, cause, pins = []] of [
  ['collected-before-abort', /when garbage is collected at .*:6\./],
  ['empty-pid-file', /when the system pauses its thread for .* at fs.writeFileSync \(.*:5\)/],
  ['free-port-taken', /when another process is given the port that was found free/],
  ['ready-before-handler', /when the system pauses its thread for .* at .*:7\)/],
  ['rejection-before-handler', /unhandled rejection[^]*when fs.stat .* reports back/],
  ['same-mtime-same-size', /within one tick of the file clock:\n.*:12\)\n.*:14\)\n/],
  ['second-rolls-over', /when the second turns just before the clock is read/, ['epochMs']],
  ['short-random-ids', /when the random numbers are those of seed \d+/, ['seed']],
  ['timer-one-ms-early', /when setTimeout 20 ms .* fires 1 ms early/],
]) {
  test(`${name} is found, explained and replayed, and its twin passes`, () => {
    const space = workspace();
    const found = findAndReplay(space, flake(name));
    assert.match(found.stdout, cause);
    assert.deepStrictEqual(found.pins, pins);
    const twin = space.explore(['--explore=16'], flake(`${name}.fixed`));
    assert.strictEqual(twin.status, 0, twin.stdout);
  });
}

for (const [title, program, cause] of [
  ['a tick between two readings', () => {
    require('node:assert').strictEqual(Date.now(), Date.now());
  }, /the clock ticks before it is read \(main.js:2\)/],
  ['a timer that is early by performance.now()', () => {
    const start = performance.now();
    setTimeout(() => require('node:assert').ok(performance.now() - start >= 5), 5);
  }, /fires 1 ms early/],
  ['an hour of the day', () => {
    const now = new Date();
    process.exitCode = Number(now.getHours() === 0 && now.getMinutes() === 50);
  }, /the run starts at 00:50\./],
  ['a day that the next month lacks', () => {
    const date = new Date();
    const next = (date.getMonth() + 1) % 12;
    date.setMonth(date.getMonth() + 1);
    require('node:assert').strictEqual(date.getMonth(), next);
  }, /the run starts on 2026-01-31\./],
  ['the turn of the year', () => {
    const year = new Date().getFullYear();
    process.exitCode = Number(new Date().getFullYear() !== year);
  }, /the year turns just before the clock is read \(main.js:3\)/],
  ['a change of daylight-saving time', () => {
    const offset = new Date().getTimezoneOffset();
    process.exitCode = Number(new Date().getTimezoneOffset() !== offset);
  }, /daylight-saving time starts or ends/],
  ['Math.random', () => {
    process.exitCode = Number(Math.floor(Math.random() * 8) === 3);
  }, /random numbers/],
  ['a file that seems older than its making', () => {
    const fs = require('node:fs');
    const file = `${require('node:os').tmpdir()}/new`;
    setTimeout(() => {
      const before = Date.now();
      fs.writeFileSync(file, 'text');
      require('node:assert').ok(fs.statSync(file).mtimeMs >= before);
    }, 10);
  }, /the file clock is coarse/],
  ['a port that is given out again', async () => {
    const freePort = () => new Promise((resolve) => {
      const server = require('node:net').createServer().listen(0, () => {
        const { port } = server.address();
        server.close(() => resolve(port));
      });
    });
    require('node:assert').notStrictEqual(await freePort(), await freePort());
  }, /a port that was let go is given out again at main.js:3/],
  ['a finalizer', () => {
    globalThis.registry = new FinalizationRegistry(() => { process.exitCode = 1; });
    globalThis.registry.register({}, 'held');
    setTimeout(() => {}, 5);
  }, /garbage is collected/],
]) {
  test(`${title} is found`, () => {
    // The seed fixes the date from which the search starts.
    assert.match(findAndReplay(workspace(program), 'main.js', ['--seed=1']).stdout, cause);
  });
}

test('a loop that is optimised can still read the date', () => {
  const { status, stdout } = workspace(() => {
    const read = () => Date.now();
    let turns = 0;
    const timer = setInterval(() => {
      for (let count = 0; count < 20_000; count++) read();
      if (++turns === 20) clearInterval(timer);
    }, 1);
  }).explore(['--explore=2']);
  assert.strictEqual(status, 0, stdout);
});

test("all of a file's times follow the run's clock", () => {
  const { stdout } = workspace(async () => {
    const fs = require('node:fs');
    const { setTimeout: sleep } = require('node:timers/promises');
    const start = Date.now();
    const show = (name) => {
      const { birthtimeMs, mtimeMs, ctimeMs } = fs.statSync(name);
      const times = [birthtimeMs, mtimeMs, ctimeMs];
      console.log(times.map((ms) => Math.round((ms - start) / 1e5)).join());
    };
    for (const step of [
      () => fs.promises.mkdir('d').then(() => fs.promises.writeFile('d/f', '')),
      () => fs.closeSync(fs.openSync('d/f', 'a')),
      () => fs.promises.open('d/f', 'wx').catch(() => {}),
      () => fs.closeSync(fs.openSync('d/f', 'w')),
      () => fs.promises.chmod('d/f', 0o600),
      () => fs.utimesSync('d/f', new Date(start - 9e5), new Date(start - 9e5)),
      () => fs.promises.appendFile('d/f', 'more'),
      () => fs.promises.unlink('d/f').then(() => fs.promises.writeFile('d/f', '')),
    ]) {
      await sleep(1e5);
      await step();
      show('d/f');
    }
    show('d');
  }).gyre(['--virtual-time', 'main.js']);
  assert.deepStrictEqual(stdout.trim().split('\n'),
    ['1,1,1', '1,1,1', '1,1,1', '1,4,4', '1,4,5', '1,-9,6', '1,7,7', '8,8,8', '1,8,8']);
});
