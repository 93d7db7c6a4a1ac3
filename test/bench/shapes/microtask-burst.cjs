// 2M queueMicrotask callbacks, queued 500,000 at a time.
let calls = 0;
const count = () => { if (++calls % 5e5 === 0 && calls < 2e6) setImmediate(burst); };
const burst = () => { for (let i = 0; i < 5e5; i++) queueMicrotask(count); };
burst();
process.on('exit', () => console.log(calls));
