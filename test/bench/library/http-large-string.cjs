'use strict';
const N = 50;
let s = 0;
(async () => {
  const h = require('http'),
    b = JSON.stringify(Array.from({ length: 60000 }, (_, i) => ({ i, n: 'né' + i }))),
    v = h.createServer((q, r) => r.end(b));
  await new Promise((r) => v.listen(0, '127.0.0.1', r));
  const agent = new h.Agent({ keepAlive: true });
  for (let i = 0; i < N; i++)
    await new Promise((k) =>
      h.get({ host: '127.0.0.1', port: v.address().port, agent }, (r) =>
        r
          .setEncoding('utf8')
          .on('data', (d) => (s += d.length))
          .on('end', k),
      ),
    );
  agent.destroy();
  v.close();
  console.log('http-large-string', s);
})();
