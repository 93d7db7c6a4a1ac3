'use strict';
const N = 5800000;
let s = 0;
(async () => {
  const c = require('crypto');
  for (let i = 0; i < N; i++) s += c.randomUUID().length;
  console.log('crypto-uuid', s);
})();
