'use strict';

// Vitest gives its scripts their source maps only if it finds a debugger listening. A simulated run
// needs them for the user's lines, so Vitest alone is told that there is one.

const NO_SERVER = 'ws://127.0.0.1:0/';
const FRAMES_TO_CALLER = 3;

function feignedUrl() {
  if (!binding('actor').isLaterActor()) return undefined;
  const frames = require('../../core/util/call-sites.js').getCallSites(FRAMES_TO_CALLER);
  const caller = frames.find(({ scriptName }) => !scriptName.startsWith('node:'));
  return caller?.scriptName.includes('/node_modules/vitest/') ? NO_SERVER : undefined;
}

module.exports = { feignedUrl };
