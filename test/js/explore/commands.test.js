'use strict';

// --exec, with a small test runner of the usual shape, and with a service that outlives the runs.

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

const REAL_NODE = path.resolve(__dirname, '../../../.prefix/toolchain/bin/node');

/** It has a race of its own, which is none of the user's business. */
function runner() {
  const { existsSync, promises: { writeFile } } = require('node:fs');
  const cache = `${require('node:os').tmpdir()}/cache`;
  if (process.argv[2] === 'child') {
    writeFile(cache, '');
    setTimeout(() => (existsSync(cache) ? require('../../main.js') : process.exit(3)), 5);
    return;
  }
  const child = require('node:child_process').spawn(process.argv[2] ?? 'node',
    [__filename, 'child'], { stdio: 'inherit' });
  child.on('exit', (status) => { process.exitCode = status; });
}

function project(program) {
  const space = workspace(program);
  fs.mkdirSync(path.join(space.cwd, 'node_modules/runner'), { recursive: true });
  space.write('node_modules/runner/index.js', `(${runner})()`);
  space.exec = (flags, words = '') =>
    space.gyre([...flags, '--exec', 'sh', '-c', `node node_modules/runner ${words}; exit $?`]);
  return space;
}

function sleepsForWrite() {
  const file = `${require('node:os').tmpdir()}/saved`;
  require('node:fs').promises.writeFile(file, '');
  setTimeout(() => require('node:fs').readFileSync(file), 20);
}

test('the command finds gyre as node, gets its own flags and gives its status', () => {
  const space = workspace();
  const { stdout, status } = space.gyre(
    ['--exec', 'node', '-e', 'console.log(process.execPath); process.exit(7)']);
  assert.deepStrictEqual([stdout, status], [`${process.execPath}\n`, 7]);
  assert.strictEqual(space.gyre(['--exec', 'sh', '-c', 'kill -TERM $$']).status, 143);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
});

test('a command that is missing, or lacks --exec, is named', () => {
  const space = workspace();
  const missing = space.gyre(['--exec', 'no-such-command']);
  assert.strictEqual(missing.status, 127);
  assert.match(missing.stderr, /cannot run no-such-command/);
  assert.match(space.gyre(['--exec']).stderr, /--exec requires a command/);
  const forgotten = space.gyre(['--explore', 'sh', 'test']);
  assert.strictEqual(forgotten.status, 2);
  assert.match(forgotten.stderr, /use --exec sh test/);
});

test("a race in the user's code is found below a runner, and replays", () => {
  const space = project(sleepsForWrite);
  const { status, stdout } = space.exec(['--explore', '--schedule-out=s.json']);
  assert.strictEqual(status, 1);
  assert.match(stdout, /fs\.writeFile \(main\.js:3\) starts/);
  const replay = space.exec(['--replay=s.json']);
  assert.strictEqual(replay.status, 1);
  assert.doesNotMatch(replay.stderr, /gyre:/);
});

test("what the runner's functions use is not put down to the line that calls them", () => {
  const space = project(() => {
    require('runner/helper')();
    return process.pid;
  });
  space.write('node_modules/runner/helper.js', 'module.exports = () => process.pid;');
  assert.match(space.exec(['--explore=3']).stdout, /control:\n {2}process.pid \(main.js:3\)\n(?! )/);
});

test("the runner's own work is left alone", () => {
  const { status, stdout } = project(() => setTimeout(() => {}, 1)).exec(['--explore=10']);
  assert.strictEqual(status, 0, stdout);
});

test("lines are those of the user's source", () => {
  const space = project();
  const map = { version: 3, sources: ['main.ts'], mappings: ';;AAwCA;AACA' };
  space.write('main.js', `(${sleepsForWrite})()\n//# sourceMappingURL=data:application/json;` +
    `base64,${btoa(JSON.stringify(map))}`);
  assert.match(space.exec(['--explore']).stdout, /fs\.writeFile \(main\.ts:41\) starts/);
});

test("a NUL in a script's name, as Vite gives its helpers, hides nothing that follows", () => {
  const space = project();
  space.write('main.js', `require('node:vm').runInThisContext('//# sourceMappingURL=x', '\\0a');
    (${sleepsForWrite})()`);
  assert.match(space.exec(['--explore']).stdout, /fs\.writeFile \(main\.js:4\) starts/);
});

