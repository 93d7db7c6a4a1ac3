// Installs pinned dependencies when a run turns out to need them, through env.sh.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

import { UsageError } from './command-line.mjs';
import { root } from './paths.mjs';

function callInstaller(installer, argument) {
  const script = path.join(root, 'tools/lib/env.sh');
  const args = ['-c', 'source "$0"; "$@"', script, installer, argument];
  if (spawnSync('bash', args, { stdio: 'inherit' }).status !== 0) {
    throw new UsageError(`could not install the packages of ${argument}`);
  }
}

export function installNpm(folder) {
  callInstaller('install_npm', folder);
}

/** Installs deps/NAME.txt, and returns the folder of its programs. */
export function installConda(name) {
  callInstaller('install_conda', name);
  return path.join(root, '.prefix', name, 'bin');
}
