// The generated suite: the Node that runs the harness says what each program should print.
import fs from 'node:fs';
import path from 'node:path';

import { generateProgram, programKind } from '../generator/program.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { describeEnding, runProcess, transcript } from '../subprocess.mjs';
import { caseEnvironment } from './environment.mjs';
import { checkProgram } from './explored.mjs';

async function compareWithNode(name, seed, folder, options) {
  const { source, extension } = generateProgram(seed);
  const file = path.resolve(folder, name + extension);
  fs.writeFileSync(file, source);
  const settings = { env: caseEnvironment, timeout: options.timeout };

  const reference = await runProcess([process.execPath, file], settings);
  // Two runs that both fail to start would agree, and prove nothing.
  if (reference.code === null || reference.stdout === '') {
    const reason = `Node did not run it: ${describeEnding(reference)}`;
    return { status: 'fail', reason, details: [reference.stderr] };
  }
  const expected = transcript(reference);
  fs.writeFileSync(path.join(folder, `${name}.out`), expected);
  return checkProgram(expected, file, options, settings);
}

export function generatedCases(options) {
  const { count, save } = options;
  if (save !== undefined) fs.mkdirSync(save, { recursive: true });
  return Array.from({ length: count }, (_, index) => {
    const seed = options.seed + index;
    const name = `seed-${seed}`;
    const runIn = (folder) => compareWithNode(name, seed, folder, options);
    const run = () => (save === undefined ? withScratchFolder(runIn) : runIn(save));
    return { name, area: programKind(seed), run };
  });
}
