// UDP sockets, and questions to name servers.

type NativeDatagram = { readonly brand: 'Datagram' };
type NativeNameClient = { readonly brand: 'NameClient' };
type NativeQuestion = { readonly brand: 'Question' };

/** A number among the results is 0, a count or a negative libuv code. */
interface DatagramBinding {
  create(
    onMessage: (message: ArrayBuffer | number, address: string, port: number) => void,
  ): NativeDatagram;
  close(socket: NativeDatagram): void;
  duplicate(fd: number): number;
  bindFlags(): [ipv6Only: number, reuseAddr: number, reusePort: number];
  open(socket: NativeDatagram, fd: number): number;
  bind(socket: NativeDatagram, address: string, port: number, flags: number): number;
  connect(socket: NativeDatagram, address: string | undefined, port: number): number;
  endpoint(socket: NativeDatagram, remote: boolean): [address: string, port: number] | number;
  readStart(socket: NativeDatagram): number;
  trySend(
    socket: NativeDatagram, message: Uint8Array, address: string | undefined, port: number,
  ): number;
  send(
    socket: NativeDatagram, message: Uint8Array, address: string | undefined, port: number,
    done: NativeDone,
  ): number;
  queued(socket: NativeDatagram): [bytes: number, messages: number];
  setReferenced(socket: NativeDatagram, referenced: boolean): void;
  descriptor(socket: NativeDatagram): number;
  bufferSize(socket: NativeDatagram, forSending: boolean, size: number): number;
  setBroadcast(socket: NativeDatagram, value: number): number;
  setTTL(socket: NativeDatagram, value: number): number;
  setMulticastTTL(socket: NativeDatagram, value: number): number;
  setMulticastLoopback(socket: NativeDatagram, value: number): number;
  setMulticastInterface(socket: NativeDatagram, address: string): number;
  setMembership(
    socket: NativeDatagram, join: boolean, group: string, local?: string, source?: string,
  ): number;
}

interface Bindings {
  datagram: DatagramBinding;
  /** A number among the results is a status of c-ares. */
  resolver: {
    create(timeout: number, tries: number, maxTimeout: number): NativeNameClient | number;
    servers(client: NativeNameClient): string;
    setServers(client: NativeNameClient, servers: string): number;
    setLocalAddresses(client: NativeNameClient, ipv4: string, ipv6: string): void;
    ask(
      client: NativeNameClient, type: number, name: string,
      done: (status: number, records: [type: number, ttl: number, ...fields: any[]][]) => void,
    ): NativeQuestion;
    withdraw(question: NativeQuestion): void;
  };
}
