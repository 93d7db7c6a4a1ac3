// Shows results as they arrive: each surprise on stdout, and a progress line on stderr.
import { stripVTControlCharacters } from 'node:util';

const BRIEF_LINES = 14;
const BRIEF_COLUMNS = 200;
/** A log has no line to redraw, so it gets a new one this often. */
const LOG_INTERVAL_MS = 15_000;

function abridge(text) {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const shown = lines.slice(0, BRIEF_LINES)
    .map((line) => (line.length > BRIEF_COLUMNS ? `${line.slice(0, BRIEF_COLUMNS)}...` : line));
  if (lines.length > BRIEF_LINES) {
    shown.push(`(${lines.length - BRIEF_LINES} more lines with --verbose)`);
  }
  return shown.join('\n');
}

function formatResult({ name, status, reason, details, expected }, verbose) {
  if (status === 'pass') return `${expected ? 'pass' : 'UNEXPECTED PASS'} ${name}`;
  if (expected) return `known failure ${name} (${reason})`;
  const blocks = details
    .map((text) => stripVTControlCharacters(text).trimEnd())
    .map((text) => (verbose ? text : abridge(text)).replace(/^/gm, '    '));
  return [`FAIL ${name} (${reason})`, ...blocks].join('\n');
}

export class Progress {
  #total;
  #verbose;
  #done = 0;
  #failed = 0;
  #lastLogged = performance.now();

  constructor(total, verbose) {
    this.#total = total;
    this.#verbose = verbose;
  }

  add(result) {
    this.#done++;
    if (result.status !== 'pass') this.#failed++;
    this.clear();
    if (this.#verbose || !result.expected) console.log(formatResult(result, this.#verbose));

    const line = `[${this.#done}/${this.#total}] ${this.#failed} failing`;
    if (process.stderr.isTTY) {
      process.stderr.write(line);
    } else if (performance.now() - this.#lastLogged > LOG_INTERVAL_MS) {
      this.#lastLogged = performance.now();
      console.error(line);
    }
  }

  clear() {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
