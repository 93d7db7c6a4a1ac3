'use strict';
const N = 23;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const m = new Map();
    for (let j = 0; j < 50000; j++) m.set('k' + j, { j, a: [j] });
    s += m.size;
  }
  console.log('gc-churn', s);
})();
