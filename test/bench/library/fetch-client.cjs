'use strict';
const N = 500;
let s = 0;
(async () => {
  const v = require('http').createServer((q, r) => r.end('{"a":1}'));
  await new Promise((r) => v.listen(0, '127.0.0.1', r));
  const u = `http://127.0.0.1:${v.address().port}/`;
  for (let i = 0; i < N; i++) s += (await (await fetch(u)).json()).a;
  v.closeAllConnections();
  v.close();
  console.log('fetch-client', s);
})();
