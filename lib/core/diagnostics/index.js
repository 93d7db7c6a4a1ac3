'use strict';

const { Channel, channel, findChannel } = require('./channel.js');
const { BoundedChannel, TracingChannel } = require('./tracing.js');

/** @param {string | symbol} name */
function hasSubscribers(name) {
  return findChannel(name)?.hasSubscribers ?? false;
}

/**
 * @param {string | symbol} name
 * @param {(message: any, name: string | symbol) => void} subscription
 */
function subscribe(name, subscription) {
  channel(name).subscribe(subscription);
}

/**
 * @param {string | symbol} name
 * @param {(message: any, name: string | symbol) => void} subscription
 */
function unsubscribe(name, subscription) {
  return channel(name).unsubscribe(subscription);
}

/** @param {ConstructorParameters<typeof TracingChannel>[0]} nameOrChannels */
function tracingChannel(nameOrChannels) {
  return new TracingChannel(nameOrChannels);
}

/** @param {ConstructorParameters<typeof BoundedChannel>[0]} nameOrChannels */
function boundedChannel(nameOrChannels) {
  return new BoundedChannel(nameOrChannels);
}

module.exports = {
  channel,
  hasSubscribers,
  subscribe,
  tracingChannel,
  unsubscribe,
  boundedChannel,
  Channel,
  BoundedChannel,
};
