// Checks of gyre's --explore: the races suite, and the --explore option of the other suites.
import fs from 'node:fs';
import path from 'node:path';

import { compareTranscript, formatDiff } from '../compare.mjs';
import { installNpm } from '../install.mjs';
import { racesFolder, root, workloadsFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess, transcript } from '../subprocess.mjs';
import { caseEnvironment } from './environment.mjs';

const DEFAULT_SCHEDULES = 1000;

function failure(reason, run) {
  const details = [run.stdout, run.stderr];
  // A run that was cut short shows nothing about the race.
  if (run.timedOut) return { status: 'timeout', reason: describeEnding(run), details };
  return { status: 'fail', reason, details };
}

/** Returns the search's own run, with the `outcomes` of its report if it wrote one. */
function listOutcomes(command, program, schedules, settings) {
  return withScratchFolder(async (folder) => {
    const report = path.join(folder, 'report.json');
    const flags = [
      `--explore=${schedules}`, '--explore-all', `--explore-report=${report}`,
      `--schedule-out=${path.join(folder, 'schedule.json')}`,
    ];
    const run = await runProcess([...command, ...flags, ...program], settings);
    return fs.existsSync(report) ? { ...run, ...JSON.parse(fs.readFileSync(report, 'utf8')) } : run;
  });
}

/** Runs a program once or, with --explore, under many schedules that must all agree. */
export async function checkProgram(expected, file, { command, explore }, settings) {
  if (explore === undefined) {
    return compareTranscript(expected, await runProcess([...command, file], settings));
  }
  const search = await listOutcomes(command, [file], explore, settings);
  if (!search.outcomes || search.timedOut) return failure(describeEnding(search), search);
  const verdicts = search.outcomes.map(({ stdout, exitCode }) => (
    compareTranscript(expected, { stdout, code: exitCode, stderr: search.stdout })));
  return verdicts.find(({ status }) => status !== 'pass') ?? verdicts[0];
}

function findAndReplay(program, { command, timeout, count }) {
  return withScratchFolder(async (folder) => {
    const schedule = path.join(folder, 'schedule.json');
    const settings = { env: { ...caseEnvironment, PLANT_RACE: '1' }, timeout };
    const flags = ['--explore', `--schedule-out=${schedule}`];
    const search = await runProcess([...command, ...flags, ...program], settings);
    if (search.code !== 1 || !search.stdout.includes('changed places')) {
      return failure('no race was found', search);
    }
    let first;
    for (let replays = 0; replays < count; replays++) {
      const run = await runProcess([...command, `--replay=${schedule}`, ...program], settings);
      first ??= transcript(run);
      if (run.code !== 1 || run.stderr.includes('diverged') || transcript(run) !== first) {
        return failure(`replay ${replays + 1} was different`, run);
      }
    }
    return { status: 'pass' };
  });
}

async function findNothing(program, { command, timeout, explore = DEFAULT_SCHEDULES }) {
  const search = await listOutcomes(command, program, explore, { env: caseEnvironment, timeout });
  return search.code === 0 ? { status: 'pass' } : failure('a false alarm', search);
}

async function findListedOutcomes([file], { command, timeout, explore = DEFAULT_SCHEDULES }) {
  const search = await listOutcomes(command, [file], explore, { env: caseEnvironment, timeout });
  if (search.code !== 0) return failure(describeEnding(search), search);
  const listed = JSON.parse(fs.readFileSync(file.replace(/\.cjs$/, '.outcomes.json'), 'utf8'));
  const [expected, found] = [listed, search.outcomes.map(({ stdout }) => stdout)]
    .map((outputs) => outputs.map((output) => JSON.stringify(output)).sort().join('\n'));
  if (found === expected) return { status: 'pass' };
  return { status: 'fail', reason: 'outcomes differ', details: [formatDiff(expected, found)] };
}

function stemsIn(folder, ending) {
  return fs.readdirSync(folder).filter((file) => file.endsWith(ending))
    .map((file) => file.slice(0, -ending.length));
}

export function raceCases(options) {
  installNpm(workloadsFolder);
  const racyFolder = path.join(root, 'test/racy');
  const race = (name) => path.join(racesFolder, `${name}.cjs`);
  const mocha = path.join(workloadsFolder, 'node_modules/mocha/bin/mocha.js');
  // A suite is its own twin: its race is there only when PLANT_RACE is set.
  const pairs = [
    ...stemsIn(racesFolder, '.fixed.cjs').map((name) => (
      { name, bug: [race(name)], fixed: [race(`${name}.fixed`)] })),
    { name: 'suite-node-test', bug: ['--test', race('suites/node-test')] },
    { name: 'suite-mocha', bug: [mocha, race('suites/mocha')] },
  ];
  return [
    ...pairs.map(({ name, bug }) => (
      { name, area: 'bug', run: () => findAndReplay(bug, options) })),
    ...pairs.map(({ name, bug, fixed = bug }) => (
      { name: `${name}.fixed`, area: 'fixed', run: () => findNothing(fixed, options) })),
    ...stemsIn(racyFolder, '.outcomes.json').map((name) => {
      const program = [path.join(racyFolder, `${name}.cjs`)];
      return { name, area: 'racy', run: () => findListedOutcomes(program, options) };
    }),
  ];
}
