'use strict';
const N = 46;
let s = 0;
(async () => {
  const z = require('zlib'),
    b = Buffer.from(
      JSON.stringify(
        Array.from({ length: 30000 }, (_, i) => ({ i, n: 'n' + ((i * 7919) % 1000) })),
      ),
    );
  for (let i = 0; i < N; i++) s += z.gunzipSync(z.gzipSync(b)).length;
  console.log('zlib-gzip', s);
})();
