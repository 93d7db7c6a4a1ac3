'use strict';
const N = 10;
let s = 0;
// A throwaway self-signed pair for localhost.
const pem = require('child_process').execSync(
  './openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - ' +
    '-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -days 1 2>/dev/null',
  { encoding: 'utf8', cwd: `${__dirname}/../../../.prefix/toolchain/bin` },
);
const key = pem,
  cert = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));
(async () => {
  const h = require('https'),
    b = Buffer.alloc(8 << 20, 97),
    v = h.createServer({ key, cert }, (q, r) => r.end(b));
  await new Promise((r) => v.listen(0, '127.0.0.1', r));
  const agent = new h.Agent({ keepAlive: true, ca: cert });
  for (let i = 0; i < N; i++)
    await new Promise((k) =>
      h.get({ host: '127.0.0.1', port: v.address().port, agent }, (r) =>
        r.on('data', (d) => (s += d.length)).on('end', k),
      ),
    );
  agent.destroy();
  v.close();
  console.log('https-large', s);
})();
