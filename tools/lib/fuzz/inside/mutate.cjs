// Damages text. Binary input is text here too, with a character for each byte.
'use strict';

const { below, chance, pick } = require('./random.cjs');

const LONGEST = 1 << 17;
const PIECES = [
  ...'\0\t\n\r "\'`\\/.:;,=?&#%@*+-[]{}()<>|$~', '\r\n', '\x1b[', '\x7f', '\x80', '\xff', '\ufeff',
  '\ud800', 'é', '😀', '..', '%2e', '%zz', '__proto__', 'null', '[]', '{}',
];
const NUMBERS = ['0', '-1', '1e9', '0.5', '4294967296', '18446744073709551616', 'ffffffffffffffff'];

/** Each takes the text before a place, a short piece there, and the samples. */
const EDITS = [
  () => '',
  (piece) => pick(PIECES) + piece,
  () => pick(PIECES),
  (piece) => String.fromCharCode(below(256)) + piece.slice(1),
  (piece) => piece.repeat(pick([2, 2, 3, 40, 3000])),
  (piece, samples) => pick(samples).slice(below(40)).slice(0, below(60)) + piece,
];

function edit(text, samples) {
  if (chance(4)) return text.slice(0, below(text.length + 1));
  const numbers = chance(15) ? [...text.matchAll(/\d+/g)] : [];
  if (numbers.length > 0) {
    const { index, 0: digits } = pick(numbers);
    return text.slice(0, index) + pick(NUMBERS) + text.slice(index + digits.length);
  }
  const start = below(text.length + 1);
  const end = start + 1 + below(chance(70) ? 2 : 12);
  return text.slice(0, start) + pick(EDITS)(text.slice(start, end), samples) + text.slice(end);
}

/** One of the samples, with a few edits. */
function mutate(samples) {
  let text = pick(samples);
  do text = edit(text, samples).slice(0, LONGEST);
  while (chance(55));
  return text;
}

/** The bytes of `text`, in chunks that end at random places. */
function inChunks(text) {
  const bytes = Buffer.from(text, 'latin1');
  const cuts = [0, below(bytes.length + 1), below(bytes.length + 1), bytes.length].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
}

module.exports = { inChunks, mutate };
