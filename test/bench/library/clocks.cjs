'use strict';
const N = 2500000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++)
    s += (performance.now() > 0) + (process.hrtime.bigint() > 0n) + (process.hrtime()[0] >= 0);
  console.log('clocks', s);
})();
