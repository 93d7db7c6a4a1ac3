'use strict';
const N = 100;
let s = 0;
(async () => {
  const c = require('crypto'),
    b = Buffer.alloc(1 << 20, 7);
  for (let i = 0; i < N; i++)
    for (const a of ['sha256', 'md5', 'sha512']) s += c.createHash(a).update(b).digest()[0];
  console.log('crypto-hash-large', s);
})();
