'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

// Makes a temporary folder, removed after the test, and returns a function that gives paths in it.
// A key ending in "/" is a directory, and a value starting with "->" is a link.
function folder(t, files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-test-')));
  t.after(() => fs.rmSync(root, { recursive: true, force: true }));
  const at = (name = '') => path.join(root, name);
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(name.endsWith('/') ? at(name) : path.dirname(at(name)), { recursive: true });
    if (name.endsWith('/')) continue;
    if (contents.startsWith?.('->')) fs.symlinkSync(contents.slice(2), at(name));
    else fs.writeFileSync(at(name), contents);
  }
  return at;
}

module.exports = { folder };
