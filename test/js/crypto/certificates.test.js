'use strict';

const assert = require('node:assert/strict');
const { X509Certificate, createPrivateKey, parsePKCS12 } = require('node:crypto');
const { test } = require('node:test');
const { authority, issue, openssl } = require('../tls/certificates.js');

const made = issue('shop', {
  issuer: authority,
  names: 'DNS:*.shop.test,IP:127.0.0.1,email:a@shop.test',
});
const certificate = new X509Certificate(made.cert);
const issuer = new X509Certificate(authority.cert);

test('a certificate says what openssl says of it', () => {
  const wanted = ['-fingerprint', '-sha256', '-serial'];
  const printed = `${openssl('x509', '-in', made.certFile, '-noout', ...wanted)}`;
  assert.equal(
    printed,
    `sha256 Fingerprint=${certificate.fingerprint256}\nserial=${certificate.serialNumber}\n`,
  );
  assert.equal(certificate.subject, 'O=Tests\nCN=shop');
  assert.equal(
    certificate.subjectAltName,
    'DNS:*.shop.test, IP Address:127.0.0.1, email:a@shop.test',
  );
  assert.deepEqual(certificate.validFromDate, new Date('2020-01-01T00:00:00Z'));
  assert.equal(`${structuredClone(new X509Certificate(certificate.raw))}`, made.cert);
});

test('a certificate matches its own names, key and issuer, and no others', () => {
  assert.equal(certificate.checkHost('www.shop.test'), '*.shop.test');
  assert.equal(certificate.checkHost('www.shop.test', { wildcards: false }), undefined);
  assert.deepEqual(
    ['127.0.0.1', '127.0.0.2'].map((ip) => certificate.checkIP(ip)),
    ['127.0.0.1', undefined],
  );
  assert.deepEqual(
    [made, authority].map(({ key }) => certificate.checkPrivateKey(createPrivateKey(key))),
    [true, false],
  );
  for (const [candidate, isIssuer] of [[issuer, true], [certificate, false]]) {
    assert.equal(certificate.checkIssued(candidate), isIssuer);
    assert.equal(certificate.verify(candidate.publicKey), isIssuer);
  }
});

test('a name that holds a comma cannot pass for two', () => {
  const { cert } = issue('x', { names: 'DER:30:0a:82:08:61:2c:20:44:4e:53:3a:62' });
  assert.equal(new X509Certificate(cert).subjectAltName, 'DNS:"a\\u002c DNS:b"');
});

test('an archive gives up its key and certificates for its passphrase', () => {
  const archive = openssl('pkcs12', '-export', '-in', made.certFile, '-inkey', made.keyFile,
    '-certfile', authority.certFile, '-passout', 'pass:secret');
  const parts = parsePKCS12(archive, { passphrase: 'secret' });
  assert.ok(parts.certificate.checkPrivateKey(parts.privateKey));
  assert.deepEqual(parts.additionalCertificates.map(String), [authority.cert]);
  assert.throws(() => parsePKCS12(archive), /mac verify failure/);
});
