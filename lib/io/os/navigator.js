'use strict';

const { illegalConstructor } = require('../../base/errors.js');
const { exposeInterface } = require('../../core/web/interfaces.js');

const CONSTRUCTING = Symbol('constructing');

/** Describes the runtime as Node would, since packages choose their code path by it. */
class Navigator {
  #userAgent = `Node.js/${Number.parseInt(process.versions.node, 10)}`;
  /** @type {readonly string[] | undefined} */
  #languages;

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
  }

  get hardwareConcurrency() {
    return require('./index.js').availableParallelism();
  }

  get locks() {
    return require('../../core/messaging/locks.js').locks;
  }

  get language() {
    return new Intl.Collator().resolvedOptions().locale;
  }

  get languages() {
    return this.#languages ??= Object.freeze([this.language]);
  }

  get userAgent() {
    return this.#userAgent;
  }

  get platform() {
    const os = require('./index.js');
    return `${os.type()} ${os.machine()}`;
  }
}

exposeInterface(Navigator);

module.exports = { Navigator, navigator: new Navigator(CONSTRUCTING) };
