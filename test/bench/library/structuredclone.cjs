'use strict';
const N = 150000;
let s = 0;
(async () => {
  const o = { a: 1, b: 'text', c: [1, 2, 3, { d: new Date(0) }], m: new Map([[1, 2]]) };
  for (let i = 0; i < N; i++) s += structuredClone(o).c.length;
  console.log('structuredclone', s);
})();
