'use strict';
const N = 2400;
let s = 0;
(async () => {
  const u = 'data:image/png;base64,' + 'A'.repeat(2e5);
  for (let i = 0; i < N; i++) s += new URL(u).pathname.length;
  console.log('url-data-large', s);
})();
