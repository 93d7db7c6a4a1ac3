'use strict';

// Runs small programs under the tracing flags. A program is given as its lines, so that a test can
// count them.

const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { project } = require('../project.js');

const LIMITS = { timeout: 60_000, killSignal: 'SIGKILL' };

function program(lines, name = 'main.js', files = {}) {
  const cwd = project({ ...files, [name]: lines.join('\n') }).dir;
  const read = (file) => fs.readFileSync(path.join(cwd, file), 'utf8');
  return {
    cwd,
    read,
    events: (file = 't.json') => JSON.parse(read(file)).traceEvents,
    run: (...flags) => (
      spawnSync(process.execPath, [...flags, name], { cwd, encoding: 'utf8', ...LIMITS })),
    start: (...flags) => watch(spawn(process.execPath, [...flags, name], { cwd, ...LIMITS })),
  };
}

function watch(child) {
  const text = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (chunk) => text[stream] += chunk);
  }
  const closed = once(child, 'close');
  return {
    child,
    text,
    /** Waits until the stream's text so far matches. */
    async until(stream, pattern) {
      while (!pattern.test(text[stream])) {
        const data = once(child[stream], 'data').then(() => true);
        if (!await Promise.race([data, closed.then(() => false)])) {
          throw new Error(`${pattern} never came: ${JSON.stringify(text)}`);
        }
      }
    },
    /** Resolves to the signal that ended it. */
    async kill(signal) {
      child.kill(signal);
      return (await closed)[1];
    },
  };
}

/** The callbacks among trace events, in the order that they started. */
function callbacksIn(events) {
  return events.filter((event) => event.ph === 'X' && event.args.id !== undefined)
    .map(({ cat, name, args }) => ({ kind: cat, name, ...args }))
    .sort((a, b) => a.id - b.id);
}

function callbacksOf(lines, name, ...flags) {
  const traced = program(lines, name);
  const { status, stderr } = traced.run('--trace-loop=t.json', ...flags);
  if (status !== 0) throw new Error(stderr);
  return callbacksIn(traced.events());
}

module.exports = { program, callbacksIn, callbacksOf };
