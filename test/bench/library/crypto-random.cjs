'use strict';
const N = 100000;
let s = 0;
(async () => {
  const c = require('crypto');
  for (let i = 0; i < N; i++) s += c.randomBytes(16).length + (c.randomInt(100) < 100);
  console.log('crypto-random', s);
})();
