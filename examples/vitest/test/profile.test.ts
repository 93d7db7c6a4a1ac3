// Nearly always passes. `gyre --explore --exec npm test` finds the run in which it does not.
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { Profile } from '../src/profile';

test('a change of theme shows while a page is loading', async () => {
  using folder = mkdtempDisposableSync(`${tmpdir()}/profile-`);
  writeFileSync(`${folder.path}/theme`, 'light');
  const profile = new Profile(`${folder.path}/theme`);
  await Promise.all([profile.theme(), profile.setTheme('dark')]);
  expect(await profile.theme()).toBe('dark');
});
