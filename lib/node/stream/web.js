'use strict';

module.exports = {
  ...require('../../internal/web/streams.js').classes,
  ...require('../../internal/web/text-streams.js'),
  ...require('../../internal/web/compression-streams.js'),
};
