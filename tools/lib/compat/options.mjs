// The command line of tools/compat.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import {
  UsageError, checkOutputFile, parseInteger, parseSeconds,
} from '../command-line.mjs';
import { releaseBinary, root } from '../paths.mjs';

export const HELP = `Usage: tools/compat SUITE [options] [-- flags for the runtime]

Suites:
  ordering      programs with one legal output, in test/ordering
  generated     seeded scheduling programs, compared with the pinned Node
  workloads     npm packages at work, in test/workloads
  apps          everyday tools and libraries, in test/apps, with loopback as their only network
  projects      npm test, with the runtime as node, in the mended projects of test/projects
  races         gyre's --explore, on test/races and test/racy
  node-suite    Node's own tests, with loopback as their only network

Options:
  --runtime PATH         the program to check (default: out/release/gyre)
  --filter TEXT          only cases whose name contains TEXT; may be repeated
  --area AREA            only cases of this area; may be repeated
  --jobs N               cases to run at once (default: one per processor)
  --timeout SECONDS      time limit of one case (default: 60, or 600 for races)
  --verbose              name every case, and show failures in full
  --json FILE            write every result as JSON
  --markdown FILE        write a table of results by area
  --expectations FILE    known failures: only a new failure or an unexpected pass fails the run
  --update-expectations  make that file agree with the cases that ran
  --suite DIR            node-suite: the folder that holds Node's test/ (required)
                         ordering, workloads, apps: another folder of programs with NAME.out files
                         projects: another folder of projects, with their packages installed
  --list FILE            node-suite: lines of AREA<tab>PATH (default: test/node-suite/tests.tsv)
  --explore N            explore N schedules of each program, which must all give its output
                         races: the schedules of each program that must not fail (default: 1000)
  --count N              generated: how many programs; races: how many replays (default: 100)
  --seed S               generated: the seed of the first; the rest count up (default: 1)
  --print                generated: print the program of that seed, and run nothing
  --save DIR             generated: keep the programs in DIR, each with Node's NAME.out

Exit code: 0 if all went as expected, 1 if not, 2 for bad usage.`;

const OPTIONS = {
  'help': { type: 'boolean', short: 'h' },
  'runtime': { type: 'string', default: releaseBinary },
  'filter': { type: 'string', multiple: true, default: [] },
  'area': { type: 'string', multiple: true, default: [] },
  'jobs': { type: 'string', default: String(os.availableParallelism()) },
  'timeout': { type: 'string' },
  'verbose': { type: 'boolean' },
  'json': { type: 'string' },
  'markdown': { type: 'string' },
  'expectations': { type: 'string' },
  'update-expectations': { type: 'boolean' },
  'suite': { type: 'string' },
  'list': { type: 'string', default: path.join(root, 'test/node-suite/tests.tsv') },
  'explore': { type: 'string' },
  'count': { type: 'string', default: '100' },
  'seed': { type: 'string', default: '1' },
  'print': { type: 'boolean' },
  'save': { type: 'string' },
};

/** Each suite, with the options that only some suites take. */
const SUITE_OPTIONS = new Map([
  ['ordering', ['suite', 'explore']],
  ['generated', ['count', 'seed', 'print', 'save', 'explore']],
  ['workloads', ['suite', 'explore']],
  ['apps', ['suite']],
  ['projects', ['suite']],
  ['races', ['count', 'explore']],
  ['node-suite', ['suite', 'list']],
]);

function checkSuite(positionals, tokens) {
  const accepted = SUITE_OPTIONS.get(positionals[0]);
  if (positionals.length !== 1 || !accepted) {
    const given = positionals.length > 0 ? ` (got '${positionals.join(' ')}')` : '';
    const names = [...SUITE_OPTIONS.keys()].join(', ');
    throw new UsageError(`name one suite of ${names}${given}; see --help`);
  }
  const specific = [...SUITE_OPTIONS.values()].flat();
  const stray = tokens.find(({ name }) => specific.includes(name) && !accepted.includes(name));
  if (stray) throw new UsageError(`${stray.rawName} does not apply to ${positionals[0]}`);
}

export function parseOptions(argv) {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const { values, positionals, tokens } =
    parseArgs({ args: argv.slice(0, end), options: OPTIONS, allowPositionals: true, tokens: true });
  if (values.help) return values;

  checkSuite(positionals, tokens);
  if (values['update-expectations'] && values.expectations === undefined) {
    throw new UsageError('--update-expectations needs --expectations FILE');
  }
  for (const name of ['json', 'markdown', 'expectations']) {
    checkOutputFile(`--${name}`, values[name]);
  }
  const [suiteName] = positionals;
  return {
    ...values,
    suiteName,
    runtimeFlags: argv.slice(end + 1),
    updateExpectations: values['update-expectations'],
    jobs: parseInteger('--jobs', values.jobs),
    timeout: parseSeconds('--timeout', values.timeout ?? (suiteName === 'races' ? '600' : '60')),
    explore: values.explore === undefined ? undefined : parseInteger('--explore', values.explore),
    count: parseInteger('--count', values.count),
    seed: parseInteger('--seed', values.seed, 0),
  };
}
