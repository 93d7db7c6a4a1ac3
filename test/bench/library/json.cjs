'use strict';
const N = 50;
let s = 0;
(async () => {
  const o = Array.from({ length: 10000 }, (_, i) => ({
    i,
    n: 'name' + i,
    f: i / 7,
    t: [true, null],
  }));
  for (let i = 0; i < N; i++) s += JSON.parse(JSON.stringify(o)).length;
  console.log('json', s);
})();
