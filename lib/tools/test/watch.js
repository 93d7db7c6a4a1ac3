'use strict';

// `--test --watch`: runs a test file again when it changes, or any file that it loaded does.

const { basename, resolve } = require('../../base/path/posix.js');
const fs = require('../../io/fs/index.js');
const { Watcher } = require('../watch/watcher.js');

/** @typedef {import('./run.js').Settings} Settings */

/** Those in which a new test file may appear. @param {string} cwd */
function foldersOf(cwd) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  return [cwd, ...fs.globSync('**/', { cwd, exclude })].map((path) => resolve(cwd, path));
}

/**
 * Ends when the run's signal aborts.
 * @param {Settings} settings
 * @param {import('./report.js').Sink} sink
 * @param {(settings: Settings, sink: import('./report.js').Sink) => Promise<void>} runOnce
 */
async function watchFiles(settings, sink, runOnce) {
  const { cwd, signal, findFiles } = settings;
  /** @type {Map<string, Set<string>>} What each test file loaded when it last ran. */
  const loaded = new Map();
  /** @type {Set<string>} */
  const changed = new Set();
  let wake = () => {};
  const watcher = new Watcher((paths) => {
    for (const path of paths) changed.add(path);
    wake();
  });
  signal?.addEventListener('abort', () => wake());

  /** @type {Settings['onLoading']} */
  const onLoading = (name, path) => {
    loaded.get(name)?.add(path);
    watcher.addFile(path);
  };
  const isStale = (/** @type {string} */ name) => !loaded.get(name)?.isDisjointFrom(changed);

  for (let isFirst = true; !signal?.aborted; isFirst = false) {
    if (findFiles) for (const folder of foldersOf(cwd)) watcher.addFolder(folder, false);
    const all = findFiles?.() ?? settings.files;
    const files = settings.isolation === 'none' && all.some(isStale) ? all : all.filter(isStale);
    changed.clear();
    if (files.length > 0 || isFirst) {
      if (!isFirst) sink.write({ type: 'test:watch:restarted', data: {} });
      for (const name of files) {
        loaded.set(name, new Set());
        onLoading(name, resolve(cwd, name));
      }
      await runOnce({ ...settings, files, onLoading }, { write: sink.write, end() {} });
      sink.write({ type: 'test:watch:drained', data: {} });
    }
    if (changed.size === 0 && !signal?.aborted) await new Promise((done) => (wake = () => done(0)));
  }
  watcher.close();
}

module.exports = { watchFiles };
