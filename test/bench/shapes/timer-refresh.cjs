// 5M refreshes of 10,000 timers, as idle deadlines get on busy sockets. Each then fires once.
let fired = 0;
const timers = Array.from({ length: 10000 }, (_, i) => setTimeout(() => fired++, 1 + (i % 4)));
for (let i = 0; i < 5e6; i++) timers[(i * 7919) % timers.length].refresh();
process.on('exit', () => console.log(fired));
