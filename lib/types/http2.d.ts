// HTTP/2. A negative number among the results is an error of nghttp2's.

type NativeHttp2 = { readonly brand: 'Http2' };

/** Six places for each event: its kind, a stream's id, two numbers, texts and marks. */
type Http2Events = any[];

/** As programs give and get them. */
type Http2Headers = Record<string | symbol, any>;
type Http2Options = Record<string, any>;

interface Bindings {
  http2: {
    create(isServer: boolean, limits: Record<string, number>): NativeHttp2 | undefined;
    close(engine: NativeHttp2): void;
    receive(engine: NativeHttp2, input: Uint8Array): Http2Events;
    send(engine: NativeHttp2): [output: ArrayBuffer | undefined, events: Http2Events];
    submitHeaders(
      engine: NativeHttp2, block: number, id: number, texts: string[],
      sensitive: number[] | undefined, ends: boolean,
    ): number;
    offer(engine: NativeHttp2, id: number, size: number, ends: boolean, trailers: boolean): void;
    reset(engine: NativeHttp2, id: number, code: number): void;
    consume(engine: NativeHttp2, id: number, size: number): number;
    submitSettings(engine: NativeHttp2, idsAndValues: number[]): number;
    ping(engine: NativeHttp2, payload: Uint8Array): number;
    goaway(engine: NativeHttp2, code: number, lastId: number, payload?: ArrayBufferView): number;
    terminate(engine: NativeHttp2, code: number): number;
    altSvc(engine: NativeHttp2, id: number, origin: string, value: string): number;
    origins(engine: NativeHttp2, origins: string[]): number;
    setNextStreamId(engine: NativeHttp2, id: number): number;
    setWindowSize(engine: NativeHttp2, size: number): number;
    sessionState(engine: NativeHttp2): number[];
    streamState(engine: NativeHttp2, id: number): number[] | undefined;
    frameCounts(engine: NativeHttp2): [received: number, sent: number];
    describeError(error: number): string;
  };
}
