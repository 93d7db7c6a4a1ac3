// The exploring benchmarks: schedules and time to the first failure of each set of bugs, against
// random delays on Node for one of them, and how many schedules gyre runs in a second.
import fs from 'node:fs';
import path from 'node:path';

import { installNpm } from '../install.mjs';
import { markdownTable } from '../markdown.mjs';
import { racesFolder, root } from '../paths.mjs';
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

/** Each is a folder of `test`. */
const SETS = ['races', 'real-races', 'flakes', 'long-runs'];
const MEDIAN_SCHEDULES_TARGET = 4;
const MOST_SCHEDULES_TARGET = 50;

const folderOf = (group) => (SETS.includes(group) ? path.join(root, 'test', group) : racesFolder);

function bugsOf(group) {
  return fs.readdirSync(folderOf(group)).filter((file) => /^[\w-]+\.(cjs|test\.js)$/.test(file))
    .map((file) => ({ name: file.split('.')[0], file, group }));
}

const WORKLOADS = [
  ...SETS.flatMap(bugsOf),
  ...['immediate-vs-timeout.fixed', 'sleep-for-flush.fixed', 'redirect-before-save.fixed']
    .map((name, index) => ({ name, file: `${name}.cjs`, group: 'rate', hasTarget: index < 2 })),
];

/** From the start of the process until it says so. Shrinking and explaining come on top. */
async function timeGyreFinding(file, { command, env }, { strategy, ...settings }) {
  const flags = ['--explore', ...strategy ? [`--explore-strategy=${strategy}`] : []];
  const start = performance.now();
  const { child, finished } = startProcess([...command, ...flags, file], { ...settings, env });
  let foundAt;
  child.stdout.once('data', () => { foundAt = performance.now(); });
  const run = await finished;
  const [, schedules] = /^Found a failure in schedule (\d+)/.exec(run.stdout) ?? [];
  // No strategy is meant to find everything alone.
  if (!schedules) return strategy ? { missing: 'not found' } : { error: describeEnding(run) };
  return { value: foundAt - start, whole: run.milliseconds, schedules: Number(schedules) };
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
  ...Object.fromEntries(SETS.map((group) => [group, { gyre: timeGyreFinding }])),
  races: { gyre: timeGyreFinding, node: timeNodeFinding },
  rate: { gyre: timeSchedules },
};

function measure(workload, runtimes, { runs, timeout, strategy }) {
  const { name, group } = workload;
  if (group === 'real-races') installNpm(folderOf(group));
  console.error(`measuring ${name}`);
  return withScratchFolder(async (cwd) => {
    const file = path.join(folderOf(group), workload.file);
    const results = {};
    for (const runtime of runtimes.filter((each) => each.name in SAMPLERS[group])) {
      const samples = await Array.fromAsync({ length: runs }, (_, sample) => (
        SAMPLERS[group][runtime.name](file, runtime, { cwd, timeout, strategy }, sample)));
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

function schedulesOf({ results: { gyre } }) {
  return gyre?.samples ? median(gyre.samples.map(({ schedules }) => schedules)) : Infinity;
}

function formatFindings(rows) {
  const count = (schedules) => (Number.isFinite(schedules) ? String(schedules) : 'not found');
  const seconds = (samples, field) => (
    samples ? (median(samples.map((sample) => sample[field])) / 1000).toFixed(2) : '-');
  return markdownTable([
    ['Set', 'Bug', 'Schedules', 'Seconds', 'Seconds, shrunk and explained'],
    ...[...Map.groupBy(rows, ({ group }) => group)].flatMap(([group, members]) => [
      ...members.map((row) => [
        group, row.name, count(schedulesOf(row)),
        ...['value', 'whole'].map((field) => seconds(row.results.gyre?.samples, field)),
      ]),
      [group, 'Median', count(median(members.map(schedulesOf))), '', ''],
    ]),
  ]);
}

function format(rows) {
  const { races = [], rate = [] } = Object.groupBy(rows, ({ group }) => group);
  const cell = (result, unit = '') => (
    result?.median === undefined ? result?.missing ?? '-' : `${result.median.toFixed(0)}${unit}`);
  const times = (factor) => (Number.isFinite(factor) ? `${factor.toFixed(1)}x` : '-');
  const sections = [];
  const bugs = rows.filter(({ group }) => SETS.includes(group));
  if (bugs.length > 0) sections.push('To the first failure:\n', formatFindings(bugs));
  if (races.some(({ results }) => results.node)) {
    sections.push('Median time to the first failure, beside Node:\n', markdownTable([
      ['Race', 'Node with random delays', 'gyre', 'Speed-up'],
      ...races.map((row) => {
        const { node, gyre } = row.results;
        return [row.name, cell(node, ' ms'), cell(gyre, ' ms'), times(speedUp(row))];
      }),
      ['Geometric mean', '', '', times(meanSpeedUp(races))],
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
  const published = rows.filter(({ group }) => group === 'real-races');
  const typical = published.length > 0 ? median(published.map(schedulesOf)) : 0;
  return [
    ...(typical > MEDIAN_SCHEDULES_TARGET ? [`real-races: a median of ${typical} schedules`] : []),
    ...published.filter((row) => schedulesOf(row) > MOST_SCHEDULES_TARGET)
      .map(({ name }) => `${name}: over ${MOST_SCHEDULES_TARGET} schedules`),
    ...(mean < SPEED_UP_TARGET ? [`races: ${mean.toFixed(1)}x, under ${SPEED_UP_TARGET}x`] : []),
    ...rows.filter(({ hasTarget, results }) => hasTarget && results.gyre?.median < RATE_TARGET)
      .map(({ name }) => `${name}: under ${RATE_TARGET} schedules a second`),
  ];
}

export const exploring = { workloads: WORKLOADS, measure, format, missedTargets };
