'use strict';
const N = 22000;
let s = 0;
(async () => {
  const { inspect } = require('util'),
    o = {
      a: 1,
      b: 'text',
      c: [1, 2, 3, { d: new Date(0) }],
      m: new Map([[1, { x: 2 }]]),
      f() {},
      l: Array.from({ length: 30 }, (_, i) => i),
    };
  for (let i = 0; i < N; i++) s += inspect(o).length;
  console.log('util-inspect', s);
})();
