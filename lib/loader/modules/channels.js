'use strict';

// The tracing channels module.require and module.import. Until node:diagnostics_channel is loaded
// nobody can be listening, so the loaders go without them.

const { TracingChannel } = require('../../core/diagnostics/tracing.js');
const { settings } = require('./settings.js');

function attachModuleChannels() {
  settings.requireChannel = new TracingChannel('module.require');
  settings.importChannel = new TracingChannel('module.import');
}

module.exports = { attachModuleChannels };
