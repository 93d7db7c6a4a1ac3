'use strict';

// Makes keys and certificates with the toolchain's openssl, in a folder that goes with the process.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { project } = require('../project.js');

const tools = path.join(__dirname, '../../../.prefix/toolchain/bin');
const folder = project().dir;

let count = 0;

const openssl = (...args) => execFileSync(path.join(tools, 'openssl'), args, { stdio: 'pipe' });

/** Returns `{ key, cert, keyFile, certFile }`. With no `issuer` the certificate signs itself. */
function issue(name, { issuer, names, isAuthority = false, expired = false, rsa = false } = {}) {
  const [keyFile, certFile] = ['key', 'cert'].map((kind) => path.join(folder, `${kind}${++count}`));
  openssl('req', '-x509', '-config', '/dev/null', '-noenc', '-subj', `/O=Tests/CN=${name}`,
    '-keyout', keyFile, '-out', certFile,
    ...(rsa ? ['-newkey', 'rsa:2048'] : ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256']),
    '-addext', `basicConstraints=CA:${isAuthority}`,
    ...(names ? ['-addext', `subjectAltName=${names}`] : []),
    ...(issuer ? ['-CA', issuer.certFile, '-CAkey', issuer.keyFile] : []),
    '-not_before', '20200101000000Z', ...(expired ? ['-not_after', '20200102000000Z'] : []));
  const [key, cert] = [keyFile, certFile].map((file) => fs.readFileSync(file, 'utf8'));
  return { key, cert, keyFile, certFile };
}

const LOOPBACK_NAMES = 'DNS:localhost,IP:127.0.0.1,IP:::1';
const authority = issue('Test authority', { isAuthority: true });
const localhost = issue('localhost', { issuer: authority, names: LOOPBACK_NAMES });

module.exports = {
  LOOPBACK_NAMES, authority, folder, issue, localhost, openssl, node: path.join(tools, 'node'),
};
