// tools/compat: selects the cases of a suite, runs them in parallel and reports.
//
// A suite is a function from the options to a list of cases {name, area, run(job)}. `run` gives
// {status, reason, details}: status is pass, fail, timeout or skip, and details are blocks of text.
// A case's `prepare()`, if it has one, is called before any case runs.
import fs from 'node:fs';

import { UsageError, findProgram, matchesFilters, runTool } from '../command-line.mjs';
import { generateProgram } from '../generator/program.mjs';
import { Expectations } from './expectations.mjs';
import { raceCases } from './explored.mjs';
import { generatedCases } from './generated.mjs';
import { nodeSuiteCases } from './node-suite.mjs';
import { HELP, parseOptions } from './options.mjs';
import { Progress } from './progress.mjs';
import { projectCases } from './projects.mjs';
import { appCases, orderingCases, workloadCases } from './recorded.mjs';
import { formatJson, formatMarkdown, formatSummary } from './report.mjs';

const SUITES = {
  'ordering': orderingCases,
  'generated': generatedCases,
  'workloads': workloadCases,
  'apps': appCases,
  'projects': projectCases,
  'races': raceCases,
  'node-suite': nodeSuiteCases,
};

function selectCases(cases, { area: areas, filter: filters }) {
  const known = new Set(cases.map(({ area }) => area));
  const unknown = areas.find((area) => !known.has(area));
  if (unknown !== undefined) {
    throw new UsageError(`there is no area '${unknown}'; there are ${[...known].join(', ')}`);
  }
  const selected = cases.filter(({ name, area }) => (
    (areas.length === 0 || areas.includes(area)) && matchesFilters(name, filters)
  ));
  if (selected.length === 0) {
    throw new UsageError(cases.length > 0 ? 'no case matches the filter' : 'the suite is empty');
  }
  return selected;
}

/** Returns the results in the order of the cases. */
async function runCases(cases, expectations, { jobs, verbose }) {
  const progress = new Progress(cases.length, verbose);
  const results = [];
  const queue = cases.entries();
  async function work(job) {
    for (const [index, { name, area, run }] of queue) {
      const start = performance.now();
      const { status, reason, details = [] } = await run(job);
      results[index] = {
        name,
        area,
        status,
        expected: expectations.isExpected({ name, status }),
        milliseconds: Math.round(performance.now() - start),
        reason,
        details: details.filter((text) => text.trim() !== ''),
      };
      progress.add(results[index]);
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, cases.length) }, (_, job) => work(job)));
  progress.clear();
  return results;
}

async function main(argv) {
  const options = parseOptions(argv);
  if (options.help || options.print) {
    console.log(options.help ? HELP : generateProgram(options.seed).source.trimEnd());
    return 0;
  }
  options.command = [findProgram(options.runtime), ...options.runtimeFlags];
  const isNewFile = options.updateExpectations && !fs.existsSync(options.expectations);
  const expectations = new Expectations(isNewFile ? undefined : options.expectations);
  const cases = selectCases(await SUITES[options.suiteName](options), options);
  for (const { prepare } of cases) prepare?.();

  const results = await runCases(cases, expectations, options);

  console.log(formatSummary(results, options));
  if (options.json) fs.writeFileSync(options.json, formatJson(results, options));
  if (options.markdown) fs.writeFileSync(options.markdown, formatMarkdown(results));
  if (options.updateExpectations) expectations.writeUpdated(options.expectations, results);
  return options.updateExpectations || results.every(({ expected }) => expected) ? 0 : 1;
}

await runTool('compat', main);
