// The projects suite: `npm test` in projects on real test runners, with the runtime as `node`.
import fs from 'node:fs';
import path from 'node:path';

import { findProgram } from '../command-line.mjs';
import { installNpm } from '../install.mjs';
import { projectsFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess } from '../subprocess.mjs';
import { readText } from '../text-file.mjs';
import { caseEnvironment } from './environment.mjs';

const OVERLAY = 'fixed-overlay';
const SERVICE_CLIENTS = ['pg', 'ioredis'];

/** Copies a project into `target`, with its packages linked and, if `fixed`, its bug mended. */
function copyProject(source, target, { fixed }) {
  const [packages, overlay] = ['node_modules', OVERLAY].map((name) => path.join(source, name));
  const filter = (file) => file !== packages && file !== overlay;
  fs.cpSync(source, target, { recursive: true, filter });
  if (fs.existsSync(packages)) fs.symlinkSync(packages, path.join(target, 'node_modules'));
  if (fixed && fs.existsSync(overlay)) fs.cpSync(overlay, target, { recursive: true });
}

/** Runs `npm test` in a mended copy of a project, and says how that went. */
export function runTests(source, { command, timeout, prefix = [] }) {
  return withScratchFolder(async (scratch) => {
    const [cwd, programs] = ['project', 'bin'].map((name) => path.join(scratch, name));
    copyProject(source, cwd, { fixed: true });
    fs.mkdirSync(programs);
    fs.symlinkSync(command[0], path.join(programs, 'node'));
    const env = { ...caseEnvironment, PATH: `${programs}:${process.env.PATH}`, TMPDIR: scratch };
    const npmTest = [findProgram('npm'), 'test', '--offline', '--no-update-notifier'];
    const run = await runProcess([...prefix, ...command, ...npmTest], { cwd, env, timeout });
    if (run.code === 0) return { status: 'pass', milliseconds: run.milliseconds };
    const status = run.timedOut ? 'timeout' : 'fail';
    return { status, reason: describeEnding(run), details: [run.stdout, run.stderr] };
  });
}

export function projectCases(options) {
  const folder = path.resolve(options.suite ?? projectsFolder);
  return fs.globSync('*/package.json', { cwd: folder }).sort().map((manifest) => {
    const name = path.dirname(manifest);
    const source = path.join(folder, name);
    const { devDependencies = {} } = JSON.parse(readText(path.join(folder, manifest)));
    const needsServices = SERVICE_CLIENTS.some((client) => client in devDependencies);
    const isPinnedHere =
      options.suite === undefined && fs.existsSync(path.join(source, 'package-lock.json'));
    return {
      name,
      area: needsServices ? 'services' : 'standalone',
      prepare: () => isPinnedHere && installNpm(source),
      run: () => runTests(source, options),
    };
  });
}
