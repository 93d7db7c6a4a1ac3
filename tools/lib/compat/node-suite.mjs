// Runs the tests of Node's own suite, unmodified. A test passes by exiting with 0.
import fs from 'node:fs';
import path from 'node:path';

import { UsageError } from '../command-line.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess } from '../subprocess.mjs';
import { caseEnvironment } from './environment.mjs';
import { loopbackOnlyPrefix } from './loopback.mjs';
import { readText, splitFields } from '../text-file.mjs';

const SKIPPED_FILE = /^1\.\.0 # Skipped:? *(.*)/im;
/** The summary of node:test, from its spec or TAP reporter, when it only skipped. */
const SKIPPED_EVERY_TEST = /^. pass 0\n(?:. .*\n)*?. skipped [1-9]/m;

function readList(file) {
  return readText(file).split('\n').flatMap((line, index) => {
    const fields = splitFields(line);
    if (fields.length === 0) return [];
    if (fields.length !== 2) throw new UsageError(`${file}:${index + 1}: expected AREA<tab>PATH`);
    return { area: fields[0], name: fields[1] };
  });
}

/** The words of a test's `// Flags:` or `// Env:` lines. */
function readDirective(source, name) {
  const lines = source.matchAll(new RegExp(`^// ${name}:(.*)`, 'gm'));
  return [...lines].flatMap(([, words]) => words.match(/\S+/g) ?? []);
}

function judge(run) {
  if (run.code !== 0) {
    const status = run.timedOut ? 'timeout' : 'fail';
    return { status, reason: describeEnding(run), details: [run.stderr, run.stdout] };
  }
  const skip = SKIPPED_FILE.exec(run.stdout);
  if (skip) return { status: 'skip', reason: `skipped itself: ${skip[1]}` };
  if (SKIPPED_EVERY_TEST.test(run.stdout)) return { status: 'skip', reason: 'skipped every test' };
  return { status: 'pass' };
}

async function runTest(file, job, { cwd, command, timeout }) {
  if (!fs.existsSync(file)) return { status: 'fail', reason: `there is no file ${file}` };
  const source = readText(file);
  const variables = readDirective(source, 'Env').map((word) => word.split(/=(.*)/, 2));
  return withScratchFolder(async (scratch) => {
    const env = {
      ...caseEnvironment,
      NODE_SKIP_FLAG_CHECK: '1',
      NODE_TEST_DIR: scratch,
      TEST_SERIAL_ID: String(job),
      ...Object.fromEntries(variables),
    };
    const flags = readDirective(source, 'Flags');
    return judge(await runProcess([...command, ...flags, file], { cwd, env, timeout }));
  });
}

/** Most tests assert from an exit listener, so a runtime that ignores those would pass them all. */
function checkFailuresShow(settings) {
  return withScratchFolder(async (scratch) => {
    const file = path.join(scratch, 'must-fail.cjs');
    fs.writeFileSync(file, "process.on('exit', () => process.exit(1));\n");
    if ((await runTest(file, 0, settings)).status === 'pass') {
      throw new UsageError('the runtime exits with 0 from a failing test, so no pass would count');
    }
  });
}

export async function nodeSuiteCases({ suite, list, command, timeout }) {
  if (suite === undefined) {
    throw new UsageError("node-suite needs --suite DIR, the folder that holds Node's test/");
  }
  const cwd = path.resolve(suite);
  if (!fs.existsSync(path.join(cwd, 'test/common'))) {
    throw new UsageError(`${suite} is not Node's suite: it has no test/common`);
  }
  const tests = readList(list);
  const settings = { cwd, timeout, command: [...loopbackOnlyPrefix(), ...command] };
  await checkFailuresShow(settings);
  return tests.map(({ area, name }) => (
    { area, name, run: (job) => runTest(path.join(cwd, name), job, settings) }
  ));
}
