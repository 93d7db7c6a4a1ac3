'use strict';

// gyre is never a single executable application.

const { codedError } = require('../base/errors.js');

/** @returns {never} */
function getAsset() {
  throw codedError(Error, 'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION',
    'Operation cannot be invoked when not in a single-executable application');
}

module.exports = {
  isSea: () => false, getAsset, getRawAsset: getAsset, getAssetAsBlob: getAsset,
  getAssetKeys: getAsset,
};
