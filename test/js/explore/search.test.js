'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { race, workspace } = require('./fixture.js');

test('a clean search says how far it went, and leaves nothing behind', () => {
  const space = workspace(() => require('node:fs/promises').writeFile(
    `${require('node:os').tmpdir()}/fixed-name`, '', { flag: 'wx' }));
  const { status, stdout, report } = space.explore(['--explore=12']);
  assert.strictEqual(status, 0);
  assert.match(stdout, /^No failure in 12 schedules, complete up to \d deviation/);
  assert.deepStrictEqual(report.outcomes, [{ stdout: '', exitCode: 0, runs: 12 }]);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
  assert.deepStrictEqual(fs.readdirSync(space.cwd), ['main.js', 'report.json']);
});

test('runs that inherit built-in modules see the same world as the one that loaded them', () => {
  const space = workspace(() => {
    const { AsyncResource } = require('node:async_hooks');
    for (const name of require('node:module').builtinModules) require(name);
    for (let i = 0; i < 4; i++) require('node:fs').stat('.', () => {});
    console.log(performance.now(), Math.random(), crypto.randomUUID(),
      new AsyncResource('next').asyncId(), process.getActiveResourcesInfo());
  });
  const { status, report } = space.explore(['--explore=8', '--explore-strategy=systematic']);
  assert.strictEqual(status, 0);
  assert.deepStrictEqual(report.outcomes.map(({ runs }) => runs), [8]);
});

test('a search that is cut short does not claim a depth', () => {
  const { stdout } = workspace().explore(['--explore=4'], race('stale-cache-fill.fixed'));
  assert.strictEqual(stdout, 'No failure in 4 schedules, complete up to 0 deviations.\n');
});

test('a failure of the default schedule is reported as just that', () => {
  const { status, stdout, report } = workspace(() => { throw new RangeError('always'); }).explore();
  assert.strictEqual(status, 1);
  assert.match(stdout, /^The program fails on the default schedule.*\n {2}RangeError: always\n/);
  assert.deepStrictEqual(report.outcomes, [{ stdout: '', exitCode: 1, runs: 7 }]);
});

test('a loop that never yields is a hang', () => {
  const { status, stdout } = workspace(() => { for (;;); }).explore(['--explore-timeout=300']);
  assert.strictEqual(status, 1);
  assert.match(stdout, /hangs: it was still running after 0.3 s/);
});

test('an interval that a race leaves running is a hang, in the replay too', () => {
  const space = workspace(() => {
    let poller;
    require('node:fs').stat('.', () => { poller = setInterval(() => {}, 1000); });
    setTimeout(() => clearInterval(poller), 10);
  });
  assert.match(space.explore().stdout, /hangs: .* setInterval 1000 ms \(main.js:3\)/);
  const { status, stderr } = space.gyre(['--replay=main.schedule.json', 'main.js']);
  assert.strictEqual(status, 1);
  assert.match(stderr, /^gyre: the program hangs/);
});

function guardedRead() {
  const timeout = setTimeout(() => { throw new Error('too slow'); }, 120);
  require('node:fs').stat('.', () => clearTimeout(timeout));
  setTimeout(() => {}, 200);
}

test('slow I/O is not made to beat a generous timeout', () => {
  assert.strictEqual(workspace(guardedRead).explore(['--explore=40']).status, 0);
});

test('nor one that is never cleared', () => {
  const { status, stdout } = workspace(() => Promise.race([
    require('node:fs/promises').stat('.'),
    new Promise((resolve, reject) => setTimeout(reject, 150, new Error('too slow'))),
  ])).explore(['--explore=40']);
  assert.strictEqual(status, 0, stdout);
});

test('--explore-max-delay crosses timeouts, and says the delay that it takes', () => {
  assert.match(workspace(guardedRead).explore(['--explore-max-delay=500']).stdout, /120 ms late/);
});

