// 4M ticks, queued 500,000 at a time: the queue grows wide instead of being reused.
let calls = 0;
const count = () => { if (++calls % 5e5 === 0 && calls < 4e6) setImmediate(burst); };
const burst = () => { for (let i = 0; i < 5e5; i++) process.nextTick(count); };
burst();
process.on('exit', () => console.log(calls));
