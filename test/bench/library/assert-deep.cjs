'use strict';
const N = 2500;
let s = 0;
(async () => {
  const A = require('assert'),
    m = () =>
      Array.from({ length: 100 }, (_, i) => ({
        i,
        t: 'x' + i,
        a: [1, 2, { b: i }],
        d: new Date(i),
        m: new Set([i]),
      })),
    a = m(),
    b = m();
  for (let i = 0; i < N; i++) {
    A.deepStrictEqual(a, b);
    s++;
  }
  console.log('assert-deep', s);
})();
