// Small objects to a Worker and back, a thousand at a time.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const [ROUNDS, AT_ONCE] = [100, 1000];

if (isMainThread) {
  const worker = new Worker(__filename);
  let [answers, sum] = [0, 0];
  const send = () => {
    for (let i = 0; i < AT_ONCE; i++) worker.postMessage({ i, name: 'job', input: [i, 2, 3] });
  };
  worker.on('message', ({ result }) => {
    sum += result;
    if (++answers % AT_ONCE !== 0) return;
    if (answers < ROUNDS * AT_ONCE) send();
    else worker.terminate().then(() => console.log('worker-messages', sum));
  });
  send();
} else {
  parentPort.on('message', ({ i, input }) => parentPort.postMessage({ i, result: input[0] % 7 }));
}
