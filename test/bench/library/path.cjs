'use strict';
const N = 200000;
let s = 0;
(async () => {
  const p = require('path');
  for (let i = 0; i < N; i++) {
    const f = p.join('/usr/local', '../lib', 'node_modules/x' + i, 'index.js');
    s +=
      p.resolve('/a', f).length +
      p.relative('/usr/lib/a', f).length +
      p.parse(f).name.length +
      p.dirname(f).length +
      p.extname(f).length +
      p.basename(f).length;
  }
  console.log('path', s);
})();
