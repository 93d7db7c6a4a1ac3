'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { race, workspace } = require('./fixture.js');

// Saved by the first release. It must go on replaying.
const VERSION_1 = fs.readFileSync(path.join(__dirname, 'version-1.schedule.json'), 'utf8');

function replay(text, name = 'stale-cache-fill', flags = []) {
  const space = workspace();
  space.write('s.json', text);
  const run = space.gyre([...flags, '--replay=s.json', race(name)]);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
  return run;
}

const edited = (changes) => JSON.stringify({ ...JSON.parse(VERSION_1), ...changes });

test('a schedule of version 1 replays, with a BOM and CRLF too', () => {
  for (const text of [VERSION_1, `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`]) {
    const { status, stderr } = replay(text);
    assert.strictEqual(status, 1);
    assert.match(stderr, /'light' !== 'dark'/);
    assert.doesNotMatch(stderr, /gyre:/);
  }
});

test('a replay can be traced', () => {
  const { status, stderr } = replay(VERSION_1, 'stale-cache-fill', ['--trace-loop']);
  assert.strictEqual(status, 1);
  assert.match(stderr, /<- fs.rename[^]*<- fs.readFile/);
  assert.doesNotMatch(stderr, /diverged/);
});

test('a fixed program passes under the same delay, and the first difference is named', () => {
  const { status, stderr } = replay(VERSION_1, 'stale-cache-fill.fixed');
  assert.strictEqual(status, 0);
  assert.match(stderr, /event 7: expected the end of the program, found fs.readFile done/);
});

test('a program that never meets the delay does not pass', () => {
  const { status, stderr } = replay(VERSION_1, 'immediate-vs-timeout.fixed');
  assert.strictEqual(status, 2);
  assert.match(stderr, /diverged at event 1: expected fs.mkdir done \(.*:21\), found setImmediate/);
});

test('under --seed, the date and the randomness are those of the failing run', () => {
  const space = workspace(() => {
    setTimeout(() => console.log(Date(), Math.random(), crypto.randomUUID()), 1);
    setImmediate(() => { process.exitCode = Number(performance.now() > 1); });
  });
  const { outcomes } = space.explore(['--seed=5']).report;
  const failing = outcomes.find(({ exitCode }) => exitCode === 1);
  const again = space.gyre(['--replay=main.schedule.json', 'main.js']);
  assert.strictEqual(again.stdout, failing.stdout);
});

test('where the output goes makes no difference to a replay', () => {
  const space = workspace(() => {
    process.stdout.write('starting\n');
    let heard = false;
    const child = require('node:child_process').spawn('echo', ['hello']);
    child.stdout.on('data', () => { heard = true; });
    setTimeout(() => require('node:assert').ok(heard), 4000);
  });
  assert.match(space.explore(['--explore-max-delay=5000']).stdout, /process behind pipe/);
  const { status, stderr } = space.gyre(['--replay=main.schedule.json', 'main.js']);
  assert.strictEqual(status, 1);
  assert.doesNotMatch(stderr, /diverged/);
});

// Each child sleeps for $PAUSE seconds, so it can be far quicker in the replay than in the search.
for (const [news, pause, program] of [
  ['was held back', '0.05', () => {
    let heard = false;
    const child = require('node:child_process').spawn('sh', ['-c', 'sleep $PAUSE; echo; read x']);
    child.stdout.on('data', () => { heard = true; });
    setTimeout(() => process.exit(heard ? 0 : 1), 200);
  }],
  ['never came', '3', () => {
    const child = require('node:child_process').spawn('sh', ['-c', 'sleep $PAUSE; echo']);
    child.stdout.on('data', () => process.exit(0));
    setTimeout(() => process.exit(1), 300);
  }],
  ['followed an input', '1', () => {
    const child = require('node:child_process').spawn('sh', ['-c', 'sleep $PAUSE; echo; read x']);
    child.stdout.on('data', () => process.exit(child.stdin.writableEnded ? 1 : 0));
    setTimeout(() => child.stdin.end(), 500);
  }],
]) {
  test(`a quicker child does not change a replay, if its output ${news}`, () => {
    const space = workspace(program);
    const search = space.gyre(
      ['--explore', '--schedule-out=s.json', 'main.js'], { env: { PAUSE: pause } });
    assert.strictEqual(search.status, 1);
    assert.doesNotMatch(search.stdout, /did not happen again/);
    const { status, stderr } = space.gyre(['--replay=s.json', 'main.js'], { env: { PAUSE: '0' } });
    assert.deepStrictEqual({ status, stderr }, { status: 1, stderr: '' });
  });
}

test('a child that was silent in the saved run is heard once the program is fixed', () => {
  const space = workspace(() => {
    const child = require('node:child_process').spawn('cat');
    const start = performance.now();
    child.on('exit', () => process.exit(performance.now() - start < 1000 ? 0 : 3));
    if (process.env.FIXED) child.kill();
    setTimeout(() => process.exit(1), 1500);
  });
  assert.strictEqual(space.gyre(['--explore', '--schedule-out=s.json', 'main.js']).status, 1);
  assert.strictEqual(space.gyre(['--replay=s.json', 'main.js'], { env: { FIXED: '1' } }).status, 0);
});

for (const [fault, text, message] of [
  ['is cut short', VERSION_1.slice(0, 200), /s.json is damaged: .*JSON/],
  ['is empty', '', /s.json is damaged/],
  ['is other JSON', '[]', /s.json is not a schedule/],
  ['is newer', edited({ version: 99 }), /of version 99, and this gyre reads up to 2/],
  ['lacks a field', edited({ seed: undefined }), /seed should be a whole number, but is missing/],
  ['has a negative delay', edited({ deviations: [{ point: '0123456789ab', delayMs: -1 }] }),
    /deviations\[0\].delayMs should be a number of milliseconds, but is -1/],
  ['has a bad key', edited({ deviations: [null] }), /deviations\[0\].point should be twelve/],
  ['has a bad arrival', edited({ arrivals: [[1]] }), /arrivals\[0\] should be a key and four/],
  ['has a bad input time', edited({ inputTimes: [['0123456789ab', -1]] }),
    /inputTimes\[0\] should be a key and then whole numbers/],
  ['names an unknown event', edited({ eventOrder: [0, 77] }), /eventOrder\[1\] should be an index/],
]) {
  test(`a file that ${fault} is refused with the cause`, () => {
    const { status, stderr } = replay(text);
    assert.strictEqual(status, 2);
    assert.match(stderr, message);
  });
}
