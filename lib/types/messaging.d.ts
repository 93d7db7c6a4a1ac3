/** A channel's end or a descriptor, on its way. Sending or opening it leaves it empty. */
type Parcel = { readonly brand: unique symbol };
type Primitive = string | number | boolean | null | undefined;

interface Bindings {
  clone: {
    /** An object with one of `hostKeys` becomes an attachment. `refuse` must throw. */
    pack(
      value: unknown, transferred: ArrayBuffer[] | undefined, cloneKey: symbol,
      transferKey: symbol, refuse: (message: string) => never,
    ): string | CloneWire;
    unpackText(bytes: string, realm?: object): any;
    /** The copy is made in the context that made `realm`. */
    unpack(
      bytes: ArrayBuffer, transferred: ArrayBuffer[], attachments: object[], realm?: object,
    ): any;
    isDetachable(buffer: ArrayBuffer): boolean;
    newDate(time: number): Date;
  };
  /** Messages are cargo: see src/modules/threads/cargo.h. */
  ports: {
    newPair(): [Parcel, Parcel];
    /** A new end of the process's channel of that name. */
    join(name: string): Parcel;
    /** `deliver` runs in poll, for each message once the port is started, and for the end. */
    open(endpoint: Parcel, deliver: (message: any, ended: boolean) => void): object;
    /** These two say whether anyone was there to get it. */
    post(port: object | null, message: unknown): boolean;
    postLast(endpoint: Parcel, message: unknown): boolean;
    /** The next message, or whether the channel has ended. */
    take(port: object): [message: any] | boolean;
    waitForNews(port: object): void;
    setStarted(port: object, started: boolean): void;
    setRef(port: object, ref: boolean): void;
    arePeers(port: object, other: object): boolean;
    detach(port: object): Parcel;
    close(port: object, onClosed: () => void): void;
  };
  /** A read past the end gives undefined. */
  wire: {
    newWriter(): object;
    writeHeader(writer: object): void;
    writeUint32(writer: object, value: number): void;
    writeUint64(writer: object, high: number, low: number): void;
    writeDouble(writer: object, value: number): void;
    writeBytes(writer: object, bytes: ArrayBufferView): void;
    writeValue(
      writer: object, value: unknown, refuse: (message: string) => never,
      writeHostObject: (object: object) => void, sharedBufferId: (buffer: object) => number,
    ): void;
    writeBufferAsId(writer: object, id: number, buffer: ArrayBuffer): void;
    writeViewsAsHostObjects(writer: object, enabled: boolean): void;
    release(writer: object): ArrayBuffer;
    newReader(bytes: ArrayBufferView): object;
    readHeader(reader: object): void;
    version(reader: object): number;
    readUint32(reader: object): number | undefined;
    readUint64(reader: object): [high: number, low: number] | undefined;
    readDouble(reader: object): number | undefined;
    /** Returns the offset at which the bytes start. */
    skipBytes(reader: object, length: number): number | undefined;
    /** `readObject` is given an id for a SharedArrayBuffer, and nothing for a host object. */
    readValue(reader: object, readObject: (sharedBufferId?: number) => unknown): any;
    readIdAsBuffer(reader: object, id: number, buffer: ArrayBuffer): void;
  };
}

type CloneWire = [bytes: ArrayBuffer, attachments: object[]];
