// An expectations file: one known failure a line, as NAME or NAME<tab>REASON, and # comments.
import fs from 'node:fs';

import { readText, splitFields } from '../text-file.mjs';

const nameOn = (line) => splitFields(line)[0];

export class Expectations {
  #lines;
  #failing;

  /** With no file, every case is expected to pass. */
  constructor(file) {
    const text = file === undefined ? '' : readText(file).trimEnd();
    this.#lines = text === '' ? [] : text.split('\n');
    this.#failing = new Set(this.#lines.map(nameOn));
  }

  isExpected({ name, status }) {
    return this.#failing.has(name) === (status !== 'pass');
  }

  /** Drops what passed and adds what failed. Comments, reasons and cases not run are kept. */
  writeUpdated(file, results) {
    const surprises = results.filter((result) => !this.isExpected(result));
    const { passed = [], failed = [] } =
      Object.groupBy(surprises, ({ status }) => (status === 'pass' ? 'passed' : 'failed'));
    const mended = new Set(passed.map(({ name }) => name));
    const lines = [
      ...this.#lines.filter((line) => !mended.has(nameOn(line))),
      ...failed.map(({ name, reason }) => `${name}\t${reason}`),
    ];
    fs.writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
  }
}
