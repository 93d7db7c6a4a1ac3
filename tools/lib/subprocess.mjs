// Runs programs so that neither they nor their descendants outlive a time limit or this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** A runaway program may print without end, so each stream keeps only this many characters. */
const OUTPUT_LIMIT = 16 * 1024 * 1024;
/** How long a descendant that left the process group may hold the output pipes open. */
const DRAIN_MS = 2000;

const running = new Set();

process.on('exit', () => running.forEach(killGroup));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

function killGroup(child) {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

function capture(stream) {
  const output = { text: '' };
  stream.setEncoding('utf8').on('data', (chunk) => {
    if (output.text.length < OUTPUT_LIMIT) output.text += chunk;
  });
  return output;
}

async function supervise(child, start, timeout) {
  await once(child, 'spawn');
  running.add(child);
  const stdout = capture(child.stdout);
  const stderr = capture(child.stderr);
  const closed = once(child, 'close');

  let timedOut = false;
  const limit = setTimeout(() => {
    timedOut = true;
    killGroup(child);
  }, timeout);
  const [code, signal] = await once(child, 'exit');
  const milliseconds = performance.now() - start;
  clearTimeout(limit);
  killGroup(child);
  running.delete(child);

  const drain = setTimeout(() => {
    child.stdout.destroy();
    child.stderr.destroy();
  }, DRAIN_MS);
  await closed;
  clearTimeout(drain);
  return { code, signal, timedOut, milliseconds, stdout: stdout.text, stderr: stderr.text };
}

/**
 * Starts `command` (the program, then its arguments) in a process group of its own.
 * `finished` gives {code, signal, timedOut, milliseconds, stdout, stderr}.
 */
export function startProcess([program, ...args], { cwd, env, timeout }) {
  const stdio = ['ignore', 'pipe', 'pipe'];
  const start = performance.now();
  const child = spawn(program, args, { cwd, env, stdio, detached: true });
  return { child, finished: supervise(child, start, timeout) };
}

export function runProcess(command, options) {
  return startProcess(command, options).finished;
}

/** Says how a run ended, in the form of the last line of a NAME.out file. */
export function describeEnding({ code, signal, timedOut }) {
  if (timedOut) return 'timed out';
  return signal ? `killed by ${signal}` : `exit ${code}`;
}

/** A run's stdout and ending: the form of a NAME.out file. */
export function transcript(run) {
  return `${run.stdout}${describeEnding(run)}\n`;
}
