'use strict';

// Turns a place in a script that was compiled from another language into a line of its source.

/** @type {Map<string, (line: number, column: number) => string | undefined>} */
const translators = new Map();

/**
 * @param {string} script
 * @param {string} sourceMapURL
 * @returns {(line: number, column: number) => string | undefined}
 */
function makeTranslator(script, sourceMapURL) {
  const { toHref, toPathOrHref } = require('../../loader/modules/href.js');
  const { readMap } = require('../../loader/modules/source-maps.js');
  let map;
  try {
    const url = script.startsWith('file:') ? script : toHref(script);
    map = readMap(url, { source: '', sourceMapURL });
  } catch {
    // The script's own lines are then the best there is.
    return () => undefined;
  }
  return (line, column) => {
    const { originalSource, originalLine } = map.findEntry(line - 1, column - 1);
    return originalSource && `${toPathOrHref(originalSource)}:${originalLine + 1}`;
  };
}

/** The source maps of one run. */
class Sites {
  /** @type {Map<string, string>} By script. */
  #urls = new Map();
  /** @type {Map<string, string>} */
  #known = new Map();

  /** @param {string} script @param {string} url */
  addMap(script, url) {
    this.#urls.set(script, url);
  }

  /** @param {string} site With a column only if its script has a map. */
  original(site) {
    if (this.#urls.size === 0) return site;
    if (!this.#known.has(site)) this.#known.set(site, this.#translate(site));
    return this.#known.get(site);
  }

  /** @param {string} site */
  #translate(site) {
    const [, script, line, column] = /^(.*):(\d+):(\d+)$/s.exec(site) ?? [];
    const url = this.#urls.get(script);
    if (url === undefined) return site;
    const name = `${script} ${url}`;
    if (!translators.has(name)) translators.set(name, makeTranslator(script, url));
    return translators.get(name)(+line, +column) ?? `${script}:${line}`;
  }
}

module.exports = { Sites };
