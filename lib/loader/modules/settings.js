'use strict';

const { option, optionList } = require('../../base/options.js');

/** What the command line says about module loading, and the facilities switched on since. */
const settings = {
  preserveSymlinks: false,
  preserveSymlinksMain: false,
  detectModule: true,
  requireModule: true,
  stripTypes: true,
  /** @type {string[]} */
  requireConditions: [],
  /** @type {string[]} */
  importConditions: [],
  /** @type {typeof import('./hooks.js') | undefined} Set while any hook is registered. */
  hooks: undefined,
  /** @type {Record<'resolve' | 'load', import('./hooks.js').Step> | undefined} Once it runs. */
  hooksThread: undefined,
  /** @type {typeof import('./async-hooks/own-imports.js') | undefined} Set only on that thread. */
  asyncHooks: undefined,
  /** @type {typeof import('../../tools/test/mock-modules.js') | undefined} While any is mocked. */
  mocks: undefined,
  /** @type {import('../../core/diagnostics/tracing.js').TracingChannel | undefined} */
  requireChannel: undefined,
  /** @type {import('../../core/diagnostics/tracing.js').TracingChannel | undefined} */
  importChannel: undefined,
  /** @type {((location: string) => string) | undefined} Maps an uncaught error's line of source. */
  mapLocation: undefined,
  /** @type {import('./compile-cache.js').CompileCache | undefined} */
  compileCache: undefined,
  /** @type {((unit: SourceUnit) => void) | undefined} Told of each module that is compiled. */
  onCompiled: undefined,
  /** @type {((unit: SourceUnit) => void) | undefined} Likewise, while coverage is taken. */
  onCovered: undefined,
  /** @type {((name: string) => void) | undefined} Told of each module's path or URL. */
  onLoading: undefined,
  /** @type {(() => void) | undefined} Its last act may be to have a debugger stop the next call. */
  beforeEntry: undefined,
};

function readSettings() {
  settings.preserveSymlinks =
    Boolean(option('--preserve-symlinks')) || process.env.NODE_PRESERVE_SYMLINKS === '1';
  settings.preserveSymlinksMain = Boolean(option('--preserve-symlinks-main'));
  settings.detectModule = !option('--no-experimental-detect-module');
  settings.requireModule = !option('--no-require-module');
  settings.stripTypes = !option('--no-strip-types');

  const addons = option('--no-addons') ? [] : ['node-addons'];
  const sync = settings.requireModule ? ['module-sync'] : [];
  const custom = optionList('--conditions');
  settings.requireConditions = ['require', 'node', ...addons, ...custom, ...sync];
  settings.importConditions = ['node', 'import', ...sync, ...addons, ...custom];
}

module.exports = { settings, readSettings };
