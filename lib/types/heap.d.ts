type HeapFigures = [name: string, value: number][];
type HeapState = [whole: HeapFigures, spaces: [space: string, figures: HeapFigures][]];
type CppSizes = [committed: number, resident: number, used: number];

interface Bindings {
  heap: {
    statistics(): HeapFigures;
    spaceStatistics(): HeapState[1];
    codeStatistics(): HeapFigures;
    startCollectionLog(): object;
    stopCollectionLog(
      log: object,
    ): [type: number, before: HeapState, microseconds: number, after: HeapState][];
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
  heapSnapshot: {
    /** The pieces of one JSON text. */
    take(internals: boolean, numbers: boolean): string[];
    nextFileName(): string;
    writeNearLimit(count: number): void;
  };
  profilers: {
    /** The profile's id, unless there are too many. */
    startCpu(intervalUs: number, mostSamples: number): number | undefined;
    /** The pieces of one JSON text. */
    stopCpu(id: number): string[];
    /** False if one is under way. */
    startHeap(intervalBytes: number, depth: number, flags: number): boolean;
    stopHeap(): [
      nodes: [
        id: number, parent: number, bytes: number, name: string, url: string, scriptId: number,
        line: number, column: number,
      ][],
      samples: [bytes: number, nodeId: number, ordinal: number][],
    ];
    findHeirs(prototype: unknown): object[];
    cppHeap(detailed: boolean): [
      total: CppSizes,
      spaces: [name: string, sizes: CppSizes, pages: CppSizes[], freeList: number[][]][],
      typeNames: string[],
    ];
  };
}
