// N ticks, all queued at once.
const count = Number(process.argv[2]);
let calls = 0;
const step = (amount) => { calls += amount; };
for (let i = 0; i < count; i++) process.nextTick(step, 1);
process.on('exit', () => console.log(calls));
