'use strict';

const { validateObject } = require('../../base/validate.js');

/**
 * @typedef {object} Entry
 * @property {number} generatedLine
 * @property {number} generatedColumn
 * @property {string | undefined} originalSource
 * @property {number | undefined} originalLine
 * @property {number | undefined} originalColumn
 * @property {string | undefined} name
 */

/** @typedef {{ lines: number[][][], sources: string[], names: string[] }} Decoded */

/** @param {object} payload */
function copyPayload(payload) {
  return Object.fromEntries(Object.entries(payload).map(([key, value]) => {
    return [key, Array.isArray(value) ? [...value] : value];
  }));
}

/** A source map of version 3, decoded on first use. */
class SourceMap {
  #payload;
  #lineLengths;
  /** @type {Decoded | undefined} */
  #decoded;

  /**
   * @param {object} payload
   * @param {{ lineLengths?: number[] }} [options]
   */
  constructor(payload, { lineLengths } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyPayload(payload);
    this.#lineLengths = lineLengths && [...lineLengths];
  }

  get payload() {
    return copyPayload(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths && [...this.#lineLengths];
  }

  /** @returns {Decoded} */
  #decode() {
    const { FlattenMap, decodedMappings } = require('vendor:trace-mapping');
    const map = new FlattenMap({ sources: [], names: [], mappings: '', ...this.#payload });
    return { lines: decodedMappings(map), sources: map.sources, names: map.names };
  }

  /**
   * The last mapping at or before a position in the generated file. Both count from zero.
   * @param {number} lineOffset
   * @param {number} columnOffset
   * @returns {Partial<Entry>}
   */
  findEntry(lineOffset, columnOffset) {
    const { lines, sources, names } = this.#decoded ??= this.#decode();
    for (let line = Math.min(Math.floor(lineOffset), lines.length - 1); line >= 0; line--) {
      const segment =
        lines[line].findLast(([column]) => line < lineOffset || column <= columnOffset);
      if (segment === undefined) continue;
      const [generatedColumn, source, originalLine, originalColumn, name] = segment;
      return {
        generatedLine: line,
        generatedColumn,
        originalSource: sources[source],
        originalLine,
        originalColumn,
        name: names[name],
      };
    }
    return {};
  }

  /**
   * The original place of a call site. Lines and columns count from one.
   * @param {number} lineNumber
   * @param {number} columnNumber
   * @returns {{ name?: string, fileName?: string, lineNumber?: number, columnNumber?: number }}
   */
  findOrigin(lineNumber, columnNumber) {
    const entry = /** @type {Entry} */ (this.findEntry(lineNumber - 1, columnNumber - 1));
    if (entry.originalLine === undefined || entry.originalColumn === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}

module.exports = { SourceMap };
