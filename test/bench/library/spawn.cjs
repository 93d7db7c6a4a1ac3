'use strict';
const N = 100;
let s = 0;
(async () => {
  const c = require('child_process');
  for (let i = 0; i < N; i++) {
    s += c.execFileSync('/bin/echo', ['a']).length;
    s += await new Promise((k) => c.execFile('/bin/echo', ['b'], (e, o) => k(o.length)));
  }
  console.log('spawn', s);
})();
