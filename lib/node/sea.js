'use strict';

const { unavailable } = require('../base/unavailable.js');

module.exports = {
  isSea: () => false,
  ...unavailable('sea', ['getAsset', 'getRawAsset', 'getAssetAsBlob', 'getAssetKeys']),
};
