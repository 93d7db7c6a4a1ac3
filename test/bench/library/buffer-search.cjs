'use strict';
const N = 500;
let s = 0;
(async () => {
  const b = Buffer.from(
    'the quick brown fox jumps over the lazy dog\n'.repeat(20000) + '--boundary123',
  );
  for (let i = 0; i < N; i++) {
    s += b.indexOf('--boundary123') + b.lastIndexOf('--nothing') + b.includes('\r\n\r\n');
  }
  console.log('buffer-search', s);
})();
