'use strict';
const N = 210;
let s = 0;
(async () => {
  const z = require('zlib'),
    b = z.gzipSync(
      JSON.stringify(
        Array.from({ length: 30000 }, (_, i) => ({ i, n: 'n' + ((i * 7919) % 1000) })),
      ),
    );
  for (let i = 0; i < N; i++) s += z.gunzipSync(b).length;
  console.log('zlib-gunzip', s);
})();
