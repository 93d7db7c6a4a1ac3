'use strict';

// A search leaves the working directory, and the machine, as it found them.

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { workspace } = require('./fixture.js');

const hasOverlay =
  workspace(() => {}).gyre(['--explore=1', '--explore-protect=overlay', 'main.js']).status === 0;

function contentsOf(folder) {
  return fs.readdirSync(folder, { recursive: true }).sort().map((name) => {
    const file = path.join(folder, name);
    const info = fs.lstatSync(file);
    const content =
      info.isFile() ? `${fs.readFileSync(file)}` : info.isSymbolicLink() && fs.readlinkSync(file);
    return [name, info.mode, Math.floor(info.mtimeMs), content];
  });
}

function furnished(program) {
  const space = workspace(program);
  fs.mkdirSync(path.join(space.cwd, 'folder'));
  for (const name of ['data', 'doomed', 'folder/inner']) space.write(name, 'precious');
  fs.symlinkSync('data', path.join(space.cwd, 'link'));
  fs.linkSync(path.join(space.cwd, 'data'), path.join(space.cwd, 'twin'));
  return space;
}

function isAlive(pid) {
  return fs.existsSync(`/proc/${pid}`) &&
    !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

/** Starts a search whose run changes a file and spins. Gives the ids of the run and its lane. */
async function startStuck(method) {
  const space = furnished(() => {
    const { renameSync, writeFileSync } = require('node:fs');
    if (process.env.IS_QUICK) return;
    writeFileSync('data', 'spoiled');
    writeFileSync('../ids.new', `[${process.pid},${process.ppid}]`);
    renameSync('../ids.new', '../ids');
    for (;;);
  });
  const before = contentsOf(space.cwd);
  const flags = ['--explore=1', `--explore-protect=${method}`, '--explore-allow-writes', 'main.js'];
  const search = spawn(process.execPath, flags, { cwd: space.cwd, env: { TMPDIR: space.tmp } });
  const closed = once(search, 'close');
  while (!fs.existsSync(`${space.parent}/ids`) && search.exitCode === null) await sleep(5);
  return { space, before, flags, search, closed, ids: JSON.parse(space.read('../ids')) };
}

for (const method of ['overlay', 'restore']) {
  const skip = method === 'overlay' && !hasOverlay && 'this machine allows no overlay';
  const protect = `--explore-protect=${method}`;

  describe(`by ${method}`, { skip }, () => {
    test('every run starts from the same files, and they are left as they were', () => {
      const space = furnished(async () => {
        const files = require('node:fs/promises');
        require('node:assert').strictEqual(await files.readFile('twin', 'utf8'), 'precious');
        await files.appendFile('link', ' no more');
        await files.chmod('data', 0o400);
        await files.rename('folder', 'moved');
        await files.rm('moved/inner');
        await files.rename('doomed', `${require('node:os').tmpdir()}/taken`);
        await files.mkdir('new/deep', { recursive: true });
        await files.writeFile('new/deep/file', '', { flag: 'wx' });
      });
      const before = contentsOf(space.cwd);
      const { status, stdout, stderr } = space.gyre(['--explore=8', protect, 'main.js']);
      assert.strictEqual(status, 0, stdout + stderr);
      assert.match(stdout,
        method === 'overlay' ? /went to an overlay/ : /was undone after each run/);
      assert.deepStrictEqual(contentsOf(space.cwd), before);
      assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
    });

    test('the printed replay fails each time, changes nothing, and can be traced', () => {
      const space = furnished(() => {
        const files = require('node:fs/promises');
        const add =
          async (line) => files.writeFile('data', await files.readFile('data', 'utf8') + line);
        Promise.all([add('a'), require('node:timers/promises').setTimeout(20, 'b').then(add)])
          .then(async () => require('node:assert').match(await files.readFile('data', 'utf8'),
            /^precious..$/));
      });
      const { status, stdout } = space.gyre(['--explore', protect, 'main.js']);
      assert.strictEqual(status, 1);
      assert.match(stdout, /--replay=main.schedule.json --explore-protect main.js\n/);
      for (const more of [[], ['--trace-loop=t.json']]) {
        const replay = space.gyre(['--replay=main.schedule.json', protect, ...more, 'main.js']);
        assert.match(replay.stderr, /AssertionError/);
        assert.strictEqual(replay.status, 1);
      }
      assert.strictEqual(space.read('data'), 'precious');
      assert.match(space.read('t.json'), /fs.readFile data/);
    });

    for (const signal of ['SIGINT', 'SIGKILL']) {
      test(`${signal} to the search leaves no change and no process`, async () => {
        const { space, before, search, closed, ids } = await startStuck(method);
        search.kill(signal);
        await closed;
        while (signal === 'SIGKILL' && ids.some(isAlive)) await sleep(5);
        assert.deepStrictEqual(ids.filter(isAlive), []);
        assert.deepStrictEqual(contentsOf(space.cwd), before);
      });
    }

    test('after SIGKILL to all its processes, the next search repairs the files', async () => {
      const { space, before, flags, closed, ids: [run, lane] } = await startStuck(method);
      process.kill(lane, 'SIGKILL');
      await closed;
      while (isAlive(run)) await sleep(5);
      assert.strictEqual(space.read('data'), method === 'overlay' ? 'precious' : 'spoiled');
      assert.strictEqual(space.gyre(flags, { env: { IS_QUICK: '1' } }).status, 0);
      assert.deepStrictEqual(contentsOf(space.cwd), before);
    });

    test('a write through a dangling link is refused before it is made', () => {
      const space = workspace(() => require('node:fs').writeFileSync('link', 'x'));
      fs.symlinkSync('../new', path.join(space.cwd, 'link'));
      assert.strictEqual(space.gyre(['--explore', protect, 'main.js']).status, 2);
      assert.ok(!fs.existsSync(`${space.parent}/new`));
    });

    test('a file outside is not changed through a hard link', () => {
      const space = workspace(() => require('node:fs').writeFileSync('twin', 'x'));
      space.write('../outside', 'precious');
      fs.linkSync(`${space.parent}/outside`, `${space.cwd}/twin`);
      const { status } = space.gyre(['--explore=2', protect, 'main.js']);
      assert.strictEqual(status, method === 'overlay' ? 0 : 2);
      assert.strictEqual(space.read('../outside'), 'precious');
    });
  });
}

test('a repair leaves a file that was edited since, and keeps what it held', async () => {
  const { space, flags, closed, ids: [, lane] } = await startStuck('restore');
  process.kill(lane, 'SIGKILL');
  await closed;
  await sleep(600);
  space.write('data', 'edited');
  const { stderr } = space.gyre(flags, { env: { IS_QUICK: '1' } });
  assert.strictEqual(space.read('data'), 'edited');
  const [, kept] = /held before that search is in (.*)/.exec(stderr);
  assert.strictEqual(fs.readFileSync(kept, 'utf8'), 'precious');
  fs.rmSync(kept);
});

test('an overlay holds against a program that is not gyre', { skip: !hasOverlay }, () => {
  const space = furnished(() => require('node:child_process').execSync('rm data'));
  assert.strictEqual(space.gyre(['--explore=3', 'main.js']).status, 0);
  assert.strictEqual(space.read('data'), 'precious');
});

test('a detached grandchild does not outlive its run', () => {
  const { outputs } = workspace(() => {
    require('node:child_process').execSync('setsid sleep 600 > /dev/null 2>&1 & echo $!',
      { stdio: 'inherit' });
  }).explore(['--explore=2']);
  assert.strictEqual(outputs.length, 2);
  assert.deepStrictEqual(outputs.map(Number).filter(isAlive), []);
});

test('output past the limit is left out, and that is said', () => {
  const { stdout, outputs } = workspace(() => {
    const { writeSync } = require('node:fs');
    for (const letter of 'abcdefghijklmnopqrst') writeSync(1, Buffer.alloc(2 ** 20, letter));
  }).explore(['--explore=1']);
  assert.match(stdout, /A run printed 4 MiB past the limit/);
  assert.ok(outputs[0].includes('h\n[output left out]\nm'));
});
