interface Bindings {
  heap: {
    statistics(): [name: string, value: number][];
    spaceStatistics(): [space: string, figures: [name: string, value: number][]][];
    codeStatistics(): [name: string, value: number][];
    /** The pieces of one JSON text. */
    snapshot(): string[];
    /** Without a function, stops watching. */
    watchCollections(
      report?: (startTime: number, duration: number, kind: number, flags: number) => void,
    ): void;
    setPromiseHooks(init?: Function, before?: Function, after?: Function, settled?: Function): void;
    /** Runs in poll, or before the process ends, as an engine task does (S44). */
    postTask(task: () => void): void;
    setFlags(flags: string): void;
    isOneByte(text: string): boolean;
  };
}
