// 1,000 chains that pass six arguments through 3,000 ticks, 1,000 immediates and 100 timers each.
let sum = 0;
function step(left, a, b, c, d, e) {
  sum += a + b + c + d + e;
  if (left > 1100) process.nextTick(step, left - 1, b, c, d, e, a);
  else if (left > 100) setImmediate(step, left - 1, b, c, d, e, a);
  else if (left > 0) setTimeout(step, 1, left - 1, b, c, d, e, a);
}
for (let i = 0; i < 1000; i++) step(4100, 1, 2, 3, 4, 5);
process.on('exit', () => console.log(sum));
