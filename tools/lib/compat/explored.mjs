// Checks of gyre's --explore: the races suite, and the --explore option of the other suites.
import fs from 'node:fs';
import path from 'node:path';

import { compareTranscript, formatDiff } from '../compare.mjs';
import { racesFolder, root } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess, transcript } from '../subprocess.mjs';
import { caseEnvironment } from './environment.mjs';

const TIME_TO_FIND_MS = 10_000;
const DEFAULT_SCHEDULES = 1000;

function failure(reason, run) {
  return { status: run.timedOut ? 'timeout' : 'fail', reason, details: [run.stdout, run.stderr] };
}

/** Returns the search's own run, with the `outcomes` of its report if it wrote one. */
function listOutcomes(command, file, schedules, settings) {
  return withScratchFolder(async (folder) => {
    const report = path.join(folder, 'report.json');
    const flags = [
      `--explore=${schedules}`, '--explore-all', `--explore-report=${report}`,
      `--schedule-out=${path.join(folder, 'schedule.json')}`,
    ];
    const run = await runProcess([...command, ...flags, file], settings);
    return fs.existsSync(report) ? { ...run, ...JSON.parse(fs.readFileSync(report, 'utf8')) } : run;
  });
}

/** Runs a program once or, with --explore, under many schedules that must all agree. */
export async function checkProgram(expected, file, { command, explore }, settings) {
  if (explore === undefined) {
    return compareTranscript(expected, await runProcess([...command, file], settings));
  }
  const search = await listOutcomes(command, file, explore, settings);
  if (!search.outcomes || search.timedOut) return failure(describeEnding(search), search);
  const verdicts = search.outcomes.map(({ stdout, exitCode }) => (
    compareTranscript(expected, { stdout, code: exitCode, stderr: search.stdout })));
  return verdicts.find(({ status }) => status !== 'pass') ?? verdicts[0];
}

function findAndReplay(file, { command, timeout, count }) {
  return withScratchFolder(async (folder) => {
    const schedule = path.join(folder, 'schedule.json');
    const settings = { env: caseEnvironment, timeout };
    const search =
      await runProcess([...command, '--explore', `--schedule-out=${schedule}`, file], settings);
    if (search.code !== 1 || !search.stdout.includes('changed places')) {
      return failure('no race was found', search);
    }
    if (search.milliseconds > TIME_TO_FIND_MS) return failure('it took over 10 s', search);
    let first;
    for (let replays = 0; replays < count; replays++) {
      const run = await runProcess([...command, `--replay=${schedule}`, file], settings);
      first ??= transcript(run);
      if (run.code !== 1 || run.stderr.includes('diverged') || transcript(run) !== first) {
        return failure(`replay ${replays + 1} was different`, run);
      }
    }
    return { status: 'pass' };
  });
}

async function findNothing(file, { command, timeout, explore = DEFAULT_SCHEDULES }) {
  const search = await listOutcomes(command, file, explore, { env: caseEnvironment, timeout });
  return search.code === 0 ? { status: 'pass' } : failure('a false alarm', search);
}

async function findListedOutcomes(file, { command, timeout, explore = DEFAULT_SCHEDULES }) {
  const search = await listOutcomes(command, file, explore, { env: caseEnvironment, timeout });
  if (search.code !== 0) return failure(describeEnding(search), search);
  const listed = JSON.parse(fs.readFileSync(file.replace(/\.cjs$/, '.outcomes.json'), 'utf8'));
  const [expected, found] = [listed, search.outcomes.map(({ stdout }) => stdout)]
    .map((outputs) => outputs.map((output) => JSON.stringify(output)).sort().join('\n'));
  if (found === expected) return { status: 'pass' };
  return { status: 'fail', reason: 'outcomes differ', details: [formatDiff(expected, found)] };
}

export function raceCases(options) {
  const cases = (area, folder, ending, check) => fs.readdirSync(folder)
    .filter((file) => file.endsWith(ending))
    .map((file) => file.slice(0, -ending.length))
    .map((stem) => (area === 'fixed' ? `${stem}.fixed` : stem))
    .map((name) => ({ name, area, run: () => check(path.join(folder, `${name}.cjs`), options) }));
  return [
    ...cases('bug', racesFolder, '.fixed.cjs', findAndReplay),
    ...cases('fixed', racesFolder, '.fixed.cjs', findNothing),
    ...cases('racy', path.join(root, 'test/racy'), '.outcomes.json', findListedOutcomes),
  ];
}
