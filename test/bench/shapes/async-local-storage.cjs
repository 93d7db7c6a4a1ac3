// 1,000 tasks, each reading its own store after a promise, a tick and an immediate, 500 times.
const { AsyncLocalStorage } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
let matches = 0;
async function task(id) {
  const check = () => { if (storage.getStore() === id) matches++; };
  const through = (schedule) => new Promise((resolve) => schedule(() => resolve(check())));
  for (let i = 0; i < 500; i++) {
    await null;
    check();
    await through(process.nextTick);
    await through(setImmediate);
  }
}
for (let id = 0; id < 1000; id++) storage.run(id, task, id);
process.on('exit', () => console.log(matches));
