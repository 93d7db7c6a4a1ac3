interface Bindings {
  bufferMemory: {
    /** Undefined if memory is short. */
    newUnfilled(size: number): ArrayBuffer | undefined;
    forbidDetach(memory: ArrayBuffer): void;
    paddingToAlign(bytes: Uint8Array, alignment: number): number;
  };
  buffer: {
    isAscii(bytes: Uint8Array): boolean;
    isUtf8(bytes: Uint8Array): boolean;
    maxStringLength(): number;
    utf8Length(text: string): number;
    /** Gives the bytes written. */
    encodeInto(text: string, target: Uint8Array, unitsRead: Uint32Array): number;
    copy(source: Uint8Array, from: number, target: Uint8Array, to: number, size: number): void;
    compare(a: Uint8Array, b: Uint8Array): -1 | 0 | 1;
    find(
      bytes: Uint8Array,
      needle: Uint8Array,
      start: number,
      stop: number,
      forward: boolean,
    ): number;
    findByte(
      bytes: Uint8Array,
      byte: number,
      start: number,
      stop: number,
      forward: boolean,
    ): number;
  } & Record<
    `write${'Utf8' | 'Latin1' | 'Utf16'}`,
    (bytes: Uint8Array, text: string, offset: number, room: number) => number
  > &
    Record<
      `read${'Utf8' | 'Latin1' | 'Ascii' | 'Utf16'}`,
      (bytes: Uint8Array, start: number, end: number) => string | undefined
    >;
}

/** A Node Buffer. Only the methods that lib/ calls are spelled out. */
interface Buffer extends Uint8Array<ArrayBuffer> {
  toString(encoding?: string | null, start?: number, end?: number): string;
  write(
    text: string,
    offset?: number | string,
    length?: number | string,
    encoding?: string,
  ): number;
  fill(value: unknown, offset?: number | string, end?: number | string, encoding?: string): this;
  copy(target: ArrayBufferView, targetStart?: number, start?: number, end?: number): number;
  equals(other: Uint8Array): boolean;
  compare(other: Uint8Array, ...range: number[]): number;
  indexOf(value: string | number | Uint8Array, offset?: number, encoding?: string): number;
  lastIndexOf(value: string | number | Uint8Array, offset?: number, encoding?: string): number;
  includes(value: string | number | Uint8Array, offset?: number, encoding?: string): boolean;
  subarray(start?: number, end?: number): Buffer;
  slice(start?: number, end?: number): Buffer;
  [read: `read${'Int' | 'UInt' | 'Float' | 'Double'}${string}`]: (
    offset?: number,
    size?: number,
  ) => number;
  [write: `write${'Int' | 'UInt' | 'Float' | 'Double'}${string}`]: (
    value: number,
    offset?: number,
    size?: number,
  ) => number;
  [slice: `${string}Slice`]: (start?: number, end?: number) => string;
  [write: `${string}Write`]: (text: string, offset?: number, length?: number) => number;
}

interface BufferConstructor extends Function {
  readonly prototype: Buffer;
  poolSize: number;
  from(value: unknown, encodingOrOffset?: string | number | null, length?: number): Buffer;
  of(...bytes: number[]): Buffer;
  alloc(size: number, fill?: string | number | Uint8Array, encoding?: string): Buffer;
  allocUnsafe(size: number, alignment?: number): Buffer;
  allocUnsafeSlow(size: number, alignment?: number): Buffer;
  isBuffer(value: unknown): value is Buffer;
  isEncoding(name: unknown): boolean;
  compare(a: Uint8Array, b: Uint8Array): number;
  concat(list: readonly Uint8Array[], length?: number): Buffer;
  byteLength(value: string | ArrayBufferView | ArrayBufferLike, encoding?: string | null): number;
}
