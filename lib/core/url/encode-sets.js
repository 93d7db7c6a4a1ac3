'use strict';

// Percent-encoding, with the URL Standard's sets of what each part of a URL must not hold.

const FRAGMENT = 1;
const QUERY = 2;
const SPECIAL_QUERY = 4;
const PATH = 8;
const USERINFO = 16;
const FORM = 32;
/** Only controls and what is not ASCII, which every set has. */
const CONTROLS = 64;

const SPACE = 0x20;
const DELETE = 0x7f;
/** Below it, UTF-8 is quicker to work out than to ask for. */
const TWO_BYTES_END = 0x800;

/** For each ASCII character, the sets that have it. */
const SETS_OF = new Uint8Array(0x80).fill(0xff, 0, SPACE).fill(0xff, DELETE);
for (const [characters, sets] of /** @type {const} */ ([
  [' "<>', FRAGMENT | QUERY | SPECIAL_QUERY | PATH | USERINFO | FORM],
  ['#', QUERY | SPECIAL_QUERY | PATH | USERINFO | FORM],
  ['`', FRAGMENT | PATH | USERINFO | FORM],
  ["'", SPECIAL_QUERY | FORM],
  ['?^{}', PATH | USERINFO | FORM],
  ['/:;=@[\\]|', USERINFO | FORM],
  ['$%&+,!()~', FORM],
])) {
  for (let i = 0; i < characters.length; i++) SETS_OF[characters.charCodeAt(i)] = sets;
}

const ESCAPES = Array.from({ length: 0x100 },
  (_, byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`);

/**
 * @param {string} text It must be well formed.
 * @param {number} set
 */
function percentEncode(text, set) {
  let result = '';
  let copied = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code <= DELETE && (SETS_OF[code] & set) === 0) continue;
    result += text.slice(copied, i);
    if (code <= DELETE) {
      result += code === SPACE && set === FORM ? '+' : ESCAPES[code];
    } else if (code < TWO_BYTES_END) {
      result += ESCAPES[0xc0 | code >> 6] + ESCAPES[0x80 | code & 0x3f];
    } else {
      const start = i;
      while (i + 1 < text.length && text.charCodeAt(i + 1) > DELETE) i++;
      result += encodeURIComponent(text.slice(start, i + 1));
    }
    copied = i + 1;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

module.exports = { CONTROLS, FORM, FRAGMENT, PATH, QUERY, SPECIAL_QUERY, USERINFO, percentEncode };
