'use strict';
const N = 240000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const b = Buffer.allocUnsafe(65536);
    b[0] = i;
    s += b[0] + Buffer.allocUnsafe(100).length;
  }
  console.log('buffer-allocunsafe', s);
})();
