'use strict';
const N = 750000;
let s = 0;
(async () => {
  process.env.FOO = 'bar';
  for (let i = 0; i < N; i++) {
    s += process.env.FOO.length + (process.env.NOPE ? 0 : 1) + (process.cwd() ? 1 : 0);
    if (i % 500 === 0) s += { ...process.env }.FOO.length;
  }
  console.log('process-env', s);
})();
