// tools/install.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { UsageError, runTool } from '../command-line.mjs';
import { build } from './commands.mjs';
import { writeTree } from './tree.mjs';

const HELP = `usage: tools/install --prefix DIR [--no-build]

Builds gyre and installs DIR/bin/gyre, DIR/lib/gyre and DIR/share/gyre, in place of any earlier
release. Nothing else in DIR changes, and the checkout is not needed afterwards.

  --prefix DIR   such as ~/.local
  --no-build     install out/release/gyre as it is`;

const OPTIONS = {
  prefix: { type: 'string' },
  'no-build': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};

await runTool('tools/install', (args) => {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) {
    console.log(HELP);
    return 0;
  }
  if (!values.prefix) throw new UsageError('say where to install, such as --prefix ~/.local');
  // A shell leaves the tilde of --prefix=~/.local alone.
  const prefix = path.resolve(values.prefix.replace(/^~(?=\/|$)/, () => os.homedir()));
  // Better to fail now than after the build.
  fs.mkdirSync(prefix, { recursive: true });
  fs.accessSync(prefix, fs.constants.W_OK);
  if (!values['no-build']) build();
  writeTree(prefix);

  const bin = path.join(prefix, 'bin');
  console.log(`Installed ${path.join(bin, 'gyre')}`);
  const isOnPath = process.env.PATH.split(path.delimiter).some((dir) => path.resolve(dir) === bin);
  if (!isOnPath) console.log(`To run it as gyre, add ${bin} to PATH.`);
  return 0;
});
