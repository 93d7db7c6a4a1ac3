'use strict';

const { unavailable } = require('../base/unavailable.js');

const NUMBER_TYPES = [8, 16, 32, 64]
  .flatMap((bits) => [`Int${bits}`, `Uint${bits}`])
  .concat('Float32', 'Float64');

module.exports = {
  ...unavailable('ffi', [
    'DynamicLibrary', 'dlopen', 'dlclose', 'dlsym', 'getCurrentEventLoop', 'getRawPointer',
    'exportArrayBuffer', 'exportArrayBufferView', 'exportString', 'exportBuffer',
    'toString', 'toArrayBuffer', 'toBuffer',
    ...NUMBER_TYPES.flatMap((type) => [`get${type}`, `set${type}`]),
  ]),
  suffix: 'so',
  types: {},
};
