// 2M timeouts of 50,000 durations set and cleared, with 10,000 outstanding: nearly a list each.
const ring = new Array(10000).fill(null);
let fired = 0;
const fire = () => { fired++; };
for (let i = 0; i < 2e6; i++) {
  const slot = i % ring.length;
  clearTimeout(ring[slot]);
  ring[slot] = setTimeout(fire, 30000 + (i * 7919) % 50000);
}
ring.forEach((timer) => clearTimeout(timer));
for (let i = 0; i < 1e5; i++) setTimeout(fire, 1 + (i * 31) % 100);
process.on('exit', () => console.log(fired));
