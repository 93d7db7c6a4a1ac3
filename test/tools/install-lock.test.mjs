import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { promisify } from 'node:util';

test('tools that start together on a fresh checkout install once', async () => {
  using checkout = fs.mkdtempDisposableSync(`${tmpdir()}/gyre-checkout-`);
  const { path: root } = checkout;
  fs.cpSync(new URL('../../tools/lib/env.sh', import.meta.url), `${root}/tools/lib/env.sh`);
  fs.mkdirSync(`${root}/deps`);
  fs.writeFileSync(`${root}/deps/lint.txt`, 'a package');
  fs.writeFileSync(`${root}/micromamba`, '#!/bin/sh\necho ran >> log; sleep 0.3; mkdir -p "$4"\n',
    { mode: 0o755 });
  const install = () => promisify(execFile)('bash',
    ['-c', 'source tools/lib/env.sh; install_conda lint'],
    { cwd: root, env: { PATH: `${root}:${process.env.PATH}` } });
  await Promise.all([install(), install()]);
  assert.equal(fs.readFileSync(`${root}/log`, 'utf8'), 'ran\n');
});
