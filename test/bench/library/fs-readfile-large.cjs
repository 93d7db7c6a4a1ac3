'use strict';
const N = 33;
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
  fs.writeFileSync(f, Buffer.alloc(8 << 20, 97));
  for (let i = 0; i < N; i++) {
    s += fs.readFileSync(f, 'utf8').length + (await fs.promises.readFile(f)).length;
  }
  console.log('fs-readfile-large', s);
})();
