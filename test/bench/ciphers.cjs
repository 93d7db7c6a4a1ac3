// Encrypts and decrypts many small records and some large ones.
const crypto = require('node:crypto');

const key = Buffer.alloc(32, 1);
let size = 0;
for (const [name, ivSize] of [['aes-256-gcm', 12], ['chacha20-poly1305', 12], ['aes-256-cbc', 16]]) {
  const iv = Buffer.alloc(ivSize, 2);
  for (const [bytes, count] of [[200, 10_000], [256 * 1024, 200]]) {
    const plain = Buffer.alloc(bytes, 3);
    for (let i = 0; i < count; i++) {
      const cipher = crypto.createCipheriv(name, key, iv);
      const sealed = Buffer.concat([cipher.update(plain), cipher.final()]);
      const decipher = crypto.createDecipheriv(name, key, iv);
      if (ivSize === 12) decipher.setAuthTag(cipher.getAuthTag());
      size += decipher.update(sealed).length + decipher.final().length;
    }
  }
}
console.log('ciphers', size);
