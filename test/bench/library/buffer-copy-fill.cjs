'use strict';
const N = 1000000;
let s = 0;
(async () => {
  const a = Buffer.alloc(256, 1),
    b = Buffer.alloc(256);
  for (let i = 0; i < N; i++) {
    s += a.copy(b, 0, i & 63, 128);
    b.fill(i & 255, 0, 32);
    s += a.equals(b) + b.write('abcdef', 3) + b.toString('latin1', 0, 8).length;
  }
  console.log('buffer-copy-fill', s);
})();
