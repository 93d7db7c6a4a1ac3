'use strict';

// `tools/compat races` runs all of test/races at full length. These check what is said about them.

const assert = require('node:assert');
const path = require('node:path');
const { test } = require('node:test');
const { race, workspace } = require('./fixture.js');

/** The early event, the late one and the cause, with the script's name left out of each line. */
const EXPLANATIONS = {
  'completion-order':
    ['fs.readFile done (14, #2)', 'fs.readFile done (14, #1)', /reports back 0.05 ms late/],
  'half-written-config':
    ['fs.readFile takes effect (19)', 'fs.writeFile moves its bytes (14)', /pauses for 10.5 ms/],
  'immediate-vs-timeout': ['setTimeout 4 ms (20)', 'setImmediate (10)', /pauses for 4.05 ms/],
  'missed-wakeup': ['setTimeout 15 ms (19)', 'fs.access done (13)', /reports back 15 ms late/],
  'redirect-before-save':
    ['fs.readFile takes effect (16)', 'fs.writeFile takes effect (13)', /starts [\d.]+ ms late/],
  'sleep-for-flush':
    ['fs.readFileSync (21)', 'fs.writeFile takes effect (13)', /starts 30 ms late/],
  'stale-cache-fill': ['fs.rename done (25)', 'fs.readFile done (15)', /reports back 0.45 ms late/],
  'tcp-coalesce': ['setTimeout 35 ms (19)', 'socket data (9)', /pauses for 35.5 ms/],
  'teardown-enotempty':
    ['fs.readdir takes effect (19)', 'fs.writeFile takes effect (14)', /starts 0.25 ms late/],
  'timeout-calls-twice': ['setTimeout 40 ms (7)', 'fs.readFile done (8)', /40 ms late/],
  'child-exit-output': ['child exit (12, #2)', 'pipe data (10, #2)', /pauses for .* exits/],
  'late-close-listener': ['child exit (12)', 'fs.writeFile done (13)', /reports back .* late/],
};

// On a loaded machine a child may take longer than the usual limit to answer.
const PATIENT = '--explore-max-delay=5000';

for (const [name, [early, late, cause]] of Object.entries(EXPLANATIONS)) {
  test(`${name} is found, explained and replayed, and its twin passes`, () => {
    const space = workspace();
    const { status, stdout } = space.explore([PATIENT, '--schedule-out=s.json'], race(name));
    assert.strictEqual(status, 1, stdout);
    const text = stdout.replaceAll(`${race(name)}:`, '');
    // Which of two children exits first is the machine's to say.
    const expected = `Two events changed places:\n  ${early}\n  came before ${late}\n`;
    const blur = (each) => (name === 'child-exit-output' ? each.replace(/#\d/g, '') : each);
    assert.ok(blur(text).includes(blur(expected)), text);
    assert.match(text, cause);

    for (let i = 0; i < 2; i++) {
      const replay = space.gyre(['--replay=s.json', race(name)]);
      assert.strictEqual(replay.status, 1);
      assert.doesNotMatch(replay.stderr, /diverged/);
    }
    const twin = space.explore(['--explore=30'], race(`${name}.fixed`));
    assert.strictEqual(twin.status, 0, twin.stdout);
  });
}

test('a failure that takes two deviations is shrunk to those two', () => {
  const { stdout } = workspace().explore([], race('two-late-steps'));
  assert.match(stdout, /all of these do:\n( {2}fs\.writeFile .* 9\.95 ms late\n){2}To see/);
});

for (const name of [
  'longer-timer-created-first', 'message-vs-pool-request', 'read-file-vs-immediate',
  'timeout-vs-immediate-at-start', 'two-pool-requests', 'wasm-compile-vs-immediate',
  'child-exit-vs-stdout-end',
]) {
  test(`${name} has exactly its listed outcomes`, () => {
    const stem = path.resolve(__dirname, '../../racy', name);
    const { outputs } = workspace().explore(['--explore=30', PATIENT], `${stem}.cjs`);
    assert.deepStrictEqual(outputs, require(`${stem}.outcomes.json`).sort());
  });
}

test('--test explores each file, and the printed command replays the failing one', () => {
  const space = workspace();
  space.write('a.test.js', "require('node:test')('passes', (t, done) => setImmediate(done));");
  space.write('b c.test.js', `require(${JSON.stringify(
    path.resolve(__dirname, '../../../examples/flaky/profile.test.js'))});`);
  const { status, stdout } = space.gyre(['--explore=20', '--test']);
  assert.strictEqual(status, 1);
  assert.match(stdout, /^# a.test.js\nNo failure in 20 schedules[^]*# b c.test.js\nFound/);
  const command = /happen again:\n(.*)/.exec(stdout)[1];
  const replay = require('node:child_process').spawnSync('sh', ['-c', command], { cwd: space.cwd });
  assert.match(`${replay.stdout}`, /'light' !== 'dark'/);
  assert.strictEqual(space.gyre(['--replay=b c.test.schedule.json', '--test']).status, 1);
});
