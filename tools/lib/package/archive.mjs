// tools/package.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { checkOutputFile, runTool } from '../command-line.mjs';
import { releaseBinary, root } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { build, outputOf } from './commands.mjs';
import { writeTree } from './tree.mjs';

const HELP = `usage: tools/package [--out FILE] [--no-build]

Builds gyre, packs it with its libraries and their licences, and prints the archive's path.

  --out FILE   the archive, compressed as its ending says; by default
               out/gyre-VERSION-linux-x64.tar.gz
  --no-build   pack out/release/gyre as it is`;

const OPTIONS = {
  out: { type: 'string' },
  'no-build': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};

await runTool('tools/package', async (args) => {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  checkOutputFile('--out', values.out);
  if (!values['no-build']) build();
  const name = `gyre-${outputOf(releaseBinary, ['-p', 'process.versions.gyre']).trim()}-linux-x64`;
  const archive = path.resolve(values.out ?? path.join(root, 'out', `${name}.tar.gz`));
  await withScratchFolder((folder) => {
    writeTree(path.join(folder, name));
    const packed = path.join(folder, `packed-${path.basename(archive)}`);
    outputOf('tar', [
      '--create', '--auto-compress', '--file', packed, '--directory', folder,
      '--sort=name', '--owner=0', '--group=0', '--numeric-owner', '--mode=go=rX', name,
    ]);
    fs.copyFileSync(packed, archive);
  });
  console.log(archive);
  return 0;
});
