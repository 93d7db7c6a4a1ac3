// S17, S14: a timer that is cleared after it fired calls nothing when refreshed, but it waits again.
// Its list is then older than the 1 ms list, so the longer timer goes first.
const log = console.log;
const spin = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
const waiting = () => process.getActiveResourcesInfo().filter((type) => type === 'Timeout').length;
const spent = setTimeout(() => setImmediate(() => {
  clearTimeout(spent);
  spent.refresh();
  log('refreshed', waiting());
  clearTimeout(spent);
  log('cleared again', waiting());
  spin(4);
  setTimeout(log, 1, '1 ms');
  setTimeout(() => {
    log('2 ms');
    setImmediate(() => {
      spent.refresh();
      clearTimeout(Number(spent));
      log('cleared by id', waiting());
    });
  }, 2);
  spin(4);
}), 2);
process.on('exit', () => log('left', waiting()));
