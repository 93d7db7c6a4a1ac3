// S34: after the exit listeners, microtasks run and rejections are processed, but ticks are not.
const log = console.log;
const early = Promise.reject('early');
process.on('unhandledRejection', (reason) => {
  log('unhandled', reason);
  queueMicrotask(() => log('microtask after', reason));
});
process.on('rejectionHandled', () => log('handled late'));
process.on('exit', () => {
  process.nextTick(() => log('tick'));
  early.catch(() => log('caught'));
  Promise.reject('late');
});
