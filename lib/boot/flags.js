'use strict';

// The flags that change what a program finds when it starts. It loads only if one is given.

const { option } = require('../base/options.js');

function chooseGlobals() {
  const { defineLazy } = require('../base/lazy.js');
  const removed = [
    ...(option('--no-experimental-global-navigator') ? ['navigator', 'Navigator'] : []),
    ...(option('--no-experimental-websocket') ? ['WebSocket', 'CloseEvent'] : []),
    ...(option('--no-experimental-webstorage')
      ? ['Storage', 'localStorage', 'sessionStorage']
      : []),
  ];
  for (const name of removed) Reflect.deleteProperty(globalThis, name);
  if (option('--experimental-eventsource')) {
    const load = () => /** @type {any} */ (require('../protocols/fetch/fetch.js')).EventSource;
    defineLazy(globalThis, 'EventSource', load, false);
  }
  for (const name of ['ffi', 'sqlite']) {
    if (option(`--no-experimental-${name}`)) require('../loader/modules/builtins.js').hide(name);
  }
}

function watchTheHeap() {
  const signal = option('--heapsnapshot-signal');
  if (signal && require('../base/thread.js').thread.id === 0) {
    require('../base/signals.js').toSignalNumber(signal);
    process.on(signal, () => require('../io/v8/heap-snapshot.js').writeHeapSnapshot());
  }
  const count = Number(option('--heapsnapshot-near-heap-limit') ?? 0);
  if (count !== 0) require('../io/v8/heap-snapshot.js').setHeapSnapshotNearHeapLimit(count);
}

function obeyFlags() {
  chooseGlobals();
  watchTheHeap();
  // Loading it sets the triggers.
  if (option('--report-on-signal') || option('--report-uncaught-exception')) {
    require('../loader/process/report.js');
  }
  if (option('--disable-proto')) require('../loader/vm/proto.js').disableProto(globalThis);
}

module.exports = { obeyFlags };
