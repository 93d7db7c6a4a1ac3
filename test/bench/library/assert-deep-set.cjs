'use strict';
const N = 1400;
let s = 0;
(async () => {
  const A = require('assert'),
    m = () => Array.from({ length: 1000 }, (_, i) => ({ i })),
    a = new Set(m()),
    b = new Set(m().reverse());
  for (let i = 0; i < N; i++) {
    A.deepStrictEqual(a, b);
    s++;
  }
  console.log('assert-deep-set', s);
})();
