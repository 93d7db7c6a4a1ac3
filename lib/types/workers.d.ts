type NativeWorker = { readonly brand: unique symbol };

interface Bindings {
  workers: {
    /** Each flag is a name and, if it has one, a value. */
    create(name: string, execArgv: string[], flags: string[][]): NativeWorker;
    idOf(worker: NativeWorker): number;
    /** Otherwise the worker shares its parent's. */
    setEnvironment(worker: NativeWorker, variables: [string, string][]): void;
    defaultLimits(): [young: number, old: number, codeRange: number];
    /** In bytes. */
    setLimits(
      worker: NativeWorker, young: number, old: number, codeRange: number, stack: number,
    ): void;
    /** Returns 0 or a libuv code. */
    start(
      worker: NativeWorker, brief: unknown,
      onEnd: (status: number, outOfMemory: boolean, startStatus: number) => void,
    ): number;
    /** Waits for the thread's end. */
    join(worker: NativeWorker): [status: number, outOfMemory: boolean, startStatus: number];
    setRef(worker: NativeWorker, ref: boolean): void;
    terminate(worker: NativeWorker): void;
    /** Has the worker call what it gave to `onInterrupt`, in the midst of any script. */
    interrupt(worker: NativeWorker): void;
    idleAndActive(worker: NativeWorker): [idleNs: number, activeNs: number];
    ownId(): number;
    takeBrief(): any;
    onInterrupt(answer: () => unknown): void;
  };
  workerFlags: {
    /** A complaint, or the flags and the words that are not gyre's own. */
    parse(words: string[], nodeOptions: string): string | [[string, string?][], string[]];
  };
  ownedFiles: {
    own(fd: number): void;
    disown(fd: number): void;
    pack(fd: number): Parcel;
    unpack(parcel: Parcel): number;
  };
  locks: {
    /** Where a request's number arrives when it is granted, and its negative when it is stolen. */
    connect(): Parcel;
    /** False if it would have to wait and may not. */
    ask(name: string, number: number, shared: boolean, mayWait: boolean, steal: boolean): boolean;
    giveUp(name: string, number: number): void;
    query(): [name: string, threadId: number, shared: boolean, held: boolean][];
  };
}