test('a small write is cut only with --explore-remote-peers', () => {
  const space = workspace(() => {
    const net = require('node:net');
    const server = net.createServer((peer) => peer.end('{"whole":true}')).listen(0, () => {
      net.connect(server.address().port).on('data', JSON.parse).on('end', () => server.close());
    });
  });
  assert.strictEqual(space.explore(['--explore=40']).status, 0);
  assert.match(space.explore(['--explore-remote-peers']).stdout, /arrives in two pieces/);
  assert.strictEqual(space.gyre(['--replay=main.schedule.json', 'main.js']).status, 1);
});

test('sockets that are ready together are heard in either order', () => {
  const { outputs } = workspace(() => {
    const net = require('node:net');
    const peers = [];
    const server = net.createServer((peer) => {
      if (peers.push(peer) < 2) return;
      peers.forEach((each, number) => each.end(`${number}`));
      server.close();
    }).listen(0, () => {
      for (let i = 0; i < 2; i++) net.connect(server.address().port).pipe(process.stdout);
    });
  }).explore(['--explore=60']);
  assert.deepStrictEqual(outputs, ['01', '10']);
});

test('a pool of one thread keeps its jobs in order', () => {
  const space = workspace(() => {
    for (const name of 'abc') require('node:fs').stat('.', () => console.log(name));
  });
  space.gyre(['--explore=40', '--explore-report=r.json', 'main.js'],
    { env: { UV_THREADPOOL_SIZE: '1' } });
  assert.deepStrictEqual(JSON.parse(space.read('r.json')).outcomes.map(({ stdout }) => stdout),
    ['a\nb\nc\n']);
});

test("a file's time follows the virtual clock", () => {
  const { outputs } = workspace(() => setTimeout(() => {
    const fs = require('node:fs');
    const file = `${require('node:os').tmpdir()}/lock`;
    fs.writeFileSync(file, '');
    const age = () => Math.round((Date.now() - fs.statSync(file).mtimeMs) / 1000);
    setTimeout(() => console.log(age()), 9000);
  }, 3.6e6)).explore(['--explore=3']);
  assert.deepStrictEqual(outputs, ['9\n']);
});

test('shards divide the systematic search, and one of them finds the race', () => {
  const space = workspace();
  const statuses = [1, 2, 3].map((index) => (
    space.explore(['--explore=8', `--shard=${index}/3`], race('stale-cache-fill'))));
  assert.ok(statuses.some(({ status }) => status === 1));
  const clean = statuses.find(({ status }) => status === 0);
  assert.match(clean.stdout, /for shard \d of 3/);
});

test('--explore-all lists the failing outcome beside the passing one', () => {
  const { status, report } =
    workspace().explore(['--explore=20', '--explore-all'], race('timeout-calls-twice'));
  assert.strictEqual(status, 1);
  assert.deepStrictEqual(report.outcomes.map(({ exitCode }) => exitCode), [0, 1]);
  assert.strictEqual(report.outcomes[0].runs + report.outcomes[1].runs, 20);
});

test('what gyre does not control is named with its line', () => {
  const { stdout } = workspace(() => {
    new WeakRef({}).deref();
    console.log(process.pid);
  }).explore(['--explore=3']);
  assert.match(stdout, /control:\n.*WeakRef \(main.js:2\)\n {2}process.pid \(main.js:3\)\n/);
  assert.match(stdout, /Two runs of the default schedule differed, in their output/);
});

test('a write outside TMPDIR and the working directory needs a flag, even through a link', () => {
  const space = workspace(() => require('node:fs').writeFile('link/note', '', () => {}));
  fs.symlinkSync(space.parent, path.join(space.cwd, 'link'));
  const { status, stderr } = space.explore();
  assert.strictEqual(status, 2);
  assert.match(stderr, /main.js:1: every run would repeat fs.writeFile .* --explore-allow-writes/);
  assert.ok(!fs.existsSync(path.join(space.parent, 'note')));
  assert.match(space.explore(['--explore=3', '--explore-allow-writes']).stdout, /Runs took turns/);
  assert.ok(fs.existsSync(path.join(space.parent, 'note')));
});

