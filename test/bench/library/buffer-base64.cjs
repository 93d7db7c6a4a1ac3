'use strict';
const N = 2000;
let s = 0;
(async () => {
  const b = Buffer.alloc(200000).map((_, i) => i * 31);
  for (let i = 0; i < N; i++) {
    s +=
      Buffer.from(b.toString('base64'), 'base64').length +
      Buffer.from(b.toString('base64url'), 'base64url').length;
  }
  console.log('buffer-base64', s);
})();
