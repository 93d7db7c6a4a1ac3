'use strict';

// The algorithms with a public and a private key.

const { convertPoint, curveKey, getCurve } = require('../curves.js');
const { getDigest, toBigInt, trimNumber } = require('../inputs.js');
const { checked } = require('../jobs.js');
const { keyJob } = require('../keygen.js');
const { PSS_PADDING, Scheme } = require('../sign.js');
const { dataError, invalidAccess, notSupported, operationError, perform } = require('./errors.js');
const {
  bigInteger,
  bufferSource,
  cryptoKey,
  dictionary,
  string,
  unsignedLong,
} = require('./idl.js');
const { HASH, checkedDictionary, leadingBits } = require('./registry.js');

const native = binding('keyUses');

/** @typedef {import('./registry.js').Definition} Definition */
/** @typedef {import('./crypto-key.js').Slots} Slots */
/** @typedef {import('../material.js').AsymmetricKey} AsymmetricKey */
/** @typedef {import('./idl.js').Converter} Converter */

const OAEP_PADDING = 4;
const LONGEST_CONTEXT = 255;
/** @type {Record<string, number | undefined>} The bits of a secret that is agreed on each. */
const AGREED_BITS = { 'P-256': 256, 'P-384': 384, 'P-521': 528, 'X25519': 256, 'X448': 448 };

/**
 * @param {AsymmetricKey} key
 * @param {string} type
 */
function checkKind(key, type) {
  if (key.kind?.type !== type) throw dataError('Invalid key type');
}

/**
 * Joins what says how keys are made to what says how they are used.
 * @param {Partial<Definition> & Pick<Definition, 'name' | 'operations'>} keys
 * @param {Partial<Definition>} use
 * @returns {Definition}
 */
function combine(keys, use) {
  return {
    ...keys,
    ...use,
    operations: { exportKey: null, ...keys.operations, ...use.operations },
  };
}

/**
 * @param {Converter | null} params
 * @param {(params: any, algorithm: any) => Record<string, any>} settings Scheme's, and `hash`.
 * @returns {Partial<Definition>}
 */
function signing(params, settings) {
  /** @type {(given: any, key: Slots) => [InstanceType<typeof Scheme>, string | undefined]} */
  const prepare = (given, { material, algorithm }) => {
    const options = settings(given, algorithm);
    return [new Scheme(material, options), options.hash && getDigest(options.hash.name).name];
  };
  return {
    operations: { sign: params, verify: params },
    usages: { public: ['verify'], private: ['sign'] },
    sign: (given, key, data) => perform(() => {
      const [scheme, digest] = prepare(given, key);
      return scheme.signJob(digest, data);
    }),
    verify: (given, key, data, signature) => perform(() => {
      const [scheme, digest] = prepare(given, key);
      return scheme.verifyJob(digest, data, signature);
    }),
  };
}

const rsaKeyParams = checkedDictionary('RsaHashedKeyGenParams', [
  ['modulusLength', unsignedLong, true], ['publicExponent', bigInteger, true], HASH,
], ({ publicExponent }) => {
  const exponent = toBigInt(publicExponent);
  if (exponent < 3n) throw operationError('algorithm.publicExponent must be at least 3');
  if (exponent % 2n === 0n) throw operationError('algorithm.publicExponent must be odd');
});

/**
 * @param {string} name
 * @param {'sig' | 'enc'} use
 * @param {(bits: string) => string} jwkName For a hash of SHA-1 or SHA-2.
 * @returns {Definition}
 */
function rsaKeys(name, use, jwkName) {
  return {
    name,
    operations: {
      generateKey: rsaKeyParams,
      importKey: dictionary('RsaHashedImportParams', [HASH]),
    },
    formats: ['spki', 'pkcs8', 'jwk'],
    jwk: ({ hash }) => ({
      kty: 'RSA',
      use,
      alg: hash.name.startsWith('SHA-') ? jwkName(hash.name.slice(4)) : undefined,
    }),
    generate: ({ modulusLength, publicExponent }) =>
      perform(() => keyJob('RSA', ['bits', modulusLength, 'e', [trimNumber(publicExponent)]])),
    adopt(key, { hash }) {
      checkKind(key, 'rsa');
      const publicExponent = new Uint8Array(key.parts(false).e);
      return [key, { modulusLength: key.bits, publicExponent, hash }];
    },
  };
}

const oaepParams = dictionary('RsaOaepParams', [['label', bufferSource]]);

/** @type {Partial<Definition>} */
const oaep = {
  operations: { encrypt: oaepParams, decrypt: oaepParams },
  usages: { public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] },
  cipher({ label }, { material, algorithm }, data, encrypts) {
    const params = [
      'pad-mode', OAEP_PADDING, 'digest', getDigest(algorithm.hash.name).name,
      'oaep-label', label?.length ? label : undefined,
    ];
    return perform(() => ({
      start: (done) =>
        native[encrypts ? 'encrypt' : 'decrypt'](material.handle, params, data, done),
      finish: checked,
    }));
  },
};

/** @param {string} name */
const curveParams = (name) =>
  checkedDictionary(name, [['namedCurve', string, true]], ({ namedCurve }) => {
    if (!['P-256', 'P-384', 'P-521'].includes(namedCurve))
      throw notSupported('Unrecognized namedCurve');
  });

/**
 * @param {string} name
 * @returns {Definition}
 */
