interface Bindings {
  clone: {
    /** An object with one of `hostKeys` becomes an attachment. `refuse` must throw. */
    pack(
      value: unknown, transferred: ArrayBuffer[], hostKeys: symbol[],
      refuse: (message: string) => never,
    ): [bytes: ArrayBuffer, attachments: object[]];
    unpack(bytes: ArrayBuffer, transferred: ArrayBuffer[], attachments: object[]): any;
    isDetachable(buffer: ArrayBuffer): boolean;
  };
  ports: {
    /** `deliver` runs in poll, once for each message of the backlog. */
    open(deliver: () => void): object;
    setBacklog(port: object, count: number): void;
    setRef(port: object, ref: boolean): void;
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
