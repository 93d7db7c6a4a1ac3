'use strict';

// Temporary projects, removed when the process ends.

const fs = require('node:fs');
const { createRequire } = require('node:module');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { run } = require('./run.js');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-test-')));
process.on('exit', () => fs.rmSync(root, { recursive: true }));

/** Writes the files, by relative path, into a new folder. An object is written as JSON. */
function project(files = {}) {
  const dir = fs.mkdtempSync(path.join(root, 'p'));
  const file = (name) => path.join(dir, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file(name)), { recursive: true });
    const isJson = typeof content === 'object' && !ArrayBuffer.isView(content);
    fs.writeFileSync(file(name), isJson ? JSON.stringify(content) : content);
  }
  return {
    dir,
    file,
    url: (name) => pathToFileURL(file(name)).href,
    require: createRequire(file('test.js')),
    import: (name, options) => import(pathToFileURL(file(name)).href, options),
    run: (args, options) => run(args, { cwd: dir, ...options }),
  };
}

module.exports = { project };
