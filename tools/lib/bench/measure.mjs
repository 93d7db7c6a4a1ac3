// Takes one measurement of one runtime, and only of a run that gave the right answer.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';

import { compareTranscript } from '../compare.mjs';
import { runTests } from '../compat/projects.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess, startProcess } from '../subprocess.mjs';

const CONNECTIONS = 50;

/** The runtime failed, or printed the wrong checksum. */
export class WrongResult extends Error {}

/** Times a whole process. */
export class Script {
  unit = 'ms';
  #args;
  #cwd;
  #expected;

  /** `args` are the script and its arguments; `expected` is its transcript. */
  constructor(args, cwd, expected) {
    this.#args = args;
    this.#cwd = cwd;
    this.#expected = expected;
  }

  async run(prefix, { command, env }, timeout) {
    const settings = { cwd: this.#cwd, env, timeout };
    const run = await runProcess([...prefix, ...command, ...this.#args], settings);
    const { status, reason, details } = compareTranscript(this.#expected, run);
    if (status !== 'pass') throw new WrongResult([reason, ...details].join('\n').trimEnd());
    return run;
  }

  async sample(runtime, { timeout }) {
    return (await this.run([], runtime, timeout)).milliseconds;
  }

  /** What GNU time says of a run, as numbers. */
  usage(format, runtime, { timeout, programs }) {
    return withScratchFolder(async (folder) => {
      const report = path.join(folder, 'usage');
      const time = [path.join(programs, 'time'), '--quiet', `--format=${format}`];
      await this.run([...time, `--output=${report}`], runtime, timeout);
      return fs.readFileSync(report, 'utf8').split(' ').map(Number);
    });
  }

  /** In KiB. It has a run of its own, so that starting GNU time is never timed. */
  async peakMemory(runtime, settings) {
    return (await this.usage('%M', runtime, settings))[0];
  }
}

/** Counts the processor time of a process and its children, which a busy machine changes less. */
export class CpuScript extends Script {
  unit = 'ms CPU';

  async sample(runtime, settings) {
    const [user, system] = await this.usage('%U %S', runtime, settings);
    return (user + system) * 1000;
  }
}

/** Times `npm test` in a project, with the runtime as `node`. */
export class NpmTest extends Script {
  #project;

  constructor(project) {
    super();
    this.#project = project;
  }

  async run(prefix, { command }, timeout) {
    const run = await runTests(this.#project, { prefix, command, timeout });
    if (run.status !== 'pass') throw new WrongResult([run.reason, ...run.details].join('\n'));
    return run;
  }
}

async function checkAnswer(url, timeout) {
  const body = await fetch(url, { signal: AbortSignal.timeout(timeout) })
    .then((response) => response.text(), (error) => `nothing (${error.cause ?? error})`);
  if (body !== '{"path":"/"}') throw new WrongResult(`the server answered ${body}`);
}

async function requestsPerSecond(url, { seconds, timeout, programs }) {
  const wrk = [path.join(programs, 'wrk'), '-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, url];
  const { stdout, stderr } = await runProcess(wrk, { env: {}, timeout: seconds * 1000 + timeout });
  const rate = Number(/^Requests\/sec: +([\d.]+)/m.exec(stdout)?.[1]);
  if (!(rate > 0) || /Socket errors|Non-2xx/.test(stdout)) {
    throw new WrongResult(`wrk met errors:\n${stdout}${stderr}`);
  }
  return rate;
}

/** Loads a server that prints its port and echoes each request's path as JSON. */
export class HttpServer {
  unit = 'req/s';
  #file;

  constructor(file) {
    this.#file = file;
  }

  async #load({ command, env }, settings) {
    const timeout = settings.seconds * 1000 + settings.timeout;
    const { child, finished } = startProcess([...command, this.#file], { env, timeout });
    try {
      const firstLine = once(createInterface(child.stdout), 'line');
      const [port] = await Promise.race([firstLine, finished.then((run) => {
        throw new WrongResult(`the server ended (${describeEnding(run)})\n${run.stderr}`);
      })]);
      if (!/^\d+$/.test(port)) throw new WrongResult(`the server printed '${port}', not a port`);
      const url = `http://127.0.0.1:${port}/`;
      await checkAnswer(url, settings.timeout);
      const rate = await requestsPerSecond(url, settings);
      await checkAnswer(url, settings.timeout);
      const status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
      return { rate, peak: Number(/^VmHWM:\s*(\d+)/m.exec(status)[1]) };
    } finally {
      child.kill('SIGKILL');
      await finished;
    }
  }

  async sample(runtime, settings) {
    return (await this.#load(runtime, settings)).rate;
  }

  async peakMemory(runtime, settings) {
    return (await this.#load(runtime, settings)).peak;
  }
}
