// N timers of ten durations, all outstanding at once.
const count = Number(process.argv[2]);
let fired = 0;
const fire = () => { fired++; };
for (let i = 0; i < count; i++) setTimeout(fire, 1 + (i % 10));
process.on('exit', () => console.log(fired));
