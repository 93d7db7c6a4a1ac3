'use strict';
const N = 33;
let s = 0;
(async () => {
  const z = require('zlib'),
    b = Buffer.from(
      JSON.stringify(
        Array.from({ length: 30000 }, (_, i) => ({ i, n: 'n' + ((i * 7919) % 1000) })),
      ),
    );
  for (let i = 0; i < N; i++)
    s +=
      z.brotliDecompressSync(z.brotliCompressSync(b, { params: { 1: 4 } })).length +
      z.zstdDecompressSync(z.zstdCompressSync(b)).length;
  console.log('zlib-brotli-zstd', s);
})();
