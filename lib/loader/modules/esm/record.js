'use strict';

// A module of the engine, with the modules that it imports. The loader and node:vm share it.

const { settings } = require('../settings.js');

const compiler = binding('compiler');
const engine = binding('modules');

/** In the order that a module passes through them. */
const STATUSES = /** @type {const} */ ([
  'unlinked', 'linking', 'linked', 'evaluating', 'evaluated', 'errored',
]);

const { apply } = Reflect;
const { then } = Promise.prototype;

class ModuleRecord {
  /** @type {string} */
  url;
  /** @type {CompiledModule} */
  handle;
  /** @type {ModuleRecord[] | undefined} One for each request, once all are known. */
  dependencies;
  /** @type {object | undefined} What `import source` gives. */
  sourceObject;
  /** Whether the program starts with it. */
  isEntry = false;
  isSynthetic = false;
  /** @type {ModuleRequest[] | undefined} */
  #requests;

  /**
   * @param {string} url
   * @param {CompiledModule} handle
   */
  constructor(url, handle) {
    this.url = url;
    this.handle = handle;
  }

  /**
   * @param {SourceUnit} unit
   * @param {(meta: Record<string, unknown>) => void} fillMeta
   * @param {object} [realm] the global object of a vm context
   */
  static fromSource(unit, fillMeta, realm) {
    return new ModuleRecord(unit.filename, compiler.compileModule(unit, realm, fillMeta));
  }

  /**
   * A module with no source, whose exports are set by hand.
   * @param {string} url
   * @param {string[]} names distinct
   * @param {(record: ModuleRecord) => void} evaluate
   * @param {object} [realm]
   */
  static synthetic(url, names, evaluate, realm) {
    /** @type {ModuleRecord} */
    const record = new ModuleRecord(url, engine.synthesize(url, names, realm, () => {
      evaluate(record);
    }));
    record.dependencies = [];
    record.isSynthetic = true;
    return record;
  }

  get status() {
    return STATUSES[engine.status(this.handle)];
  }

  get requests() {
    this.#requests ??= engine.requests(this.handle).map(([specifier, attributes, isSource]) => {
      return { specifier, attributes, isSource };
    });
    return this.#requests;
  }

  get namespace() {
    return engine.namespace(this.handle);
  }

  get error() {
    return engine.exception(this.handle);
  }

  /** @param {ModuleRecord[]} dependencies in the order of the requests */
  link(dependencies) {
    const targets = this.requests.map(({ specifier, isSource }, index) => {
      const { handle, sourceObject } = dependencies[index];
      if (!isSource) return handle;
      if (sourceObject) return sourceObject;
      throw noSourcePhase(specifier, this.url);
    });
    engine.link(this.handle, targets);
    this.dependencies = dependencies;
  }

  /** Binds the imports of the whole graph, every module of which must be linked. */
  instantiate() {
    if (this.status !== 'unlinked') return;
    if (this.isEntry) settings.beforeEntry?.();
    engine.instantiate(this.handle);
  }

  /** This module and those that it leads to, without looking into any that has finished. */
  unfinishedGraph() {
    /** @type {Set<ModuleRecord>} */
    const graph = new Set([this]);
    for (const record of graph) {
      const { status } = record;
      if (status === 'evaluated' || status === 'errored') continue;
      record.dependencies?.forEach((dependency, index) => {
        if (!record.requests[index].isSource) graph.add(dependency);
      });
    }
    return graph;
  }

  /** The engine cannot start a graph that leads to a module that is on the call stack. */
  findRunning() {
    for (const record of this.unfinishedGraph()) {
      if (record.status === 'evaluating') return record;
    }
    return undefined;
  }

  /** @returns {Promise<void>} already settled, unless the graph awaits */
  evaluate() {
    return engine.evaluate(this.handle);
  }

  /** Evaluates a graph that does not await, and throws what it throws. */
  evaluateNow() {
    const outcome = this.evaluate();
    if (this.status !== 'errored') return;
    apply(then, outcome, [undefined, () => {}]);
    throw this.error;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setExport(name, value) {
    engine.setExport(this.handle, name, value);
  }
}

/**
 * @param {string} specifier
 * @param {string} url of the importer
 */
function noSourcePhase(specifier, url) {
  return require('../../../base/errors.js').codedError(
    SyntaxError,
    'ERR_SOURCE_PHASE_NOT_DEFINED',
    `Source phase import object is not defined for module "${specifier}" imported from ${url}`,
  );
}

module.exports = { ModuleRecord, noSourcePhase };
