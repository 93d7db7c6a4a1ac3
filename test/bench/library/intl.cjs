'use strict';
const N = 5000;
let s = 0;
(async () => {
  const nf = new Intl.NumberFormat('en-US');
  for (let i = 0; i < N; i++)
    s +=
      nf.format(i * 1.5).length +
      new Date(i * 1e8).toLocaleDateString('en-US', { timeZone: 'UTC' }).length +
      ('a' + i).localeCompare('a5');
  console.log('intl', s);
})();
