'use strict';
const N = 4800000;
let s = 0;
(async () => {
  const b = Buffer.alloc(1024);
  for (let i = 0; i < N; i++) {
    const o = i & 511;
    b.writeUInt32BE(i, o);
    b.writeDoubleLE(i, o + 8);
    b.writeInt16LE(i & 1023, o + 20);
    s += (b.readUInt32BE(o) % 7) + (b.readDoubleLE(o + 8) % 3) + b.readUInt8(o + 20);
  }
  console.log('buffer-rw', s);
})();
