'use strict';

const { BroadcastChannel } = require('../messaging/broadcast.js');
const { MessageEvent } = require('../messaging/message-event.js');
const { MessageChannel, MessagePort, receiveMessageOnPort } = require('../messaging/port.js');

module.exports = {
  BroadcastChannel, MessageChannel, MessageEvent, MessagePort, receiveMessageOnPort,
};
