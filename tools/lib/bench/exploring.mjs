// The exploring benchmarks: time to a race's first failure, against random delays on Node, and how
// many schedules gyre runs in a second.
import fs from 'node:fs';
import path from 'node:path';

import { markdownTable } from '../markdown.mjs';
import { racesFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess, startProcess } from '../subprocess.mjs';
import { geometricMean, median } from './statistics.mjs';

const SPEED_UP_TARGET = 5;
const RATE_TARGET = 200;
const RATE_SCHEDULES = 1000;
const MOST_NODE_RUNS = 50;
/** Node has no way to tell a hang but to wait, and how long would be this benchmark's choice. */
const NODE_RUN_LIMIT_MS = 5000;
const PRELOAD = path.join(racesFolder, 'random-delays.preload.cjs');

const WORKLOADS = [
  ...fs.readdirSync(racesFolder).filter((file) => file.endsWith('.fixed.cjs'))
    .map((file) => ({ name: file.slice(0, -'.fixed.cjs'.length), group: 'races' })),
  ...['immediate-vs-timeout.fixed', 'sleep-for-flush.fixed', 'redirect-before-save.fixed']
    .map((name, index) => ({ name, group: 'rate', hasTarget: index < 2 })),
];

/** From the start of the process until it says so. Shrinking and explaining come on top. */
async function timeGyreFinding(file, { command, env }, settings) {
  const start = performance.now();
  const { child, finished } = startProcess([...command, '--explore', file], { ...settings, env });
  let foundAt;
  child.stdout.once('data', () => { foundAt = performance.now(); });
  const run = await finished;
  if (!run.stdout.startsWith('Found a failure')) return { error: describeEnding(run) };
  return { value: foundAt - start, whole: run.milliseconds };
}

/** Runs one after another, each with other delays. If none fails, the time is a lower bound. */
async function timeNodeFinding(file, { command, env }, settings, sample) {
  let value = 0;
  for (let attempt = 1; attempt <= MOST_NODE_RUNS; attempt++) {
    const run = await runProcess([...command, '-r', PRELOAD, file], {
      ...settings,
      env: { ...env, JITTER: String(sample * MOST_NODE_RUNS + attempt) },
      timeout: NODE_RUN_LIMIT_MS,
    });
    if (run.timedOut) return { missing: 'hangs' };
    value += run.milliseconds;
    if (run.code !== 0) return { value };
  }
  return { value, gaveUp: true };
}

async function timeSchedules(file, { command, env }, settings) {
  const run =
    await runProcess([...command, `--explore=${RATE_SCHEDULES}`, file], { ...settings, env });
  if (!run.stdout.startsWith(`No failure in ${RATE_SCHEDULES} `)) return { error: run.stdout };
  return { value: RATE_SCHEDULES / (run.milliseconds / 1000) };
}

const SAMPLERS = {
  races: { gyre: timeGyreFinding, node: timeNodeFinding },
  rate: { gyre: timeSchedules },
};

function measure(workload, runtimes, { runs, timeout }) {
  const { name, group } = workload;
  console.error(`measuring ${name}`);
  return withScratchFolder(async (cwd) => {
    const file = path.join(racesFolder, `${name}.cjs`);
    const results = {};
    for (const runtime of runtimes.filter((each) => each.name in SAMPLERS[group])) {
      const samples = await Array.fromAsync({ length: runs }, (_, sample) => (
        SAMPLERS[group][runtime.name](file, runtime, { cwd, timeout }, sample)));
      const unreached = samples.every(({ gaveUp }) => gaveUp) ? { missing: 'not found' } : null;
      results[runtime.name] = unreached ?? samples.find(({ value }) => value === undefined) ?? {
        samples,
        median: median(samples.map(({ value }) => value)),
      };
    }
    return { ...workload, results };
  });
}

function speedUp({ results: { gyre, node } }) {
  return node?.median / gyre?.median;
}

/** Races that the delays never reach are left out, which is to Node's advantage. */
function meanSpeedUp(rows) {
  return geometricMean(rows.map(speedUp).filter(Number.isFinite));
}

function format(rows) {
  const { races = [], rate = [] } = Object.groupBy(rows, ({ group }) => group);
  const cell = (result, unit = '') => (
    result?.median === undefined ? result?.missing ?? '-' : `${result.median.toFixed(0)}${unit}`);
  const whole = (result) => cell(
    result?.samples && { median: median(result.samples.map((sample) => sample.whole)) }, ' ms');
  const times = (factor) => (Number.isFinite(factor) ? `${factor.toFixed(1)}x` : '-');
  const sections = [];
  if (races.length > 0) {
    sections.push('Median time to the first failure:\n', markdownTable([
      ['Race', 'Node with random delays', 'gyre', 'Speed-up', 'gyre, shrunk and explained'],
      ...races.map((row) => {
        const { node, gyre } = row.results;
        return [row.name, cell(node, ' ms'), cell(gyre, ' ms'), times(speedUp(row)), whole(gyre)];
      }),
      ['Geometric mean', '', '', times(meanSpeedUp(races)), ''],
    ]));
  }
  if (rate.length > 0) {
    sections.push(`Schedules a second, over a whole search of ${RATE_SCHEDULES}:\n`, markdownTable([
      ['Program', 'gyre'], ...rate.map(({ name, results }) => [name, cell(results.gyre)]),
    ]));
  }
  return sections.join('\n');
}

function missedTargets(rows) {
  const mean = meanSpeedUp(rows);
  return [
    ...(mean < SPEED_UP_TARGET ? [`races: ${mean.toFixed(1)}x, under ${SPEED_UP_TARGET}x`] : []),
    ...rows.filter(({ hasTarget, results }) => hasTarget && results.gyre?.median < RATE_TARGET)
      .map(({ name }) => `${name}: under ${RATE_TARGET} schedules a second`),
  ];
}

export const exploring = { workloads: WORKLOADS, measure, format, missedTargets };