function curveKeys(name) {
  const signs = name === 'ECDSA';
  return {
    name,
    operations: {
      generateKey: curveParams('EcKeyGenParams'),
      importKey: curveParams('EcKeyImportParams'),
    },
    formats: ['raw-public', 'spki', 'pkcs8', 'jwk'],
    jwk: ({ namedCurve }) => ({
      kty: 'EC',
      use: signs ? 'sig' : 'enc',
      crv: namedCurve,
      alg: signs ? `ES${namedCurve.slice(2).replace('521', '512')}` : undefined,
    }),
    generate: ({ namedCurve }) => perform(() => keyJob('EC', ['group', namedCurve])),
    adopt(key, { namedCurve }) {
      checkKind(key, 'ec');
      const curve = getCurve(namedCurve);
      const isPrivate = key.type === 'private';
      const { group, pub, priv } = key.parts(isPrivate);
      if (group !== curve.name) throw dataError('Named curve mismatch');
      const point = pub && convertPoint(curve, pub);
      if (!point || !binding('keys').isSound(key.handle, isPrivate))
        throw dataError('Invalid keyData');
      // Made afresh, so that it is exported with a named curve and a whole point.
      return [curveKey(curve, point, priv), { namedCurve }];
    },
  };
}

/**
 * For a key whose name says all about it.
 * @param {string} name
 * @returns {Definition}
 */
function namedKeys(name) {
  const isLattice = name.startsWith('ML-');
  const signs = /^Ed|DSA/.test(name);
  return {
    name,
    isExperimental: !name.endsWith('25519'),
    operations: { generateKey: null, importKey: null },
    formats: ['raw-public', 'spki', 'pkcs8', 'jwk', ...isLattice ? ['raw-seed'] : []],
    jwk: () => ({
      kty: isLattice ? 'AKP' : 'OKP',
      use: signs ? 'sig' : 'enc',
      crv: isLattice ? undefined : name,
      alg: signs || isLattice ? name : undefined,
    }),
    generate: () => perform(() => keyJob(name, [])),
    adopt(key) {
      checkKind(key, name.toLowerCase());
      if (isLattice && key.type === 'private' && key.parts(true).seed === undefined) {
        throw notSupported(
          `Importing an ${name.slice(0, 6)} PKCS#8 key without a seed is not supported`,
        );
      }
      return [key, {}];
    },
  };
}

/** @type {Partial<Definition>} */
const agreeing = {
  operations: { deriveBits: dictionary('EcdhKeyDeriveParams', [['public', cryptoKey, true]]) },
  usages: { public: [], private: ['deriveKey', 'deriveBits'] },
  checkLength({ name, public: { material, algorithm } }, length, own = algorithm) {
    if (material.type !== 'public') throw invalidAccess('algorithm.public must be a public key');
    if (algorithm.name !== name) throw invalidAccess('key algorithm mismatch');
    if (algorithm.namedCurve !== own.namedCurve) throw invalidAccess('Named curve mismatch');
    if (Number(length) > Number(AGREED_BITS[algorithm.namedCurve ?? name])) {
      throw operationError('derived bit length is too small');
    }
  },
  async derive({ public: peer }, { material }, length) {
    const secret = await perform(() => ({
      // A point was checked when its key was made.
      start: (done) => native.agree(material.handle, peer.material.handle, [], false, done),
      finish: checked,
    }));
    return length === null ? secret : leadingBits(new Uint8Array(secret), length).buffer;
  },
};

const withContext = signing(
  checkedDictionary('ContextParams', [['context', bufferSource]], ({ context }) => {
    if (context?.length > LONGEST_CONTEXT) {
      throw operationError(`ContextParams.context must be at most ${LONGEST_CONTEXT} bytes`);
    }
  }),
  ({ context }) => ({ context }),
);

/** @type {Partial<Definition>} */
const encapsulating = {
  operations: { encapsulate: null, decapsulate: null },
  usages: {
    public: ['encapsulateKey', 'encapsulateBits'], private: ['decapsulateKey', 'decapsulateBits'],
  },
};

module.exports = [
  combine(
    rsaKeys('RSASSA-PKCS1-v1_5', 'sig', (bits) => `RS${bits}`),
    signing(null, (_, { hash }) => ({ hash })),
  ),
  combine(
    rsaKeys('RSA-PSS', 'sig', (bits) => `PS${bits}`),
    signing(
      dictionary('RsaPssParams', [['saltLength', unsignedLong, true]]),
      ({ saltLength }, { hash }) => ({ hash, saltLength, padding: PSS_PADDING }),
    ),
  ),
  combine(
    rsaKeys('RSA-OAEP', 'enc', (bits) => (bits === '1' ? 'RSA-OAEP' : `RSA-OAEP-${bits}`)),
    oaep,
  ),
  combine(
    curveKeys('ECDSA'),
    signing(dictionary('EcdsaParams', [HASH]), ({ hash }) => ({ hash, dsaEncoding: 'ieee-p1363' })),
  ),
  combine(curveKeys('ECDH'), agreeing),
  combine(
    namedKeys('Ed25519'),
    signing(null, () => ({})),
  ),
  ...['Ed448', 'ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'].map((name) =>
    combine(namedKeys(name), withContext),
  ),
  ...['X25519', 'X448'].map((name) => combine(namedKeys(name), agreeing)),
  ...['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'].map((name) =>
    combine(namedKeys(name), encapsulating),
  ),
];
