// The ordering and workloads suites: programs whose transcript on Node is recorded in NAME.out.
import fs from 'node:fs';
import path from 'node:path';

import { UsageError } from '../command-line.mjs';
import { installNpm } from '../install.mjs';
import { root, workloadsFolder } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { runProcess } from '../subprocess.mjs';
import { compareTranscript } from '../compare.mjs';
import { caseEnvironment } from './environment.mjs';
import { readText } from '../text-file.mjs';

function recordedCases(folder, areaOf, { command, timeout }) {
  const cwd = path.resolve(folder);
  const programs = fs.readdirSync(cwd).filter((file) => /\.[cm]?js$/.test(file)).sort();
  return programs.map((file) => {
    const { name } = path.parse(file);
    const record = path.join(cwd, `${name}.out`);
    if (!fs.existsSync(record)) throw new UsageError(`${file} has no expected output ${record}`);
    const run = () => withScratchFolder(async (scratch) => {
      const env = { ...caseEnvironment, TMPDIR: scratch };
      const result = await runProcess([...command, path.join(cwd, file)], { cwd, env, timeout });
      return compareTranscript(readText(record), result);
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
