'use strict';
const N = 20;
let s = 0;
function tmp() {
  const fs = require('fs'),
    d = fs.mkdtempSync(require('os').tmpdir() + '/bench-');
  process.on('exit', () => fs.rmSync(d, { recursive: true }));
  return d;
}
(async () => {
  const fs = require('fs'),
    f = tmp() + '/a';
  fs.writeFileSync(f, Buffer.alloc(16 << 20, 97));
  for (let i = 0; i < N; i++) {
    for await (const c of fs.createReadStream(f)) s += c.length;
  }
  console.log('fs-readstream', s);
})();
