// Sockets, servers, name lookup and the standard streams.

type NativeStream = { readonly brand: 'Stream' };
type DescriptorKind = 'TTY' | 'FILE' | 'PIPE' | 'TCP' | 'UDP' | 'UNKNOWN';

/** Is given a count or a libuv code. */
type NativeDone = (status: number) => void;

/** A number among the results is 0, a count or a negative libuv code. */
interface StreamBinding {
  createTcp(isServer: boolean, onRead: NativeDone): NativeStream;
  createPipe(passesHandles: boolean, onRead: NativeDone): NativeStream;
  createTerminal(fd: number, onRead: NativeDone): NativeStream | number;
  open(stream: NativeStream, fd: number): number;
  bind(
    stream: NativeStream, address: string, port: number, ipv6Only: boolean, reusePort: boolean,
  ): number;
  listen(stream: NativeStream, backlog: number, onConnection: NativeDone): number;
  accept(stream: NativeStream, client: NativeStream): number;
  connect(stream: NativeStream, address: string, port: number, done: NativeDone): number;
  endpoint(stream: NativeStream, remote: boolean): [address: string, port: number] | number;
  setReadSpace(stream: NativeStream, space: Uint8Array): void;
  readStart(stream: NativeStream): number;
  readStop(stream: NativeStream): number;
  write(stream: NativeStream, data: string | Uint8Array, latin1: boolean, done: NativeDone): number;
  writeParts(stream: NativeStream, parts: (string | Uint8Array | true)[], done: NativeDone): number;
  writeWithStream(
    stream: NativeStream, data: string | Uint8Array, passed: NativeStream, done: NativeDone,
  ): number;
  shutdown(stream: NativeStream, done: NativeDone): number;
  close(stream: NativeStream, reset: boolean, done: () => void): void;
  setReferenced(stream: NativeStream, referenced: boolean): void;
  isReferenced(stream: NativeStream): boolean;
  bytesRead(stream: NativeStream): number;
  bytesWritten(stream: NativeStream): number;
  bytesQueued(stream: NativeStream): number;
  descriptor(stream: NativeStream): number;
  setBlocking(stream: NativeStream, blocking: boolean): number;
  setNoDelay(stream: NativeStream, enable: boolean): number;
  setKeepAlive(
    stream: NativeStream, enable: boolean, idle: number, interval: number, probes: number,
  ): number;
  setTypeOfService(stream: NativeStream, value: number): number;
  typeOfService(stream: NativeStream): number;
  share(stream: NativeStream, readable: boolean, writable: boolean): number;
  expectToPassConnections(stream: NativeStream): void;
  arrivedType(stream: NativeStream): string | undefined;
  setRawMode(stream: NativeStream, raw: boolean): number;
  windowSize(stream: NativeStream): [columns: number, rows: number] | number;
}

interface Bindings {
  stream: StreamBinding;
  dns: {
    /** Empty if it is not an address of that version. */
    canonicalAddress(address: string, version: number): string;
    hintFlags(): [addrconfig: number, all: number, v4mapped: number];
    lookup(
      name: string, family: number, hints: number, done: (found: string[] | number) => void,
    ): void;
    lookupService(
      address: string, port: number, done: (found: [string, string] | number) => void,
    ): void;
  };
  stdio: {
    descriptorKind(fd: number): DescriptorKind;
    writeText(fd: number, text: string): number;
    writeBytes(fd: number, bytes: Uint8Array): number;
    writeTextIfRoom(fd: number, text: string): boolean;
    setRestoringText(text: string): void;
    saveModes(): void;
    restoreModes(): void;
    /** Written to standard output whenever modes are restored, to undo an escape sequence. */
    setRestoringText(text: string): void;
  };
}

type ErrorCallback = (error?: Error | null) => void;
type WriteEntry = { chunk: string | Uint8Array; encoding: string };

/** A constructor that can also be called without `new`, or by a subclass. */
interface CallableConstructor<T> {
  new (...args: any[]): T;
  (...args: any[]): any;
  prototype: T;
}

/** Streams and emitters are built at run time, so only what is gyre's own is spelled out. */
interface NetStream {
  [member: string | symbol]: any;
}

/** A transport, as lib/io/net/transport.js describes, with whatever else its kind has. */
interface NetHandle {
  [member: string]: any;
}

interface NetSocket extends NetStream {
  connecting: boolean;
  _handle: NetHandle | null;
  _parent: NetSocket | null;
  _server: NetServer | null;
}

interface NetServer extends NetStream {
  _connections: number;
  _handle: NetHandle | null;
  /** The other processes that hold connections of this server. */
  _workers: { count(done: (count: number) => void): void; reportWhenEmpty(): void }[];
}

interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(count: number, buffer: Uint8Array): boolean | void;
}

interface KeepAliveOptions {
  enable?: boolean;
  initialDelay?: number;
  interval?: number;
  count?: number;
}

/** As programs give them, before they are checked. */
type SocketOptions = Record<string, any>;
type ServerOptions = Record<string, any>;
type ConnectOptions = Record<string, any>;
type ListenOptions = Record<string, any>;
