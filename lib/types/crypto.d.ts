/** A binding gives OpenSSL's failure as its result, and does not throw it. */
type CryptoOutcome<T = ArrayBuffer> = T | Error;
type CryptoDone = (outcome: any) => void;
/** Names and values in turn, as OpenSSL's providers know them. `[bytes]` is a big-endian number. */
type CryptoParams = (string | number | Uint8Array | Uint8Array[] | undefined)[];
type CryptoBytes = ArrayBufferView | ArrayBuffer;

type KeyDerivation = (name: string, params: CryptoParams, size: number, done?: CryptoDone) => CryptoOutcome;
type KeyTransform = (key: object, params: CryptoParams, input: Uint8Array, done?: CryptoDone) => CryptoOutcome;

type CertificateParty = [text: string, attributes: [type: string, value: string][]];
type GeneralName = [kind: string, value: string, isUnicode: boolean];

interface Bindings {
  crypto: {
    fillRandom(bytes: Uint8Array, done?: CryptoDone): void;
    equalInConstantTime(a: Uint8Array, b: Uint8Array): boolean;
    formatUuids(bytes: Uint8Array, version: number): string[];
    isFips(): boolean;
    secureHeapUsed(): number | undefined;
    constants(): [string, number][];
  };
  digests: {
    findDigest(name: string): [algorithm: object, name: string, size: number, extendable: boolean] | undefined;
    digestNames(): [traditional: string[], provided: string[]];
    macNames(): string[];
    startHash(algorithm: object): object | undefined;
    copyHash(hasher: object): object | undefined;
    startMac(name: string, key: Uint8Array, params: CryptoParams): CryptoOutcome<object>;
    macSize(hasher: object): number;
    update(hasher: object, data: ArrayBufferView): boolean;
    finish(hasher: object, output: Uint8Array): boolean;
    finishLater(hasher: object, data: Uint8Array, size: number, done: CryptoDone): void;
    digestNow(algorithm: object, data: ArrayBufferView, output: Uint8Array): boolean;
    argon2: KeyDerivation;
    hkdf: KeyDerivation;
    pbkdf2: KeyDerivation;
    scrypt: KeyDerivation;
    checkScrypt(n: number, r: number, p: number, maxMemory: number): Error | undefined;
    whyUnavailable(name: string, isCipher: boolean): Error | undefined;
  };
  ciphers: {
    findCipher(name: string): undefined | [
      algorithm: object, name: string, nid: number, mode: string, keyLength: number,
      ivLength: number, blockSize: number, authenticates: boolean,
    ];
    nameOfNid(nid: number): string | undefined;
    cipherNames(): string[];
    start(algorithm: object, encrypts: boolean, key: Uint8Array, iv: Uint8Array, tagSize: number,
      params: CryptoParams): CryptoOutcome<object | 'iv' | 'key' | 'tag'>;
    configure(cipher: object, params: CryptoParams): boolean;
    declareLength(cipher: object, size: number): boolean;
    authenticate(cipher: object, data: Uint8Array): boolean;
    update(cipher: object, data: ArrayBufferView): CryptoOutcome;
    finish(cipher: object, tagSize: number): CryptoOutcome;
    finishLater(cipher: object, data: Uint8Array, tagSize: number, done: CryptoDone): void;
  };
  keys: {
    readPem(text: Uint8Array, label: string): ArrayBuffer | undefined;
    readPublic(structure: string, der: Uint8Array): CryptoOutcome<object>;
    readPrivate(structure: string, data: Uint8Array, passphrase?: Uint8Array): CryptoOutcome<object> | false;
    loadPrivate(uri: string, properties?: string, passphrase?: Uint8Array): CryptoOutcome<object>;
    writePublic(key: object, isSpki: boolean, asPem: boolean): CryptoOutcome;
    writePrivate(key: object, isPkcs8: boolean, asPem: boolean, cipher: string | undefined,
      passphrase: Uint8Array): CryptoOutcome;
    fromParts(type: string, parts: CryptoParams): CryptoOutcome<object>;
    partsOf(key: object, withPrivate: boolean): [string, CryptoOutcome | string | number | undefined][];
    describe(key: object): [type: string, bits: number];
    equal(a: object, b: object): boolean;
    isSound(key: object, withPrivate: boolean): boolean;
    generate(type: string, params: CryptoParams, done?: CryptoDone): CryptoOutcome<object>;
    generateLike(domain: object, done?: CryptoDone): CryptoOutcome<object>;
    readArchive(der: Uint8Array, passphrase: Uint8Array): CryptoOutcome<undefined | [
      key: object | undefined, own: ArrayBuffer | undefined, others: ArrayBuffer[],
    ]>;
    readSpkac(text: Uint8Array): [key: object, challenge: string, isSigned: boolean] | undefined;
  };
  keyUses: {
    encrypt: KeyTransform;
    decrypt: KeyTransform;
    signDigest: KeyTransform;
    recover: KeyTransform;
    decapsulate: KeyTransform;
    verifyDigest(key: object, params: CryptoParams, digest: Uint8Array, signature: CryptoBytes): CryptoOutcome<boolean>;
    sign(key: object, digest: string | undefined, params: CryptoParams, data: Uint8Array,
      done?: CryptoDone): CryptoOutcome;
    verify(key: object, digest: string | undefined, params: CryptoParams, data: Uint8Array,
      signature: CryptoBytes, done?: CryptoDone): CryptoOutcome<boolean>;
    flattenSignature(der: ArrayBuffer, output: Uint8Array): boolean;
    structureSignature(flat: Uint8Array): ArrayBuffer | undefined;
    agree(own: object, peer: object, params: CryptoParams, checksPeer: boolean, done?: CryptoDone): CryptoOutcome;
    encapsulate(key: object, params: CryptoParams, done?: CryptoDone): CryptoOutcome<ArrayBuffer[]>;
  };
  numbers: {
    generatePrime(bits: number, isSafe: boolean, add?: Uint8Array, remainder?: Uint8Array,
      done?: CryptoDone): CryptoOutcome;
    checkPrime(candidate: Uint8Array, done?: CryptoDone): CryptoOutcome<boolean>;
    modpPrime(group: number): CryptoOutcome | undefined;
    checkGroup(prime: Uint8Array, generator: Uint8Array): number;
    curveNames(): string[];
    findCurve(name: string): [name: string, nistName: string | undefined] | undefined;
    convertPoint(curve: string, point: Uint8Array, form: number): ArrayBuffer | undefined;
    publicPoint(curve: string, scalar: Uint8Array): ArrayBuffer | undefined;
  };
  x509: {
    read(pemOrDer: ArrayBufferView): CryptoOutcome<object>;
    readDer(der: CryptoBytes): CryptoOutcome<object>;
    toDer(certificate: object): ArrayBuffer;
    describe(certificate: object): [
      subject: CertificateParty, issuer: CertificateParty, names: GeneralName[] | undefined,
      access: [method: string, place: GeneralName][] | undefined, purposes: string[] | undefined,
      isAuthority: boolean, isSelfSigned: boolean, from: string, to: string, serialNumber: string,
      signatureAlgorithm: string | undefined, signatureAlgorithmOid: string,
    ];
    publicKey(certificate: object): CryptoOutcome<object>;
    checkHost(certificate: object, name: string, flags: number): string | number;
    checkEmail(certificate: object, address: string, flags: number): number;
    checkIp(certificate: object, address: string, flags: number): number;
    isIssuedBy(certificate: object, issuer: object): boolean;
    isOwnedBy(certificate: object, key: object): boolean;
    isSignedBy(certificate: object, key: object): boolean;
  };
}
