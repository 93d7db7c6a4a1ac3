// Reads the harness's input files, with or without a byte order mark and CRLF line ends.
import fs from 'node:fs';

export function readText(file) {
  return new TextDecoder().decode(fs.readFileSync(file)).replaceAll('\r\n', '\n');
}

/** Splits a line at tabs. A blank line or a # comment has no fields. */
export function splitFields(line) {
  const text = line.trim();
  return text === '' || text.startsWith('#') ? [] : text.split('\t').map((field) => field.trim());
}
