// Temporary folders that no other run shares, and that go when this process does.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

let parent;

function remove(folder) {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    console.error(`could not remove ${folder}: ${error.message}`);
  }
}

/** Calls `use` with a new empty folder, and removes the folder afterwards. */
export async function withScratchFolder(use) {
  if (parent === undefined) {
    // The names are short because tests put sockets here, whose paths end at 108 bytes.
    parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-')));
    process.on('exit', () => remove(parent));
  }
  const folder = fs.mkdtempSync(parent + path.sep);
  // Tests that change their user must still be able to reach it.
  for (const each of [parent, folder]) fs.chmodSync(each, 0o755);
  try {
    return await use(folder);
  } finally {
    remove(folder);
  }
}
