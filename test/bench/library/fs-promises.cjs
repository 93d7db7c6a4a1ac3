'use strict';
const N = 2100;
let s = 0;
function tmp() {
  const fs = require('fs'),
    d = fs.mkdtempSync(require('os').tmpdir() + '/bench-');
  process.on('exit', () => fs.rmSync(d, { recursive: true }));
  return d;
}
(async () => {
  const fs = require('fs/promises'),
    f = tmp() + '/a';
  await fs.writeFile(f, 'x'.repeat(2000));
  for (let i = 0; i < N; i++) {
    await fs.appendFile(f + 'b', 'x');
    s += (await fs.readFile(f, 'utf8')).length + (await fs.stat(f)).size;
  }
  console.log('fs-promises', s);
})();
