'use strict';
const N = 320000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const u = new URL(`https://user@example.com:8080/a/b/../c${i}?x=${i}&y=é#h`);
    s += u.pathname.length + u.hostname.length + u.search.length + u.href.length;
  }
  console.log('url-parse', s);
})();
