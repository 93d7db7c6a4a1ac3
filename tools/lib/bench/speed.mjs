// The speed benchmarks: each runtime's time and memory on each workload, beside Node's.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { installNpm } from '../install.mjs';
import { markdownTable } from '../markdown.mjs';
import { benchFolder, projectsFolder, workloadsFolder } from '../paths.mjs';
import { readText } from '../text-file.mjs';
import { CpuScript, HttpServer, NpmTest, Script } from './measure.mjs';
import { measureInTurn } from './rounds.mjs';
import { geometricMean } from './statistics.mjs';

const LOOP = [
  'next-tick', 'microtask', 'immediate-batch', 'immediate-chain',
  'timer-fire', 'timer-cancel', 'await-mixed', 'read-file',
];
const SHAPES = [
  'tick-burst', 'microtask-burst', 'immediate-burst', 'many-arguments',
  'timer-durations', 'timer-refresh', 'async-local-storage',
];
const libraryFolder = path.join(benchFolder, 'library');
const LIBRARY = fs.readdirSync(libraryFolder).map((file) => path.parse(file).name);
/** The groups that have a target for their geometric mean. */
const MEANS = [
  { title: 'loop geometric mean', names: LOOP, target: 2.7 },
  { title: 'library geometric mean', names: LIBRARY, target: 1.3 },
];

function script(folder, file, group, target) {
  const { name } = path.parse(file);
  const open = () => {
    if (folder === workloadsFolder) installNpm(folder);
    const expected = readText(path.join(folder, `${name}.out`));
    return new Script([path.join(folder, file)], folder, expected);
  };
  return { name, group, target, open };
}

/** Its checksum is what the toolchain's Node prints. */
function libraryScript(name) {
  const args = [path.join(libraryFolder, `${name}.cjs`)];
  const open = () =>
    new CpuScript(args, libraryFolder, `${execFileSync(process.execPath, args)}exit 0\n`);
  return { name, group: 'library', target: 0.9, open };
}

function npmTest(name) {
  const open = () => {
    installNpm(path.join(projectsFolder, name));
    return new NpmTest(path.join(projectsFolder, name));
  };
  return { name, group: 'runners', target: 1, open };
}

/** `target` is the multiple of Node's speed that gyre aims for. */
const WORKLOADS = [
  ...LOOP.map((name) => script(benchFolder, `${name}.cjs`, 'loop', 1.4)),
  // Its runs are so short that it takes more of them to outweigh noise.
  { ...script(benchFolder, 'startup.cjs', 'startup', 1.55), repeat: 10 },
  script(benchFolder, 'tcp-echo.cjs', 'network', 1.3),
  script(benchFolder, 'http2-hello.cjs', 'network', 1),
  {
    name: 'http-hello',
    group: 'network',
    target: 1.9,
    open: () => new HttpServer(path.join(benchFolder, 'servers/http-hello.cjs')),
  },
  ...['typescript.cjs', 'prettier.mjs', 'mocha.cjs']
    .map((file) => script(workloadsFolder, file, 'packages', 1)),
  ...['vitest-fastify', 'jest-express'].map(npmTest),
  script(benchFolder, 'worker-messages.cjs', 'threads', 1),
  ...['signing.cjs', 'ciphers.cjs'].map((file) => script(benchFolder, file, 'crypto', 1)),
  ...SHAPES.map((name) => script(path.join(benchFolder, 'shapes'), `${name}.cjs`, 'shapes', 1)),
  ...LIBRARY.map(libraryScript),
];

async function measure({ name, target, open, repeat = 1 }, runtimes, settings) {
  const subject = open();
  const runs = settings.runs * repeat;
  const results = await measureInTurn(name, subject, runtimes, { ...settings, runs });
  return { name, target, unit: subject.unit, results };
}

/** The multiple of Node's speed, or NaN if either has no result. */
function speedOf({ unit, results }, name) {
  const ratio = results[name]?.median / results.node?.median;
  return unit.startsWith('ms') ? 1 / ratio : ratio;
}

function meanOf(names, rows, name) {
  const speeds = rows.filter((row) => names.includes(row.name)).map((row) => speedOf(row, name));
  return speeds.length === names.length ? geometricMean(speeds) : NaN;
}

function formatSpeed(row, name) {
  const { median, error } = row.results[name];
  if (error) return 'failed';
  const speed = speedOf(row, name);
  const figure = `${median.toFixed(median < 100 ? 1 : 0)} ${row.unit}`;
  return name === 'node' || Number.isNaN(speed) ? figure : `${figure} (${speed.toFixed(2)}x)`;
}

function formatMemory({ results }, name) {
  return results[name].error ? 'failed' : `${(results[name].peakKiB / 1024).toFixed(0)} MiB`;
}

function format(rows, runtimes) {
  const titles = runtimes.map(({ title }) => title);
  const cells = (formatCell) => rows.map((row) => (
    [row.name, ...runtimes.map(({ name }) => formatCell(row, name))]
  ));
  const speeds = [['Workload', ...titles], ...cells(formatSpeed)];
  for (const { title, names } of MEANS) {
    const means = runtimes.map(({ name }) => meanOf(names, rows, name));
    if (means.every(Number.isNaN)) continue;
    const figures = means.map((mean) => (Number.isNaN(mean) ? 'failed' : `${mean.toFixed(2)}x`));
    speeds.push([title, ...figures]);
  }
  return [
    "Median time or rate, and in brackets the multiple of Node's speed:\n",
    markdownTable(speeds),
    'Peak resident memory:\n',
    markdownTable([['Workload', ...titles], ...cells(formatMemory)]),
  ].join('\n');
}

function missedTargets(rows) {
  const speeds = [
    ...rows.map((row) => [row.name, speedOf(row, 'gyre'), row.target]),
    ...MEANS.map(({ title, names, target }) => [title, meanOf(names, rows, 'gyre'), target]),
  ];
  return [
    ...speeds.filter(([, speed, target]) => speed < target)
      .map(([name, speed, target]) => `${name}: ${speed.toFixed(2)}x Node's speed, not ${target}x`),
    ...rows.filter(({ results }) => results.gyre?.peakKiB > results.node?.peakKiB)
      .map(({ name }) => `${name}: more memory than Node`),
  ];
}

export const speed = { workloads: WORKLOADS, measure, format, missedTargets };
