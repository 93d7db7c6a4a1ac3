'use strict';

const { Buffer } = require('../internal/buffer/buffer.js');
const { atob, btoa, isAscii, isUtf8, transcode } = require('../internal/buffer/conversions.js');
const { MAX_STRING_LENGTH } = require('../internal/buffer/encodings.js');
const { MAX_LENGTH } = require('../internal/buffer/memory.js');
const { printing } = require('../internal/buffer/printing.js');
const { defineLazy } = require('../internal/lazy.js');
const { validateNumber } = require('../internal/validate.js');

const buffer = {
  Buffer,
  transcode,
  isUtf8,
  isAscii,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return printing.maxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    validateNumber(count, 'INSPECT_MAX_BYTES', 0);
    printing.maxBytes = count;
  },
};
defineLazy(buffer, 'Blob', () => require('../internal/buffer/blob.js').Blob);
defineLazy(buffer, 'resolveObjectURL',
  () => require('../internal/buffer/object-urls.js').resolveObjectURL);
defineLazy(buffer, 'File', () => require('../internal/buffer/blob.js').File);

module.exports = buffer;