test("a little more work by the runner does not shift the tests' clock", () => {
  const space = project(() => console.log(process.hrtime()));
  space.write('node_modules/runner/index.js', `(async () => {
    for (let i = 0; i < process.argv[2]; i++) await require('node:fs').promises.stat('.');
    require('../../main.js');
  })()`);
  const [few, more] = ['3', '17'].map((jobs) => space.exec(['--virtual-time'], jobs).stdout);
  assert.match(few, /\d/);
  assert.strictEqual(few, more);
});

test('tests that ran in a real Node, or not at all, are no success', () => {
  const space = project(sleepsForWrite);
  const real = space.exec(['--explore'], REAL_NODE);
  assert.strictEqual(real.status, 2);
  assert.match(real.stderr, /bin\/node, where gyre has no control/);
  const asScript = space.gyre(['--explore', 'node_modules/runner', REAL_NODE]);
  assert.match(asScript.stderr, /bin\/node, where gyre has no control/);
  assert.strictEqual(asScript.status, 2);
  const none = space.gyre(['--explore', '--exec', 'true']);
  assert.strictEqual(none.status, 2);
  assert.match(none.stderr, /none of the project's own scripts ran/);
});

/** Answers each line "add NAME" with whether the name is new, and "get" with their number. */
async function startService(t, space) {
  const service = spawn(process.execPath, ['-e', `(${() => {
    const names = new Set();
    require('node:net').createServer((socket) => {
      socket.on('error', () => {}).on('data', (line) => {
        const [verb, name] = `${line}`.split(' ');
        const before = names.size;
        if (verb === 'add') names.add(name);
        if (verb === 'clear') names.clear();
        socket.write(`${verb === 'add' ? names.size > before : before}`);
      });
    }).listen(process.argv[1], () => console.log());
  }})()`, path.join(space.parent, 'service')]);
  t.after(() => service.kill());
  await once(service.stdout, 'data');
  fs.mkdirSync(path.join(space.cwd, 'node_modules/driver'), { recursive: true });
  space.write('node_modules/driver/index.js', `module.exports = ${() => {
    const socket = require('node:net').connect('../service');
    const ask = async (line) => {
      socket.write(line);
      return `${await require('node:events').once(socket, 'data')}`;
    };
    return { ask, end: () => socket.end() };
  }}`);
}

test('a fresh random id raises no alarm, in one search or the next', async (t) => {
  const space = workspace(async () => {
    const db = require('driver')();
    require('node:assert').strictEqual(await db.ask(`add ${crypto.randomUUID()}`), 'true');
    db.end();
  });
  await startService(t, space);
  for (let search = 0; search < 2; search++) {
    const { status, stdout } = space.explore(['--explore=5']);
    assert.strictEqual(status, 0, stdout);
    assert.match(stdout, /Runs took turns.* the service at /);
  }
});

test('a late reply is placed at its query, and the service can be reset', async (t) => {
  const space = workspace(async () => {
    const db = require('driver')();
    require('node:assert').strictEqual(await db.ask('add ann'), 'true');
    let count;
    const counted = db.ask('get').then((answer) => { count = answer; });
    await require('node:timers/promises').setTimeout(20);
    process.exitCode = count === '1' ? 0 : 1;
    await counted;
    db.end();
  });
  await startService(t, space);
  space.write('clear.js', "const db = require('driver')(); db.ask('clear').then(db.end);");
  const reset = `--explore-before-each='${process.execPath}' clear.js`;
  const { status, stdout } = space.explore([reset]);
  assert.strictEqual(status, 1);
  assert.match(stdout, /reply \(main\.js:5\)/);
  const replay = space.gyre(['--replay=main.schedule.json', reset, 'main.js']);
  assert.deepStrictEqual([replay.status, replay.stderr], [1, '']);
  const refused = space.explore(['--explore-before-each=echo down; false']);
  assert.strictEqual(refused.status, 2);
  assert.match(refused.stderr, /--explore-before-each failed\ndown/);
});
