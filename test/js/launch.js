'use strict';

// Runs the runtime under test as a child that the test talks to meanwhile.

const { spawn } = require('node:child_process');
const { once } = require('node:events');

/** `said` waits for a match in the child's output, and `ended` gives its status and output. */
function launch(t, args, options) {
  const child = spawn(process.execPath, args, options);
  t.after(() => child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
      child.emit('output');
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  async function said(pattern) {
    for (let isOver = false; ;) {
      const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      if (match) return match;
      if (isOver) throw new Error(`${pattern} is not in:\n${output.stdout}${output.stderr}`);
      isOver = Boolean(await Promise.race([once(child, 'output').then(() => false), ended]));
    }
  }
  return { child, ended, said };
}

module.exports = { launch };
