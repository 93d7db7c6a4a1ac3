'use strict';

// Runs test files in a process of their own, so that their failures are not ours.

const { project } = require('../project.js');


const IMPORTS = 'const { test, describe, it, before, after, beforeEach, afterEach } = ' +
  'require("node:test"); const assert = require("node:assert"); ';

/** A project whose `.js` files have the runner's names in scope. */
function testProject(files) {
  return project(Object.fromEntries(Object.entries(files).map(([name, source]) => {
    return [name, name.endsWith('.js') ? IMPORTS + source : source];
  })));
}

/** `results` has each line of TAP's that gives a result, without its number. */
function runTap(files, args = ['a.js']) {
  const run = testProject(files).run(['--test-reporter=tap', ...args]);
  const results = run.stdout.match(/^ *(not )?ok .*/gm) ?? [];
  return { ...run, results: results.map((line) => line.replace(/ \d+ -/, '')) };
}

module.exports = { runTap, testProject };
