'use strict';

// Starts a program through the ES module loader: its --import modules, then its entry.

const { reportUncaught } = require('../../../prelude/exceptions.js');
const { setEntryPending } = require('../../../prelude/exit.js');
const { codedError } = require('../../../base/errors.js');
const { pathToFileHref } = require('../../../core/url/file-url.js');
const { option, optionList } = require('../../../base/options.js');
const { toHref } = require('../href.js');
const { settings } = require('../settings.js');
const graph = require('./graph.js');
const { importDynamically, runGraph } = require('./loader.js');

/** @typedef {import('./record.js').ModuleRecord} ModuleRecord */

const TURNS_TO_REPORT = 2;

/** @type {ModuleRecord | undefined} */
let entry;

function warnOfUnsettledAwait() {
  if (!entry || option('--no-warnings')) return;
  for (const [url, line, column, text] of binding('modules').stalledAwaits(entry.handle)) {
    const place = `${url}:${line}\n${text}\n${' '.repeat(column)}^`;
    process.stderr.write(`Warning: Detected unsettled top-level await at ${place}\n\n\n\n`);
  }
}

/**
 * Calls `start` once the --import modules have run. Until it settles, the program is unfinished.
 * @param {() => unknown} start
 */
async function afterImports(start) {
  setEntryPending(true, warnOfUnsettledAwait);
  try {
    if (option('--loader')) require('../async-hooks/client.js').addLoaders(optionList('--loader'));
    for (const specifier of optionList('--import')) await importDynamically(specifier, '');
    await start();
    setEntryPending(false);
  } catch (error) {
    setEntryPending(false);
    reportUncaught(error, 'unhandledRejection');
  }
}

/** @param {() => ModuleRecord} fetchEntry */
function runEntryModule(fetchEntry) {
  afterImports(() => runGraph(() => {
    entry = fetchEntry();
    // A CommonJS file's facade has no code of the program's to stop in.
    entry.isEntry = !entry.isSynthetic;
    return entry;
  }, () => {}, TURNS_TO_REPORT));
}

/** @param {string} main a path, or a URL under --entry-url */
function runMainModule(main) {
  runEntryModule(() => {
    if (option('--input-type') !== undefined) {
      const message =
        '--input-type can only be used with string input via --eval, --print, or STDIN';
      throw codedError(Error, 'ERR_INPUT_TYPE_NOT_ALLOWED', message);
    }
    const url = option('--entry-url')
      ? require('../href.js').resolveHref(main, toHref(''))
      : pathToFileHref(main);
    return fetchMain(url);
  });
}

/** @param {string} url */
function fetchMain(url) {
  const resolved = graph.resolve(url, toHref(''), graph.NO_ATTRIBUTES, true);
  return graph.recordFor(resolved, graph.NO_ATTRIBUTES, true);
}

/** @param {string} url a worker's data: URL */
function runUrlModule(url) {
  runEntryModule(() => fetchMain(url));
}

/** @param {string} source from --eval or standard input */
function runSourceModule(source) {
  const url = `${toHref('')}[eval1]`;
  graph.setMainUrl(url);
  // As on Node, --inspect-brk does not stop in code that only its syntax shows to be a module.
  if (!option('--input-type')) settings.beforeEntry = undefined;
  runEntryModule(() => graph.recordFromSource(url, source));
}

module.exports = { afterImports, runMainModule, runSourceModule, runUrlModule };
