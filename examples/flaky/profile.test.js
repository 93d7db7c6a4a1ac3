// Nearly always passes. `gyre --explore --test` finds the run in which it does not.
const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');
const Profile = require('./profile.js');

test('a change of theme shows while a page is loading', async () => {
  using folder = fs.mkdtempDisposableSync(`${os.tmpdir()}/profile-`);
  fs.writeFileSync(`${folder.path}/theme`, 'light');
  const profile = new Profile(`${folder.path}/theme`);
  await Promise.all([profile.theme(), profile.setTheme('dark')]);
  assert.strictEqual(await profile.theme(), 'dark');
});
