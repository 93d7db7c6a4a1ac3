'use strict';
const N = 22000;
let s = 0;
(async () => {
  const t = 'hello world, '.repeat(3000);
  for (let i = 0; i < N; i++) s += atob(btoa(t)).length;
  console.log('atob-btoa', s);
})();
