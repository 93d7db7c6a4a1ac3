'use strict';
const N = 1700000;
let s = 0;
(async () => {
  const t = new EventTarget(),
    f = () => {
      s++;
    };
  t.addEventListener('a', f);
  for (let i = 0; i < N; i++) {
    t.dispatchEvent(new Event('a'));
    t.addEventListener('b', f);
    t.removeEventListener('b', f);
  }
  console.log('eventtarget', s);
})();
