'use strict';

const { unavailable } = require('../internal/unavailable.js');

module.exports = {
  isSea: () => false,
  ...unavailable('sea', ['getAsset', 'getRawAsset', 'getAssetAsBlob', 'getAssetKeys']),
};
