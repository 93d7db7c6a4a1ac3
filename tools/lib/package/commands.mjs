// The other programs that packaging runs.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

import { UsageError } from '../command-line.mjs';
import { root } from '../paths.mjs';

/** Runs a program that must succeed. Its complaints go straight to stderr. */
export function outputOf(program, args, env = process.env) {
  const stdio = ['ignore', 'pipe', 'inherit'];
  const { error, status, stdout } = spawnSync(program, args, { encoding: 'utf8', env, stdio });
  if (error) throw error;
  if (status !== 0) throw new UsageError(`${program} failed`);
  return stdout;
}

export function build() {
  outputOf(path.join(root, 'tools/build'), []);
}
