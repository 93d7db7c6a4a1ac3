'use strict';
const N = 10000;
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
  fs.writeFileSync(f, 'x'.repeat(2000));
  for (let i = 0; i < N; i++) {
    s +=
      fs.readFileSync(f, 'utf8').length +
      fs.statSync(f).size +
      fs.existsSync(f + 'n') +
      fs.readFileSync(f).length +
      (fs.realpathSync(f) ? 1 : 0);
  }
  console.log('fs-sync', s);
})();
