// tools/soak: runs the workload with loopback as its only network, and judges its samples.
import path from 'node:path';
import { parseArgs } from 'node:util';

import { UsageError, findProgram, parseSeconds, runTool } from '../command-line.mjs';
import { loopbackOnlyPrefix } from '../compat/loopback.mjs';
import { releaseBinary } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess } from '../subprocess.mjs';
import { FEWEST_SAMPLES, judge } from './verdict.mjs';

const HELP = `Usage: tools/soak [options]

Options:
  --runtime PATH  the program to soak (default: out/release/gyre)
  --seconds N     how long to keep it at work (default: 600)

Exit code: 0 if memory stays flat and no descriptor leaks, 1 if not, 2 for bad usage.`;

const OPTIONS = {
  runtime: { type: 'string', default: releaseBinary },
  seconds: { type: 'string', default: '600' },
  help: { type: 'boolean' },
};

/** The workload ends by itself, unless something that it started is still alive. */
const GRACE_MS = 60_000;

async function main(args) {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  const duration = parseSeconds('--seconds', values.seconds);
  const command = [
    ...loopbackOnlyPrefix(), findProgram(values.runtime), '--expose-gc',
    path.join(import.meta.dirname, 'workload.cjs'), String(duration),
  ];
  const env = { PATH: process.env.PATH };
  const run = await withScratchFolder((cwd) =>
    runProcess(command, { cwd, env, timeout: duration + GRACE_MS }),
  );
  if (run.code !== 0 || run.stderr !== '') {
    console.log(`${run.stderr}The workload failed: ${describeEnding(run)}`);
    return 1;
  }
  const samples = run.stdout.trim().split('\n').map((line) => JSON.parse(line));
  if (samples.length < FEWEST_SAMPLES)
    throw new UsageError('--seconds is too short to show a trend');
  const figures = judge(samples);
  console.log(`${samples.at(-1).rounds} rounds, ${samples.length} samples`);
  for (const { text } of figures) console.log(text);
  return figures.every(({ flat }) => flat) ? 0 : 1;
}

await runTool('tools/soak', main);
