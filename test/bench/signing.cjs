// Signs and verifies a token with each of the usual algorithms.
const crypto = require('node:crypto');

const token = Buffer.from('header.payload'.repeat(10));
let verified = 0;
for (const [type, options, digest, count] of [
  ['ec', { namedCurve: 'P-256' }, 'sha256', 2000],
  ['ed25519', {}, null, 1500],
  ['rsa', { modulusLength: 1024 }, 'sha256', 1000],
]) {
  const { privateKey, publicKey } = crypto.generateKeyPairSync(type, options);
  for (let i = 0; i < count; i++) {
    verified += crypto.verify(digest, token, publicKey, crypto.sign(digest, token, privateKey));
  }
}
for (let i = 0; i < 30_000; i++) {
  verified += crypto.createHmac('sha256', 'secret').update(token).digest('base64url').length === 43;
}
console.log('signing', verified);
