// What is in scope in every script under lib/, and the bindings of the runtime itself.

declare function binding<Name extends keyof Bindings>(name: Name): Bindings[Name];
declare function require(specifier: string): any;
declare var module: { exports: any };

/** Scripts add to it freely, so only what lib/ relies on most is spelled out. */
declare const process: {
  argv: string[];
  env: Record<string, string | undefined>;
  execArgv: string[];
  execPath: string;
  exitCode: number | undefined;
  pid: number;
  cwd(): string;
  emit(name: string | symbol, ...args: unknown[]): boolean;
  [name: string | symbol]: any;
};

declare module 'vendor:*';

interface RegExpConstructor {
  escape(text: string): string;
}

interface ErrorConstructor {
  captureStackTrace(target: object, below?: Function): void;
  stackTraceLimit: number;
}

interface Bindings {
  builtins: {
    compile(path: string): Function;
    list(folder: string): string[];
    /** The globals that a compiled script takes as further parameters. */
    pinnedGlobals(): string[];
  };
  commandLine: {
    environmentFlags(): string[];
  };
  engine: {
    commandLine(): [
      argv0: string, execArgv: string[], args: string[], flags: [string, string | undefined][],
    ];
    setErrorLocation(error: object, text: string): void;
    errorLocation(error: object): string | undefined;
    throwLocation(error: unknown): string;
    throwStack(): string;
    describeValue(value: unknown): string;
    defineLazy(
      target: object,
      name: string,
      enumerable: boolean,
      load: (number: number) => unknown,
      number: number,
    ): void;
    printError(text: string): void;
    exit(status: number): never;
  };
  scheduler: {
    shareAgenda(): ArrayBuffer;
    shareMicrotaskCounters(): ArrayBuffer;
    runMicrotasks(): void;
    extras(): {
      console: Record<string, Function>;
      getContinuationPreservedEmbedderData(): any;
      setContinuationPreservedEmbedderData(value: unknown): void;
    };
    loopTime(): number;
    elapsedNs(): number;
    monotonicNs(): bigint;
    wallTime(): number;
    isObserved(): boolean;
    scheduled(queue: number, operation: string, callback: Function, delay: number): number;
    areFunctionsWanted(): boolean;
    scheduledUnnamed(queue: number): number;
    serving(request: string): void;
    asking(request: string): void;
    threw(error: unknown): void;
    entered(id: number, isLastTime: boolean): void;
    left(): void;
    dropped(id: number): void;
    referenced(id: number, referenced: boolean): void;
    calling(callee: unknown, event: string): void;
  };
  loopState: {
    idleAndActive(): [idleNs: number, activeNs: number];
    milestones(): (number | undefined)[];
    loopCounts(): [iterations: number, events: number, eventsWaiting: number];
    handles(): [type: string, ref: boolean, active: boolean, closing: boolean][];
    jobs(): [operation: string, path: string][];
  };
  systemErrors: {
    name(errno: number): string;
    message(errno: number): string;
    all(): [errno: number, name: string, message: string][];
  };
}

interface ProxyHandler<T extends object> {
  __proto__?: null;
}
