// 2M immediates in batches of 500,000.
let calls = 0;
const count = () => { if (++calls % 5e5 === 0 && calls < 2e6) burst(); };
const burst = () => { for (let i = 0; i < 5e5; i++) setImmediate(count); };
burst();
process.on('exit', () => console.log(calls));
