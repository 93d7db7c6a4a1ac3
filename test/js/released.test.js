'use strict';

// What each release stored and offered, from test/released. All of it must go on working.

const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { race, workspace } = require('./explore/fixture.js');
const { run } = require('./run.js');

const RELEASES = path.join(__dirname, '../released');

function printMissingNames() {
  for (const line of require('node:fs').readFileSync(0, 'utf8').trim().split('\n')) {
    const [module, name, method] = line.split(/[ #]/);
    const offered = module === 'global' ? globalThis : require(module);
    if (!(name in offered) || (method && !(method in offered[name].prototype))) console.log(line);
  }
}

for (const release of fs.readdirSync(RELEASES)) {
  const folder = path.join(RELEASES, release);
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');

  for (const file of fs.globSync('*.schedule.json', { cwd: folder })) {
    test(`${file} of ${release} replays`, () => {
      const schedule = path.join(folder, file);
      const program = race(file.split('.')[0]);
      const { status, stderr } = workspace().gyre([`--replay=${schedule}`, program]);
      assert.strictEqual(status, 1);
      assert.doesNotMatch(stderr, /gyre:/);
      const { failure } = JSON.parse(fs.readFileSync(schedule, 'utf8'));
      const [, error = ''] = /^(\w*Error)/.exec(failure) ?? [];
      assert.ok(stderr.includes(error), stderr);
    });
  }

  test(`the flags of ${release} are still in the help`, () => {
    const offered = run(['--help']).stdout.match(/--[\w-]+/g);
    const flags = read('flags.txt').trim().split('\n');
    assert.deepStrictEqual(flags.filter((flag) => !offered.includes(flag)), []);
  });

  test(`the names of ${release} are still there`, () => {
    // The list was made under this flag, which adds a name to `process`.
    const { stdout, status } = workspace(printMissingNames)
      .gyre(['--no-warnings', 'main.js'], { input: read('names.txt') });
    assert.deepStrictEqual([stdout, status], ['', 0]);
  });
}
