/** The bytes read and written, or a failure. An empty code stands for zlib's name of the number. */
type ZlibOutcome =
  [read: number, written: number] | [message: string, number: number, code: string];

interface Bindings {
  zlib: {
    close(codec: object): void;
    tune(codec: object, level: number, strategy: number): void;
    run(codec: object, flush: number, input: Uint8Array, output: Uint8Array,
      done?: (outcome: ZlibOutcome) => void): ZlibOutcome;
    crc32(data: Uint8Array, seed: number): number;
    constants(): [string, number][];
  } & Record<`open${'Deflate' | 'Brotli' | 'Zstd'}`, (
    compress: boolean, singleMember: boolean, parameters: number[], dictionary?: Uint8Array,
    pledgedSize?: number,
  ) => object | undefined>;
}
