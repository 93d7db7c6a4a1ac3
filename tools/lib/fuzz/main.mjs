// tools/fuzz: shares the calls out into batches, runs each confined, and reports what went wrong.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import {
  UsageError, findProgram, matchesFilters, parseInteger, parseSeconds, runTool,
} from '../command-line.mjs';
import { root } from '../paths.mjs';
import { describeEnding } from '../subprocess.mjs';
import { SANITIZER_STATUS, insideFolder, runConfined } from './confinement.mjs';

const HELP = `Usage: tools/fuzz [options] [-- flags for the runtime]

Options:
  --runtime PATH     the program to fuzz (default: out/sanitize/gyre)
  --calls N          how many calls to make, at least (default: 1000000)
  --batch N          the calls that one process makes (default: 4000)
  --seed S           the seed of the first batch; the rest count up (default: 1)
  --filter TEXT      only subjects whose name contains TEXT; may be repeated
  --subject NAME     only this subject
  --jobs N           batches to run at once (default: one per processor)
  --timeout SECONDS  time limit of one batch (default: 120)
  --list             name the subjects, and call nothing

Exit code: 0 if every batch passed, 1 if not, 2 for bad usage.`;

const OPTIONS = {
  runtime: { type: 'string', default: path.join(root, 'out/sanitize/gyre') },
  calls: { type: 'string', default: '1000000' },
  batch: { type: 'string', default: '4000' },
  seed: { type: 'string', default: '1' },
  filter: { type: 'string', multiple: true, default: [] },
  subject: { type: 'string' },
  jobs: { type: 'string', default: String(os.availableParallelism()) },
  timeout: { type: 'string', default: '120' },
  list: { type: 'boolean' },
  help: { type: 'boolean' },
};

const SHOWN_CALLS = 5;
const SHOWN_LINES = 25;
const FIRST_SIGNAL_STATUS = 128;
/** A child of the batch may be the one that crashed. */
const CRASH_REPORT = /^.*(ERROR: \w+Sanitizer|runtime error:|# Fatal|FATAL ERROR|Check failed)/m;

async function runBatch({ runtime, flags, timeout }, args) {
  const script = path.join(insideFolder, 'batch.cjs');
  const words = ['--expose-gc', ...flags, script, ...args.map(String)];
  const run = await runConfined(runtime, words, timeout);
  const notes = Object.groupBy(
    run.stdout.split('\n').map((line) => line.split('\t')),
    ([kind]) => kind,
  );
  const fields = (kind) => (notes[kind] ?? []).map(([, ...rest]) => rest);
  return { ...run, done: 'done' in notes, fields };
}

/** Also proves that the confinement can be built, before anything is called. */
async function findSubjects(settings) {
  const run = await runBatch(settings, []);
  if (run.done) return run.fields('subject').flat();
  throw new UsageError(
    `cannot start ${settings.runtime} in confinement (${describeEnding(run)}). It takes unshare, ` +
    `setpriv, pivot_root and ip, and user namespaces.\n${run.stderr.trim()}`);
}

/** What was wrong with a batch, as lines; none if all went well. */
function findFaults(run) {
  const faults = run.fields('fault').map((fields) => fields.join(' '));
  const reportAt = run.stderr.search(CRASH_REPORT);
  const died = run.code === SANITIZER_STATUS || run.code >= FIRST_SIGNAL_STATUS;
  if (run.done && !died && reportAt === -1) return faults.slice(0, SHOWN_CALLS);
  const lines = run.stderr.slice(Math.max(reportAt, 0)).trim().split('\n');
  return [
    ...faults,
    `${describeEnding(run)}, after:`,
    ...run.fields('call').slice(-SHOWN_CALLS).map(([name, args]) => `  ${name}(${args})`),
    ...(reportAt === -1 ? lines.slice(-SHOWN_LINES) : lines.slice(0, SHOWN_LINES)),
  ].map((line) => line.slice(0, 300));
}

async function fuzz(settings, subjects) {
  const totals = {
    calls: 0,
    batches: 0,
    failed: 0,
    names: { found: new Set(), call: new Set(), accepted: new Set() },
  };
  // A round in which nothing could be called would otherwise repeat for ever.
  const isOver = () =>
    totals.batches >= subjects.length && (totals.calls >= settings.calls || totals.calls === 0);

  async function work() {
    while (!isOver()) {
      const seed = settings.seed + totals.batches;
      const subject = subjects[totals.batches++ % subjects.length];
      const run = await runBatch(settings, [subject, seed, settings.batch]);
      for (const [kind, names] of Object.entries(totals.names)) {
        for (const [name] of run.fields(kind)) names.add(name);
      }
      totals.calls += run.fields('call').length;
      const faults = findFaults(run);
      if (faults.length === 0) continue;
      totals.failed++;
      console.log(`FAIL --subject '${subject}' --seed ${seed} --batch ${settings.batch} --calls 1`);
      for (const line of faults) console.log(`    ${line}`);
    }
  }

  await Promise.all(Array.from({ length: settings.jobs }, work));
  return totals;
}

async function main(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  const settings = {
    calls: parseInteger('--calls', values.calls),
    batch: parseInteger('--batch', values.batch),
    seed: parseInteger('--seed', values.seed, 0),
    jobs: parseInteger('--jobs', values.jobs),
    timeout: parseSeconds('--timeout', values.timeout),
    runtime: findProgram(values.runtime),
    flags: positionals,
  };
  const subjects = (await findSubjects(settings))
    .filter((name) => matchesFilters(name, values.filter) && name === (values.subject ?? name));
  if (subjects.length === 0) throw new UsageError('no subject is selected; see --list');
  if (values.list) {
    console.log(subjects.join('\n'));
    return 0;
  }
  const { calls, batches, failed, names } = await fuzz(settings, subjects);
  const reached = `${names.call.size} of the ${names.found.size} functions found`;
  console.log(`${batches} batches: ${calls} calls to ${reached}`);
  console.log(`${names.accepted.size} functions took at least one call without throwing`);
  console.log(`${batches - failed} passed, ${failed} failed`);
  return failed === 0 && calls > 0 ? 0 : 1;
}

await runTool('tools/fuzz', main);
