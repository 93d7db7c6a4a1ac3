'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { race, workspace } = require('./fixture.js');

const SUITE = race('suites/node-test');

test('a suite of asynchronous specs raises no alarm', () => {
  const { status, stdout } = workspace().gyre(['--explore=60', '--test', SUITE]);
  assert.strictEqual(status, 0, stdout);
});

test('a race planted in that suite is found', () => {
  const { stdout } = workspace().gyre(['--explore', '--test', SUITE], { env: { PLANT_RACE: '1' } });
  assert.match(stdout, /fs.readFile takes effect .*\n {2}came before fs.writeFile takes effect/);
});
