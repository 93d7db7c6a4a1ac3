'use strict';

// Enough of a terminal to know what a person would see.

const UNIT = /\x1b\[([?\d;]*)([a-zA-Z])|\x1b\[?[?\d;]*$|[^]/gu;
const WIDE = /[\p{Script=Han}\p{Emoji_Presentation}]/u;

class Screen {
  /** Every row, with those that have scrolled away. A cell is `{ char, color }`. */
  rows = [[]];
  row = 0;
  column = 0;
  marksPastes = false;
  #color = '';
  #held = '';

  constructor(width, height) {
    this.width = width;
    this.height = height;
  }

  get lines() {
    return this.rows.map((cells) =>
      Array.from(cells, (cell) => cell?.char ?? ' ')
        .join('')
        .trimEnd(),
    );
  }

  get text() {
    return this.lines.join('\n').trimEnd();
  }

  /** The text on the cursor's row that has the given SGR code. */
  inColor(code, row = this.row) {
    return this.rows[row]
      .filter(({ color }) => color === code)
      .map(({ char }) => char)
      .join('');
  }

  #moveToRow(row) {
    this.row = Math.max(row, this.rows.length - this.height, 0);
    while (this.rows.length <= this.row) this.rows.push([]);
  }

  #control(parameter, command) {
    const count = Number.parseInt(parameter, 10) || 1;
    if (command === 'm') this.#color = /^(0|22|39)$/.test(parameter) ? '' : parameter;
    else if (parameter === '?2004') this.marksPastes = command === 'h';
    else if (command === 'A') this.#moveToRow(this.row - count);
    else if (command === 'B') this.#moveToRow(this.row + count);
    else if (command === 'C') this.column += count;
    else if (command === 'D') this.column -= count;
    else if (command === 'G') this.column = count - 1;
    else if (command === 'H')
      [this.row, this.column] = [Math.max(this.rows.length - this.height, 0), 0];
    else if (command === 'J' || command === 'K') this.rows[this.row].splice(this.column);
    else throw new Error(`unknown sequence ${parameter}${command}`);
    if (command === 'J') this.rows.fill(null, this.row + 1);
    this.rows = this.rows.map((cells) => cells ?? []);
  }

  #print(char) {
    const cells = WIDE.test(char) ? [char, ''] : [char];
    if (this.column + cells.length > this.width) {
      this.#moveToRow(this.row + 1);
      this.column = 0;
    }
    for (const each of cells)
      this.rows[this.row][this.column++] = { char: each, color: this.#color };
  }

  write(chunk) {
    const text = this.#held + chunk;
    this.#held = '';
    for (const [unit, parameter, command] of text.matchAll(UNIT)) {
      if (command) this.#control(parameter, command);
      else if (unit[0] === '\x1b') this.#held = unit;
      else if (unit === '\b') this.column--;
      else if (unit === '\r') this.column = 0;
      else if (unit === '\n') this.#moveToRow(this.row + 1);
      else this.#print(unit);
    }
  }
}

module.exports = { Screen };
