// tools/bench: selects workloads, measures each on every runtime and reports.
import fs from 'node:fs';
import os from 'node:os';

import { UsageError, matchesFilters, runTool } from '../command-line.mjs';
import { installConda } from '../install.mjs';
import { exploring } from './exploring.mjs';
import { HELP, parseOptions } from './options.mjs';
import { openRuntimes } from './runtimes.mjs';
import { scaling } from './scaling.mjs';
import { speed } from './speed.mjs';

const JSON_VERSION = 1;

function describeSetup(runtimes, runs) {
  const names = runtimes.map(({ title, version }) => (version ? `${title} ${version}` : title));
  const machine = `${os.availableParallelism()} processors (${os.cpus()[0].model.trim()})`;
  return `${names.join(', ')} on ${machine}, ${os.type()} ${os.release()}. Timed runs: ${runs}.`;
}

async function main(argv) {
  const options = parseOptions(argv);
  const mode = (options.scaling && scaling) || (options.explore && exploring) || speed;
  const workloads = mode.workloads.filter(({ name, group }) => (
    matchesFilters(name, options.filter) || matchesFilters(group, options.filter)
  ));
  if (workloads.length === 0) throw new UsageError('no workload matches the filter; see --list');
  if (options.help || options.list) {
    const names = workloads.map(({ name, group }) => `${group}\t${name}`);
    console.log(options.help ? HELP : names.join('\n'));
    return 0;
  }

  const runtimes = await openRuntimes(options);
  const settings = { ...options, programs: installConda('bench') };
  const rows = await Array.fromAsync(workloads, (each) => mode.measure(each, runtimes, settings));

  const setup = describeSetup(runtimes, options.runs);
  const missed = mode.missedTargets(rows);
  const sections = [`${setup}\n`, mode.format(rows, runtimes)];
  if (missed.length > 0) {
    sections.push('Targets that gyre missed:\n', missed.map((line) => `- ${line}\n`).join(''));
  }
  const markdown = sections.join('\n');
  process.stdout.write(markdown);
  if (options.markdown) fs.writeFileSync(options.markdown, markdown);
  if (options.json) {
    const report = { version: JSON_VERSION, setup, workloads: rows, missed };
    fs.writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
  }

  // A rival's failure is a finding to report; these two make the comparison void.
  const isVoid = rows.some(({ results }) => results.gyre?.error ?? results.node?.error);
  return isVoid || (options.check && missed.length > 0) ? 1 : 0;
}

await runTool('bench', main);
