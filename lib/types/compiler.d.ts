/** Source text on its way to the engine, which fills in the last three fields. */
interface SourceUnit {
  source: string;
  filename: string;
  /** Handed to the import handler when this code calls import(). */
  referrer: string | symbol;
  lineOffset: number;
  columnOffset: number;
  cachedData: ArrayBufferView | undefined;
  /** Stays undefined if there was no cached data. */
  cachedDataRejected: boolean | undefined;
  sourceURL: string | undefined;
  sourceMapURL: string | undefined;
}

interface CompiledScript {
  readonly opaque: 'script';
}

interface CompiledModule {
  readonly opaque: 'module';
}

/** A vm context's global object, or undefined for the main context. */
type Realm = object | undefined;

type Attributes = Record<string, string | undefined>;

interface ModuleRequest {
  specifier: string;
  attributes: Attributes;
  isSource: boolean;
}

type DynamicImportHandler = (
  referrer: string | symbol | undefined,
  realm: object,
  specifier: string,
  attributes: Attributes,
  isSource: boolean,
) => Promise<unknown>;

interface Bindings {
  compiler: {
    /** Gives undefined if a parameter is not an identifier. */
    compileFunction(
      unit: SourceUnit,
      parameters: string[],
      realm: Realm,
      scopes: object[],
    ): Function;
    compileScript(unit: SourceUnit): CompiledScript;
    compileModule(
      unit: SourceUnit,
      realm: Realm,
      fillMeta: (meta: Record<string, unknown>) => void,
    ): CompiledModule;
    /** `onThrow` sees an exception and the text of its location, without catching it. */
    runScript(
      script: CompiledScript,
      realm: Realm,
      onThrow?: (error: unknown, location: string) => void,
    ): any;
    /** Empty if the engine cannot cache the code. */
    createCodeCache(code: Function | CompiledScript | CompiledModule, source: string): ArrayBuffer;
    /** Differs between engine versions and flags whose caches are incompatible. */
    codeCacheVersion(): number;
    checksum(text: string): number;
    setImportHandler(handler: DynamicImportHandler): void;
  };

  modules: {
    synthesize(url: string, names: string[], realm: Realm, evaluate: () => void): CompiledModule;
    setExport(module: CompiledModule, name: string, value: unknown): void;
    requests(module: CompiledModule): [string, Attributes, isSource: boolean][];
    /** One target for each request: a module, or what a source phase import gives. */
    link(module: CompiledModule, targets: object[]): void;
    instantiate(module: CompiledModule): void;
    evaluate(module: CompiledModule): Promise<void>;
    /** An index into the statuses of lib/loader/modules/esm/record.js. */
    status(module: CompiledModule): number;
    namespace(module: CompiledModule): Record<string, unknown>;
    exception(module: CompiledModule): unknown;
    isGraphAsync(module: CompiledModule): boolean;
    hasTopLevelAwait(module: CompiledModule): boolean;
    stalledAwaits(
      module: CompiledModule,
    ): [url: string, line: number, column: number, text: string][];
  };

  contexts: {
    /** Returns the new context's global object. */
    create(
      sandbox: object | undefined,
      allowEval: boolean,
      allowWasm: boolean,
      ownMicrotasks: boolean,
    ): object;
    announce(realm: object, name: string, origin: string): void;
    /** Runs the context's microtasks, if it has a queue of its own. */
    drain(realm: object): void;
    formatStacksWith(format: (realm: any, error: Error, sites: object[]) => unknown): void;
    measureMemory(detailed: boolean, eager: boolean): Promise<object>;
  };

  watchdog: {
    guard(
      task: () => void,
      timeout: number | undefined,
      breakOnSigint: boolean,
    ): 'timeout' | 'interrupt' | undefined;
  };
}
