type NativeHttpParser = { readonly brand: 'HttpParser' };

interface Bindings {
  httpParser: {
    create(): NativeHttpParser;
    reset(
      parser: NativeHttpParser, readsRequests: boolean, validation: number, limit: number,
      isBodiless: boolean,
    ): void;
    /** Fills `step`, and returns the items of a head or of trailers, one to a line. */
    read(parser: NativeHttpParser, input: Uint8Array, offset: number, step: Int32Array): string;
    skipBody(parser: NativeHttpParser): void;
    fault(parser: NativeHttpParser): [code: string, reason: string];
    methods(): string[];
  };
}

type HttpHeaderValue = string | number | (string | number)[];
/** An object, a flat list of names and values, or a list of pairs. */
type HttpHeaderList = Record<string, HttpHeaderValue> | any[];
type HttpValidation = 'strict' | 'relaxed' | 'insecure';
type HttpWriteCallback = (error?: Error | null) => void;
type HttpRawWrite =
  (data: string | Uint8Array, encoding?: any, callback?: HttpWriteCallback) => boolean;
type HttpListener = (...args: any[]) => any;

/** Options as documented for the call that takes them; they are passed on to net and tls. */
type HttpOptions = Record<string, any>;

/** These objects are open: programs and packages add to them and replace their members. */
interface HttpEmitter {
  on(event: string | symbol, listener: HttpListener): this;
  once(event: string | symbol, listener: HttpListener): this;
  removeListener(event: string | symbol, listener: HttpListener): this;
  emit(event: string | symbol, ...args: unknown[]): boolean;
  listenerCount(event: string | symbol): number;
  [member: string | symbol]: any;
}

/** A net.Socket, or any Duplex that stands in for one. */
interface HttpSocket extends HttpEmitter {
  destroyed: boolean;
  writable: boolean;
  write(data: string | Uint8Array, encoding?: string, callback?: HttpWriteCallback): boolean;
  destroy(error?: Error | null): unknown;
  _httpMessage?: HttpOutgoing | null;
}

interface HttpIncoming extends HttpEmitter {
  socket: HttpSocket;
  httpVersionMajor: number;
  httpVersionMinor: number;
  complete: boolean;
  aborted: boolean;
  rawHeaders: string[];
  rawTrailers: string[];
}

interface HttpOutgoing extends HttpEmitter {
  socket: HttpSocket | null;
  /** Writes that wait for a socket. */
  outputData: { data: string | Uint8Array, encoding?: string, callback?: HttpWriteCallback }[];
  outputSize: number;
  /** Whether end() has been called. */
  finished: boolean;
  destroyed: boolean;
  chunkedEncoding: boolean;
  shouldKeepAlive: boolean;
  /** The serialized head, once it is fixed. */
  _header: string | null;
  _headerSent: boolean;
  _hasBody: boolean;
  /** Whether the connection closes after this message. */
  _last: boolean;
  _contentLength: number | null;
}

interface HttpServer extends HttpEmitter {
  timeout: number;
  headersTimeout: number;
  requestTimeout: number;
  keepAliveTimeout: number;
}

interface HttpAgent extends HttpEmitter {
  options: HttpOptions;
  sockets: Record<string, HttpSocket[]>;
  freeSockets: Record<string, HttpSocket[]>;
  requests: Record<string, HttpOutgoing[]>;
}
