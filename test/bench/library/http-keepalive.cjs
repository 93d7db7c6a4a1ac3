'use strict';
const N = 3000;
let s = 0;
(async () => {
  const h = require('http'),
    v = h.createServer((q, r) => r.end('hello'));
  await new Promise((r) => v.listen(0, '127.0.0.1', r));
  const agent = new h.Agent({ keepAlive: true });
  for (let i = 0; i < N; i++)
    await new Promise((k) =>
      h.get({ host: '127.0.0.1', port: v.address().port, agent }, (r) =>
        r.on('data', (d) => (s += d.length)).on('end', k),
      ),
    );
  agent.destroy();
  v.close();
  console.log('http-keepalive', s);
})();
