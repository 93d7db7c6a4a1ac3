'use strict';
const N = 1500;
let s = 0;
(async () => {
  const z = require('zlib'),
    p = require('util').promisify,
    g = p(z.gzip),
    u = p(z.gunzip);
  for (let i = 0; i < N; i++) s += (await u(await g('hello world '.repeat(50)))).length;
  console.log('zlib-small-async', s);
})();
