'use strict';

// Turns what a terminal sends into keys. The sequences are those of xterm, rxvt, PuTTY and the
// Linux console.

/**
 * @typedef {object} Key
 * @property {string} [sequence]
 * @property {string} [name]
 * @property {boolean} [ctrl]
 * @property {boolean} [meta]
 * @property {boolean} [shift]
 * @property {string} [code]
 */

const ESC = '\x1b';

const UNFINISHED = /\x1b\x1b?(?:O\d?|\[\[?[\d;]*)?$/y;
const ESCAPED = /\x1b\x1b?(?:(O)(\d?)([^])|(\[\[?)([\d;]*)([^])|([^]))/uy;

/** @type {Record<string, string>} The last character of `ESC [ x` and `ESC O x`. */
const BY_LETTER = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
};

/** @type {Record<string, string>} The number in `ESC [ n ~`. */
const BY_NUMBER = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
  ...Object.fromEntries(
    [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((number, i) => [number, `f${i + 1}`]),
  ),
};

/** @type {Record<string, string>} */
const BY_CHARACTER = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESC]: 'escape',
  ' ': 'space',
};

/**
 * @param {string} sequence
 * @param {string} introducer `O`, `[` or `[[`.
 * @param {string} parameters
 * @param {string} final
 * @returns {Key}
 */
function functionKey(sequence, introducer, parameters, final) {
  const isNumbered = parameters !== '' && introducer !== 'O' && '~$^'.includes(final);
  const numbers = parameters.split(';');
  const modifierAt = isNumbered || numbers.length > 1 ? 1 : 0;
  const hasModifier =
    /^\d?$/.test(numbers[modifierAt] ?? '') && (isNumbered || /[a-z]/i.test(final));
  const modifiers = hasModifier ? Number(numbers[modifierAt] || 1) - 1 : 0;
  const code = introducer + (isNumbered ? numbers[0] : hasModifier ? '' : parameters) + final;
  const key = {
    sequence,
    name: 'undefined',
    ctrl: Boolean(modifiers & 4),
    meta: Boolean(modifiers & 10),
    shift: Boolean(modifiers & 1),
    code,
  };
  if (isNumbered && BY_NUMBER[numbers[0]] !== undefined) {
    key.name = BY_NUMBER[numbers[0]];
    key.shift ||= final === '$';
    key.ctrl ||= final === '^';
  } else if (/^\[\[[A-E]$/.test(code)) {
    key.name = `f${'ABCDE'.indexOf(final) + 1}`;
  } else if (/^[[O][a-e]$/.test(code)) {
    key.name = BY_LETTER[final.toUpperCase()];
    key[introducer === 'O' ? 'ctrl' : 'shift'] = true;
  } else if (code === '[Z') {
    key.name = 'tab';
    key.shift = true;
  } else if (code.length === 2) {
    key.name = BY_LETTER[final] ?? key.name;
  }
  return key;
}

/**
 * @param {string} sequence
 * @param {string} char
 * @param {boolean} meta
 * @returns {Key}
 */
function characterKey(sequence, char, meta) {
  /** @type {Key} */
  const key = { sequence, name: BY_CHARACTER[char], ctrl: false, meta, shift: false };
  if (key.name !== undefined) return key;
  if (char <= '\x1a' && !meta) {
    key.name = String.fromCharCode(char.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[\da-zA-Z]$/.test(char)) {
    key.name = char.toLowerCase();
    key.shift = key.name !== char;
  }
  return key;
}

class KeyDecoder {
  /** The start of an escape sequence whose end has not arrived. */
  #held = '';

  /** Whether all that is held is the Escape key itself, if nothing follows soon. */
  get holdsEscape() {
    return this.#held.endsWith(ESC);
  }

  /** @returns {Key} */
  releaseEscape() {
    const key = characterKey(this.#held, ESC, true);
    this.#held = '';
    return key;
  }

  /**
   * @param {string} chunk
   * @returns {Key[]}
   */
  decode(chunk) {
    const text = this.#held + chunk;
    this.#held = '';
    const keys = [];
    for (let at = 0; at < text.length;) {
      const char = String.fromCodePoint(/** @type {number} */ (text.codePointAt(at)));
      if (char !== ESC) {
        keys.push(characterKey(char, char, false));
        at += char.length;
        continue;
      }
      UNFINISHED.lastIndex = ESCAPED.lastIndex = at;
      if (UNFINISHED.test(text)) {
        this.#held = text.slice(at);
        break;
      }
      const match = /** @type {string[]} */ (ESCAPED.exec(text));
      const [sequence] = match;
      const [introducer, parameters, final] = match.slice(match[1] ? 1 : 4);
      if (introducer === undefined) keys.push(characterKey(sequence, match[7], true));
      else keys.push(functionKey(sequence, introducer, parameters, final));
      at += sequence.length;
    }
    return keys;
  }
}

module.exports = { KeyDecoder };
