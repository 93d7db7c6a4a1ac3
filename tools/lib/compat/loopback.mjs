// Confines a command to a new network namespace, in which only loopback exists.
import { spawnSync } from 'node:child_process';

import { UsageError } from '../command-line.mjs';

// `ip` lives in sbin, which an ordinary user's PATH may lack.
const RAISE_LOOPBACK =
  ['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];

/** Needs root's capabilities, and leaves tests that change their user able to do so. */
const PRIVILEGED = ['unshare', '--net', ...RAISE_LOOPBACK];

/** Borrows capabilities from a user namespace, then drops them so that file modes still apply. */
const UNPRIVILEGED = [
  'unshare', '--net', '--map-current-user', '--keep-caps', ...RAISE_LOOPBACK,
  'setpriv', '--inh-caps=-all', '--ambient-caps=-all',
];

/** Returns the words to put before a command. Throws if this machine cannot confine one. */
export function loopbackOnlyPrefix() {
  let cause;
  for (const prefix of [PRIVILEGED, UNPRIVILEGED]) {
    const probe = spawnSync(prefix[0], [...prefix.slice(1), 'true'], { encoding: 'utf8' });
    if (probe.status === 0) return prefix;
    cause = probe.error?.message ?? probe.stderr.trim();
  }
  throw new UsageError(
    `cannot make a loopback-only network namespace (${cause}). ` +
    'It takes unshare, setpriv and ip, and either root or unprivileged user namespaces');
}
