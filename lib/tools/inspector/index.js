'use strict';

const { unavailable } = require('../../base/unavailable.js');
const { engineConsole } = require('./console.js');
const { close, open, url, waitForDebugger } = require('./listening.js');
const { Session } = require('./session.js');

module.exports = {
  open,
  close,
  url,
  waitForDebugger,
  console: engineConsole,
  Session,
  Network: unavailable('inspector.Network', [
    'requestWillBeSent', 'responseReceived', 'dataSent', 'dataReceived', 'loadingFinished',
    'loadingFailed', 'webSocketCreated', 'webSocketHandshakeResponseReceived', 'webSocketClosed',
  ]),
  NetworkResources: unavailable('inspector.NetworkResources', ['put']),
  DOMStorage: unavailable('inspector.DOMStorage', [
    'domStorageItemAdded', 'domStorageItemRemoved', 'domStorageItemUpdated',
    'domStorageItemsCleared', 'registerStorage',
  ]),
};
