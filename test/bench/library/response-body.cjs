'use strict';
const N = 10000;
let s = 0;
(async () => {
  for (let i = 0; i < N; i++) {
    const r = new Response(JSON.stringify({ i }), {
      headers: { 'content-type': 'application/json', 'x-a': 'b' },
    });
    s +=
      ((await r.json()).i % 7) +
      [...r.headers].length +
      new Request('http://localhost/' + i).url.length;
  }
  console.log('response-body', s);
})();
