'use strict';

module.exports = {
  ...require('../../internal/web/streams.js'),
  ...require('../../internal/web/text-streams.js'),
  ...require('../../internal/web/compression-streams.js'),
};
