'use strict';
const N = 23000;
let s = 0;
(async () => {
  for (let r = 0; r < N; r++) {
    const u = new URL('http://a/');
    for (let i = 0; i < 100; i++) u.searchParams.append('k' + i, 'v');
    s += u.href.length;
  }
  console.log('url-append-params', s);
})();
