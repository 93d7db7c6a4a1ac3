'use strict';
const N = 50000;
let s = 0;
(async () => {
  const f = (n) => (n ? f(n - 1) : new Error('x'));
  for (let i = 0; i < N; i++) s += f(12).stack.split('\n').length;
  console.log('error-stack', s);
})();
