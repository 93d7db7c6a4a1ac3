'use strict';
const N = 20000;
let s = 0;
function tmp() {
  const fs = require('fs'),
    d = fs.mkdtempSync(require('os').tmpdir() + '/bench-');
  process.on('exit', () => fs.rmSync(d, { recursive: true }));
  return d;
}
(async () => {
  const f = tmp() + '/c.cjs';
  require('fs').writeFileSync(f, "process.on('message',m=>process.send(m))");
  const c = require('child_process').fork(f);
  await new Promise((k) => {
    c.on('message', () => {
      if (++s === N) c.disconnect();
    }).on('exit', k);
    for (let i = 0; i < N; i++) c.send({ i, t: 'hello' });
  });
  console.log('fork-ipc', s);
})();
