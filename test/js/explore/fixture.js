'use strict';

// Runs programs under the exploring flags, each in a working directory and a TMPDIR of its own.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { run } = require('../run.js');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-explore-')));
process.on('exit', () => fs.rmSync(root, { recursive: true }));

const race = (name) => path.resolve(__dirname, '../../races', `${name}.cjs`);

/** `program` is a function that closes over nothing. It is saved as main.js, from line 1. */
function workspace(program) {
  const parent = fs.mkdtempSync(path.join(root, 'w'));
  const [cwd, tmp] = ['work', 'tmp'].map((name) => path.join(parent, name));
  for (const folder of [cwd, tmp]) fs.mkdirSync(folder);
  const space = {
    parent,
    cwd,
    tmp,
    read: (name) => fs.readFileSync(path.join(cwd, name), 'utf8'),
    write: (name, text) => fs.writeFileSync(path.join(cwd, name), text),
    gyre: (args, { env, ...options } = {}) =>
      run(args, { cwd, env: { TMPDIR: tmp, ...env }, ...options }),
    /** The search's own run, with its JSON report. */
    explore(flags = [], script = 'main.js') {
      const search = space.gyre(['--explore', '--explore-report=report.json', ...flags, script]);
      const report = search.status === 2 ? undefined : JSON.parse(space.read('report.json'));
      return { ...search, report, outputs: report?.outcomes.map(({ stdout }) => stdout).sort() };
    },
  };
  if (program) space.write('main.js', `(${program})()`);
  return space;
}

module.exports = { race, workspace };
