// The command line of tools/bench.
import { parseArgs } from 'node:util';

import { UsageError, checkOutputFile, parseInteger, parseSeconds } from '../command-line.mjs';
import { releaseBinary } from '../paths.mjs';
import { RUNTIME_NAMES } from './runtimes.mjs';

/** The server under load stops by itself after 30 s. */
const MAX_LOAD_SECONDS = 20;

export const HELP = `Usage: tools/bench [options]

Times gyre beside the official Node, Bun and Deno, and prints Markdown tables.

Options:
  --filter TEXT      only workloads whose name or group contains TEXT; may be repeated
  --list             name the selected workloads and their groups, and run nothing
  --scaling          measure what ten times the timers, sockets or library input cost
  --explore          time gyre's search for races, beside random delays on Node
  --strategy NAMES   with --explore: search only in these ways, as --explore-strategy does
  --runs N           timed runs of each runtime on each workload (default: 5)
  --runtimes LIST    which to time (default: ${RUNTIME_NAMES.join(',')})
  --runtime PATH     the gyre to time (default: out/release/gyre)
  --seconds N        how long wrk loads a server, up to ${MAX_LOAD_SECONDS} (default: 3)
  --timeout SECONDS  time limit of one run (default: 120)
  --check            fail if gyre misses a target
  --markdown FILE    also write the tables to FILE
  --json FILE        write every sample as JSON

Exit code: 1 if gyre or Node gave a wrong result or --check failed, 2 for bad usage.`;

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  filter: { type: 'string', multiple: true, default: [] },
  list: { type: 'boolean' },
  scaling: { type: 'boolean' },
  explore: { type: 'boolean' },
  strategy: { type: 'string' },
  runs: { type: 'string', default: '5' },
  runtimes: { type: 'string', default: RUNTIME_NAMES.join(',') },
  runtime: { type: 'string', default: releaseBinary },
  seconds: { type: 'string', default: '3' },
  timeout: { type: 'string', default: '120' },
  check: { type: 'boolean' },
  markdown: { type: 'string' },
  json: { type: 'string' },
};

function parseRuntimes({ runtimes, check, scaling, explore }) {
  const names = [...new Set(runtimes.split(',').map((name) => name.trim()))];
  const unknown = names.find((name) => !RUNTIME_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`there is no runtime '${unknown}'; there are ${RUNTIME_NAMES.join(', ')}`);
  }
  const needed = scaling ? ['gyre'] : ['gyre', 'node'];
  if (check && !needed.every((name) => names.includes(name))) {
    throw new UsageError(`--check needs ${needed.join(' and ')} among --runtimes`);
  }
  return explore ? names.filter((name) => needed.includes(name)) : names;
}

export function parseOptions(args) {
  const { values } = parseArgs({ args, options: OPTIONS });
  const seconds = parseInteger('--seconds', values.seconds);
  if (seconds > MAX_LOAD_SECONDS) throw new UsageError(`--seconds is at most ${MAX_LOAD_SECONDS}`);
  checkOutputFile('--markdown', values.markdown);
  checkOutputFile('--json', values.json);
  return {
    ...values,
    seconds,
    runs: parseInteger('--runs', values.runs),
    runtimes: parseRuntimes(values),
    timeout: parseSeconds('--timeout', values.timeout),
  };
}
