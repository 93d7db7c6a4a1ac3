// Runs a program in namespaces of its own: its files, network and processes are all it can reach.
import fs from 'node:fs';
import path from 'node:path';

import { root } from '../paths.mjs';
import { withScratchFolder } from '../scratch.mjs';
import { runProcess } from '../subprocess.mjs';

/** The files that run inside. */
export const insideFolder = path.join(import.meta.dirname, 'inside');

/** The status with which a sanitizer ends a program. */
export const SANITIZER_STATUS = 86;

// The user inside is not root, whoever is outside, so running a program regains no capability.
const NAMESPACES = [
  'unshare', '--map-user=1000', '--map-group=1000', '--keep-caps',
  '--mount', '--net', '--pid', '--ipc', '--uts', '--kill-child',
];

const toolchain = path.join(root, '.prefix/toolchain');

const ENVIRONMENT = {
  PATH: `${toolchain}/bin:/usr/bin:/bin`,
  HOME: '/tmp',
  ASAN_OPTIONS: [
    `exitcode=${SANITIZER_STATUS}`,
    // 2 keeps the handler that prints a stack, though gyre resets every signal as it starts.
    ...['segv', 'sigbus', 'abort', 'sigill', 'sigtrap'].map((signal) => `handle_${signal}=2`),
    // A size that a script asks for may be refused, and must then give an error.
    'allocator_may_return_null=1',
    'max_allocation_size_mb=256',
    'quarantine_size_mb=64',
  ].join(':'),
  UBSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}:print_stacktrace=1`,
};

/** The result is runProcess's, with what the program wrote to descriptor 3 as `stdout`. */
export function runConfined(program, args, timeout) {
  const binary = fs.realpathSync(program);
  const readable = [binary, `${toolchain}/lib`, `${toolchain}/bin/openssl`, insideFolder];
  const confine = path.join(import.meta.dirname, 'confine.sh');
  return withScratchFolder((folder) => runProcess(
    [...NAMESPACES, confine, folder, ...readable, '--', binary, ...args],
    { env: ENVIRONMENT, timeout },
  ));
}
