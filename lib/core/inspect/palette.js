'use strict';

// `inspect.colors` and `inspect.styles`. Scripts edit both, so they are read at every use.

/** @type {Record<string, [open: number, close: number]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});

const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
HUES.forEach((hue, i) => (colors[hue.toLowerCase()] = [30 + i, 39]));
HUES.forEach((hue, i) => (colors[`bg${hue}`] = [40 + i, 49]));
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
HUES.forEach((hue, i) => (colors[i ? `${hue.toLowerCase()}Bright` : 'gray'] = [90 + i, 39]));
HUES.forEach((hue, i) => (colors[i ? `bg${hue}Bright` : 'bgGray'] = [100 + i, 49]));

const ALIASES = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const [name, aliases] of Object.entries(ALIASES)) {
  for (const alias of aliases) {
    Object.defineProperty(colors, alias, {
      get() {
        return this[name];
      },
      set(codes) {
        this[name] = codes;
      },
      configurable: true,
    });
  }
}

const REGEXP_COLORS = ['green', 'red', 'yellow', 'cyan', 'magenta'];

/** @param {string} text */
function highlightRegExp(text) {
  const chosen = highlightRegExp.colors?.filter((name) => colors[name] !== undefined);
  const cycle = chosen?.length > 0 ? chosen : REGEXP_COLORS;
  return require('./regexp-parts.js')
    .splitRegExp(text)
    .map(({ part, level }) => paint(part, colors[cycle[Math.max(level, 0) % cycle.length]]))
    .join('');
}
highlightRegExp.colors = [...REGEXP_COLORS];

/** @type {Record<string, string | ((text: string) => string)>} */
const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: highlightRegExp,
  module: 'underline',
});

/**
 * @param {string} text
 * @param {[number, number] | undefined} codes
 */
function paint(text, codes) {
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

module.exports = { colors, paint, styles };
