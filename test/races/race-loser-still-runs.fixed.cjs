// FIXED: the cleanup waits for both.
'use strict';
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

const work = `${dir}/work`;

async function fetchFrom(mirror) {
  await fsp.writeFile(`${work}/${mirror}`, 'package');
  return mirror;
}

(async () => {
  await fsp.mkdir(work);
  const attempts = [fetchFrom('north'), fetchFrom('south')];
  const winner = await Promise.race(attempts);
  await fsp.rename(`${work}/${winner}`, `${dir}/package`);
  await Promise.all(attempts);
  fs.rmSync(work, { recursive: true });
})();
