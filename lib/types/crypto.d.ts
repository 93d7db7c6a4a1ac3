/** Bytes, or OpenSSL's reason for there being none. */
type CryptoOutcome = ArrayBuffer | string;
type CryptoDone = (outcome: CryptoOutcome) => void;

interface Bindings {
  crypto: {
    findDigest(name: string): [algorithm: object, size: number, extendable: boolean] | undefined;
    digestNames(): string[];
    startHash(algorithm: object): object | undefined;
    copyHash(hasher: object): object | undefined;
    startHmac(algorithm: object, key: Uint8Array): object | undefined;
    update(hasher: object, data: ArrayBufferView): boolean;
    finish(hasher: object, output: Uint8Array): boolean;
    digestNow(algorithm: object, data: ArrayBufferView, output: Uint8Array): boolean;
    digestLater(algorithm: object, data: Uint8Array, size: number, done: CryptoDone): void;
    pbkdf2(algorithm: object, password: Uint8Array, salt: Uint8Array, iterations: number,
      size: number, done?: CryptoDone): CryptoOutcome;
    hkdf(algorithm: object, key: Uint8Array, salt: Uint8Array, info: Uint8Array, size: number,
      done?: CryptoDone): CryptoOutcome;
    checkScrypt(n: number, r: number, p: number, maxMemory: number): string | undefined;
    scrypt(password: Uint8Array, salt: Uint8Array, n: number, r: number, p: number,
      maxMemory: number, size: number, done?: CryptoDone): CryptoOutcome;
    fillRandom(bytes: Uint8Array, done?: () => void): void;
    equalInConstantTime(a: Uint8Array, b: Uint8Array): boolean;
    constants(): [string, number][];
  };
}