test('what an earlier run left behind is not taken for a race', () => {
  const { status, stderr } = workspace(() => require('node:fs').mkdirSync('../once'))
    .explore(['--explore-allow-writes']);
  assert.strictEqual(status, 2);
  assert.match(stderr, /the default schedule passed at first, and now fails/);
});

test('an earlier schedule file is not overwritten', () => {
  const space = workspace();
  space.write('timeout-calls-twice.schedule.json', 'mine');
  assert.match(space.explore([], race('timeout-calls-twice')).stdout, /twice\.2\.schedule\.json/);
  assert.strictEqual(space.read('timeout-calls-twice.schedule.json'), 'mine');
});

test('the HTML report holds both runs', () => {
  const space = workspace();
  const { status } = space.gyre(['--explore', '--explore-report=r.html', race('sleep-for-flush')]);
  assert.strictEqual(status, 1);
  assert.match(space.read('r.html'), /Passing run[^]*Failing run/);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
});

test('an interrupted search says how far it got, and cleans up', async () => {
  const { spawn } = require('node:child_process');
  const space = workspace(() => require('node:fs').appendFileSync('../runs', '.'));
  const child =
    spawn(process.execPath, ['--explore=1000000000', '--explore-allow-writes', 'main.js'],
    { cwd: space.cwd, env: { TMPDIR: space.tmp }, timeout: 60_000 });
  const closed = require('node:events').once(child, 'close');
  const output = child.stdout.toArray();
  const runs = () => fs.statSync(path.join(space.parent, 'runs'), { throwIfNoEntry: false })?.size;
  while (!(runs() > 3) && child.exitCode === null) await sleep(5);
  child.kill('SIGINT');
  assert.deepStrictEqual(await closed, [130, null]);
  assert.match((await output).join(''), /^Interrupted.\nNo failure in \d+ schedules/);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
});

test('a search whose runs lose their parent process says so', () => {
  const { status, stderr } = workspace(() => process.kill(process.ppid, 'SIGKILL')).explore();
  assert.strictEqual(status, 2);
  assert.match(stderr, /cannot start a run: its parent process was killed/);
});

for (const [args, message] of [
  [['--explore'], 'needs a script'],
  [['--explore', 'absent.js'], 'cannot find the script absent.js'],
  [['--explore', '--test', 'absent.js'], 'found no test files absent.js'],
  [['--explore=0', 'main.js'], "--explore needs a whole number from 1 to 2^53 - 1, not '0'"],
  [['--seed=1.5', 'main.js'], '--seed needs a whole number'],
  [['--explore', '--shard=3/2', 'main.js'], '--shard needs I/N'],
  [['--explore', '--explore-strategy=best', 'main.js'], "chance,pct,random, not 'best'"],
  [['--shard=1/2', 'main.js'], '--shard needs --explore'],
  [['--explore', '--explore-report=r.txt', 'main.js'], 'ends in .xml, .json or .html'],
  [['--explore', '--explore-time=5', 'main.js'], "a duration such as 90s, 10m or 1.5h, not '5'"],
  [['--explore-time=5s', 'main.js'], '--explore-time needs --explore'],
  [['--explore', '--explore-protect=x', 'main.js'], "needs 'overlay' or 'restore', not 'x'"],
  [['--explore-merge'], 'needs the JSON reports'],
  [['--explore-merge', 'main.js'], 'cannot read the report main.js'],
  [['--explore', '--explore-protect=x', 'main.js'], "needs 'overlay' or 'restore', not 'x'"],
  [['--explore', '--schedule-out=no/s.json', 'main.js'], 'the folder no does not exist'],
  [['--explore', '--replay=s.json', 'main.js'], 'not both'],
  [['--explore', '--trace-loop', 'main.js'], 'a search cannot be traced'],
]) {
  test(`${args.join(' ')} is refused`, () => {
    const { status, stdout, stderr } = workspace(() => console.log('ran')).gyre(args);
    assert.deepStrictEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.ok(stderr.includes(message), stderr);
  });
}
