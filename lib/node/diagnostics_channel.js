'use strict';

const diagnostics = require('../core/diagnostics/index.js');

// Until now nobody could subscribe, so these two have published nothing.
require('../loader/modules/channels.js').attachModuleChannels();
require('../io/console/channels.js').attachConsoleChannels(diagnostics.channel);

module.exports = diagnostics;
