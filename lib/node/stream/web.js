'use strict';

module.exports = {
  ...require('../../core/web/streams.js').classes,
  ...require('../../core/web/text-streams.js'),
  ...require('../../io/zlib/compression-streams.js'),
};
