// OpenSSL's contexts, connections and certificates. A result of false or undefined from a function
// that does something is a refusal, which `takeErrors` explains.

type NativeTlsContext = { readonly brand: 'TlsContext' };
type NativeTlsConnection = { readonly brand: 'TlsConnection' };
type NativeTrust = { readonly brand: 'TrustStore' };

/** As programs give them, before they are checked. */
type TlsOptions = Record<string, any>;

type MaybeBytes = ArrayBuffer | undefined;

interface Bindings {
  certificates: {
    verificationFailures(): [name: string, number: number][];
  };
  tlsContext: {
    takeErrors(): [message: string, library?: string, reason?: string][];
    create(): NativeTlsContext | undefined;
    addOptions(context: NativeTlsContext, options: number): void;
    configure(context: NativeTlsContext, name: string, value: string): boolean;
    cipherNames(context: NativeTlsContext): string[];
    useChain(context: NativeTlsContext, pem: Uint8Array): boolean;
    useKey(context: NativeTlsContext, pem: Uint8Array, passphrase: string): boolean;
    useArchive(context: NativeTlsContext, der: Uint8Array, passphrase: string): string | undefined;
    diffieHellmanBits(pem: Uint8Array): number | undefined;
    useDiffieHellman(context: NativeTlsContext, pem?: Uint8Array): boolean;
    ticketKeys(context: NativeTlsContext): ArrayBuffer;
    setTicketKeys(context: NativeTlsContext, keys: Uint8Array): void;
    setSessionTimeout(context: NativeTlsContext, seconds: number): void;
    ownCertificate(context: NativeTlsContext): MaybeBytes;
    ownIssuer(context: NativeTlsContext): MaybeBytes;
    nameClientAuthorities(context: NativeTlsContext, texts: Uint8Array[]): void;
    createStore(trustsIntermediates: boolean): NativeTrust;
    addAuthorities(store: NativeTrust, pem: Uint8Array): boolean;
    addRevocations(store: NativeTrust, pem: Uint8Array): boolean;
    useStore(context: NativeTlsContext, store: NativeTrust): void;
  };
  tlsConnection: {
    create(context: NativeTlsContext, isServer: boolean): NativeTlsConnection | undefined;
    setVerification(
      connection: NativeTlsConnection, asksCertificate: boolean, needsCertificate: boolean,
    ): void;
    release(connection: NativeTlsConnection): void;
    handshake(connection: NativeTlsConnection, findKey?: (text: string | null) => void): number;
    allowSharedKeys(connection: NativeTlsConnection, hint?: string): boolean;
    answerKey(connection: NativeTlsConnection, key: Uint8Array, identity: string): void;
    renegotiate(connection: NativeTlsConnection): boolean;
    read(connection: NativeTlsConnection, space: Uint8Array, offset: number): number;
    write(connection: NativeTlsConnection, text: Uint8Array): number;
    shutdown(connection: NativeTlsConnection): void;
    putInput(connection: NativeTlsConnection, input: Uint8Array): boolean;
    outputSize(connection: NativeTlsConnection): number;
    takeOutput(connection: NativeTlsConnection, space: Uint8Array): void;
    takeNotice(
      connection: NativeTlsConnection,
    ): [name: string, bytes: MaybeBytes, id: MaybeBytes] | undefined;
    clientHello(connection: NativeTlsConnection): MaybeBytes[];
    answerHello(
      connection: NativeTlsConnection, scope: string, protocol?: string, session?: Uint8Array,
      ocspResponse?: Uint8Array,
    ): void;
    useIdentity(connection: NativeTlsConnection, context: NativeTlsContext): boolean;
    useTrust(connection: NativeTlsConnection, context: NativeTlsContext): void;
    setServerName(connection: NativeTlsConnection, name: string): boolean;
    offerProtocols(connection: NativeTlsConnection, list: Uint8Array): boolean;
    offerSession(connection: NativeTlsConnection, der: Uint8Array): boolean;
    requestStatus(connection: NativeTlsConnection): void;
    reportKeys(connection: NativeTlsConnection): void;
    trace(connection: NativeTlsConnection): void;
    setLargestRecord(connection: NativeTlsConnection, size: number): boolean;
    verificationFailure(connection: NativeTlsConnection): [number, string] | undefined;
    peerChain(connection: NativeTlsConnection): ArrayBuffer[];
    ownCertificate(connection: NativeTlsConnection): MaybeBytes;
    cipher(connection: NativeTlsConnection): [string, string, string] | undefined;
    version(connection: NativeTlsConnection): string;
    chosenProtocol(connection: NativeTlsConnection): string;
    session(connection: NativeTlsConnection): MaybeBytes;
    isResumed(connection: NativeTlsConnection): boolean;
    ticket(connection: NativeTlsConnection): MaybeBytes;
    finishedMessage(connection: NativeTlsConnection, peers: boolean): MaybeBytes;
    negotiatedGroup(connection: NativeTlsConnection): string | undefined;
    ephemeralKey(connection: NativeTlsConnection): [string, string, number] | undefined;
    sharedSignatures(connection: NativeTlsConnection): [signature: string, digest: string][];
    exportKeys(
      connection: NativeTlsConnection, out: Uint8Array, label: string, context?: Uint8Array,
    ): boolean;
  };
}
