'use strict';

const { unavailable } = require('../base/unavailable.js');

module.exports = {
  ...unavailable('inspector', ['open', 'waitForDebugger', 'Session']),
  // Programs ask these two whether a debugger is attached, and none ever is.
  url() {},
  close() {},
  console: unavailable('inspector.console', ['debug', 'error', 'info', 'log', 'warn']),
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
