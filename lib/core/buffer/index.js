'use strict';

const { Buffer } = require('./buffer.js');
const { atob, btoa, isAscii, isUtf8, transcode } = require('./conversions.js');
const { MAX_STRING_LENGTH } = require('./encodings.js');
const { MAX_LENGTH } = require('./memory.js');
const { printing } = require('./printing.js');
const { defineLazy } = require('../../base/lazy.js');
const { validateNumber } = require('../../base/validate.js');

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
defineLazy(buffer, 'Blob', () => require('./blob.js').Blob);
defineLazy(buffer, 'resolveObjectURL',
  () => require('./object-urls.js').resolveObjectURL);
defineLazy(buffer, 'File', () => require('./blob.js').File);

module.exports = buffer;
