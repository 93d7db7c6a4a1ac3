// The scaling benchmarks: what ten times the work costs in time and memory.
import fs from 'node:fs';
import path from 'node:path';

import { markdownTable } from '../markdown.mjs';
import { benchFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { Script } from './measure.mjs';
import { measureInTurn } from './rounds.mjs';

const FACTOR = 10;
const GROWTH_TARGET = 12;

function writeModules(folder, count) {
  for (let i = 0; i < count; i++) {
    fs.writeFileSync(path.join(folder, `${i}.cjs`), `// Module ${i}.\nmodule.exports = 1;\n`);
  }
}

const WORKLOADS = [
  { name: 'timers', size: 300_000 },
  { name: 'ticks', size: 300_000 },
  { name: 'sockets', size: 500 },
  { name: 'modules', size: 2000, prepare: writeModules },
  ...Object.entries({
    'url-characters': 200_000, 'url-segments': 100_000, 'search-params': 50_000,
    'path-segments': 200_000, 'mock-timers': 20_000, 'set-members': 20_000,
    'signal-listeners': 50_000, 'cloned-objects': 50_000, 'printed-objects': 20_000,
    'gzipped-lines': 1_000_000, 'decoded-characters': 3_000_000, 'queued-chunks': 200_000,
  }).map(([name, size]) => ({ name, size, script: 'library' })),
].map((workload) => ({ ...workload, group: 'scaling' }));

/** Growth net of a run with no work, since start-up would otherwise hide a steep curve. */
function growth([empty, small, large]) {
  return small > empty ? (large - empty) / (small - empty) : null;
}

function combine(bySize) {
  const failure = bySize.find(({ error }) => error);
  return failure ?? {
    bySize,
    timeGrowth: growth(bySize.map(({ median }) => median)),
    memoryGrowth: growth(bySize.map(({ peakKiB }) => peakKiB)),
  };
}

function measure({ name, size, prepare, script = name }, runtimes, settings) {
  return withScratchFolder(async (folder) => {
    const sizes = [0, size, size * FACTOR];
    prepare?.(folder, sizes.at(-1));
    const file = path.join(benchFolder, 'scaling', `${script}.cjs`);
    const measured = await Array.fromAsync(sizes, (count) => {
      const subject = new Script([file, String(count), name], folder, `${count}\nexit 0\n`);
      return measureInTurn(`${count} ${name}`, subject, runtimes, settings);
    });
    const results = runtimes.map((runtime) => (
      [runtime.name, combine(measured.map((bySize) => bySize[runtime.name]))]
    ));
    return { name, sizes, results: Object.fromEntries(results) };
  });
}

function format(rows, runtimes) {
  const table = (formatCell) => markdownTable([
    ['Work', ...runtimes.map(({ title }) => title)],
    ...rows.map(({ name, sizes, results }) => [
      `${sizes[1]} to ${sizes[2]} ${name}`,
      ...runtimes.map((runtime) => results[runtime.name])
        .map((result) => (result.error ? 'failed' : formatCell(result))),
    ]),
  ]);
  const cell = ([, small, large], unit, factor) => (
    `${small.toFixed(0)} to ${large.toFixed(0)} ${unit} (${factor?.toFixed(1).concat('x') ?? '?'})`
  );
  return [
    'Median time, and in brackets its growth net of a run with no work:\n',
    table(({ bySize, timeGrowth }) => cell(bySize.map(({ median }) => median), 'ms', timeGrowth)),
    'Peak resident memory, likewise:\n',
    table(({ bySize, memoryGrowth }) => (
      cell(bySize.map(({ peakKiB }) => peakKiB / 1024), 'MiB', memoryGrowth)
    )),
  ].join('\n');
}

function missedTargets(rows) {
  return rows.flatMap(({ name, results: { gyre } }) => (
    Object.entries({ time: gyre?.timeGrowth, memory: gyre?.memoryGrowth })
      .filter(([, factor]) => factor > GROWTH_TARGET)
      .map(([cost, by]) => `${name}: ${cost} grows ${by.toFixed(1)}x, over ${GROWTH_TARGET}x`)
  ));
}

export const scaling = { workloads: WORKLOADS, measure, format, missedTargets };
