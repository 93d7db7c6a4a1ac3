'use strict';

// The `console.*` diagnostics channels. Nobody can subscribe before node:diagnostics_channel has
// loaded, so that module attaches them and the console never has to load it.

/** @type {Record<string, { hasSubscribers: boolean, publish(message: unknown): void }>} */
const channels = Object.create(null);

/** @param {(name: string) => typeof channels[string]} channel */
function attachConsoleChannels(channel) {
  for (const method of ['log', 'info', 'debug', 'warn', 'error']) {
    channels[method] = channel(`console.${method}`);
  }
}

/**
 * @param {string} method
 * @param {unknown[]} args
 */
function publish(method, args) {
  const channel = channels[method];
  if (channel?.hasSubscribers) channel.publish(args);
}

module.exports = { attachConsoleChannels, publish };
