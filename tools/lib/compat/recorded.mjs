// The ordering, workloads and apps suites: programs whose transcript on Node is in NAME.out.
import fs from 'node:fs';
import path from 'node:path';

import { UsageError } from '../command-line.mjs';
import { installNpm } from '../install.mjs';
import { appsFolder, root, workloadsFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { caseEnvironment } from './environment.mjs';
import { checkProgram } from './explored.mjs';
import { loopbackOnlyPrefix } from './loopback.mjs';
import { readText } from '../text-file.mjs';

function recordedCases(folder, areaOf, options) {
  const { timeout } = options;
  const cwd = path.resolve(folder);
  const programs = fs.readdirSync(cwd).filter((file) => /\.[cm]?js$/.test(file)).sort();
  return programs.map((file) => {
    const { name } = path.parse(file);
    const record = path.join(cwd, `${name}.out`);
    if (!fs.existsSync(record)) throw new UsageError(`${file} has no expected output ${record}`);
    const run = () => withScratchFolder((scratch) => {
      const env = { ...caseEnvironment, TMPDIR: scratch };
      return checkProgram(readText(record), path.join(cwd, file), options, { cwd, env, timeout });
    });
    return { name, area: areaOf(name), run };
  });
}

export function orderingCases(options) {
  const folder = options.suite ?? path.join(root, 'test/ordering');
  return recordedCases(folder, (name) => name.split('-')[0], options);
}

export function workloadCases(options) {
  if (options.suite === undefined) installNpm(workloadsFolder);
  return recordedCases(options.suite ?? workloadsFolder, (name) => name, options);
}

export function appCases(options) {
  if (options.suite === undefined) installNpm(appsFolder);
  const command = [...loopbackOnlyPrefix(), ...options.command];
  return recordedCases(options.suite ?? appsFolder, (name) => name, { ...options, command });
}
