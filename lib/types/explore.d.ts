// Replay and exploration. Times are in microseconds unless a name says otherwise.

declare namespace Explore {
  /** A choice point that does not take its default. `point` is its key. */
  interface Deviation {
    point: number;
    delay: number;
  }

  /** Something that came from a child or an outside peer: src/explore/plan.h explains it. */
  type Arrival = [party: number, channel: number, size: number, inputs: number, gap: number];

  /** When a party was sent each thing, and last when the run ended. */
  type InputTimes = [party: number, ...times: number[]];

  type Limits = [events: number, time: number, mostEvents: number];

  /** What a simulated process is to do. */
  interface Plan {
    /** Without one, chance is the system's. */
    seed?: number;
    epochMs: number;
    deviations: Deviation[];
    arrivals: Arrival[];
    /** Whether the arrivals are those of a run with the same deviations. */
    isReplay?: boolean;
    inputTimes?: InputTimes[];
    remotePeers?: boolean;
    wander?: { seed: number; rate: number };
    limits?: Limits;
    testFile?: string;
    realTimeLimit?: number;
    /** Whether the first script is a test runner's, and not the user's. */
    hasRunner?: boolean;
    /** Whether the seed and the date must be new each time, for the sake of a service. */
    isFresh?: boolean;
    /** Which of them a saved schedule holds. */
    pins?: { seed: boolean; date: boolean };
    isPlain?: boolean;
    keepsToOneProcess?: boolean;
    portOffset?: number;
  }

  /** What the first process of a run hands to every actor. */
  interface Script {
    plan: Plan;
    /** The working directory in which the run began, and its private TMPDIR. */
    project: string;
    folder?: string;
    /** How the working directory is kept as it was. */
    protection: string;
    confines?: { writes?: boolean; network?: boolean };
    printsNotes?: boolean;
    debugging?: Debugging;
    events?: { labels: string[]; sites: string[]; count: number };
  }

  /** One of the two callbacks that changed places. */
  interface RaceEvent {
    event: number;
    actor: number;
    means: string;
  }

  interface Debugging {
    host: string;
    port: number;
    race: RaceEvent[];
    waits: boolean;
    stopsAtRace: boolean;
    stopsAtStart: boolean;
  }

  /** A real Node, or the like, that a test runner started. */
  interface Runtime {
    program: string;
    command: string;
    leadsToActor: boolean;
  }

  /** A timer, a request, a handle, or a synchronous file operation. */
  interface Task {
    key: number;
    label: string;
    site: string;
    /** The key of the process or thread. */
    actor: number;
    /** 0: the test runner's. 1: of a package that the user's code called. 2: the user's own. */
    own: number;
    /** 0 unless it is a timer. */
    duration: number;
    /** The key of the callback that made it. */
    parent: number;
    created: number;
    /** Where its entry is in the journal, as for every `position`. */
    position: number;
    dropped: number;
    callbacks: Event[];
  }

  /** A callback of the loop, or a file operation taking effect. */
  interface Event {
    /** The same in every run that has the event. */
    id: string;
    task: Task;
    label: string;
    /** The listener's place, or else the task's. */
    site: string;
    time: number;
    position: number;
    actor: number;
    own: number;
    /** For a callback: its own key, and that of the callback that sent what it receives. */
    key?: number;
    sender?: number;
    /** Known only for a long timer: whether a promise was rejected as it ran. */
    rejects?: boolean;
    /** For an effect. */
    paths?: string[];
    writes?: boolean;
  }

  interface Point {
    key: number;
    kind: string;
    /** The key of a task or of a callback. */
    subject: number;
    delay: number;
    time: number;
    position: number;
    actor: number;
    /** The index of the first event after it. */
    next: number;
  }

  interface Journal {
    folder: string;
    tasks: Map<number, Task>;
    events: Event[];
    points: Point[];
    arrivals: Arrival[];
    inputTimes: InputTimes[];
    notes: [what: string, site: string][];
    /** Something that runs cannot use side by side. */
    shares?: string;
    service?: string;
    runtimes: Runtime[];
    hasOwnCode: boolean;
    overflow?: string;
    hang?: string;
    refusal?: string;
    endTime: number;
  }

  interface Run extends Journal {
    plan: Plan;
    exitCode: number;
    stdout: string;
    stderr: string;
    /** The points that did deviate. */
    deviations: Point[];
    realTimeMs: number;
    outOfTime: boolean;
  }

  type RawRun = [
    lane: number, exitCode: number, signal: number, stdout: string, stderr: string, journal: string,
  ];
}

interface Bindings {
  actor: { isLaterActor(): boolean };
  explore: {
    isSimulated(): boolean;
    realTimeMs(): number;
    setEpoch(epochMs: number): void;
    setSeed(seed: number): void;
    wander(seed: number, rate: number): void;
    deviate(point: number, delay: number): void;
    expectArrival(...arrival: Explore.Arrival): void;
    expectInputs(party: number, times: number[]): void;
    expectEvents(labels: string[], sites: string[], count: number): void;
    limit(...limits: Explore.Limits): void;
    makePeersRemote(): void;
    trustArrivals(): void;
    confineWrites(): void;
    confineNetwork(): void;
    printNotes(): void;
    noteUse(what: string): void;
    record(type: 'draw' | 'unhandled'): void;
    beforeDeref(): void;
    noteFinalizer(): void;
    keepToOneProcess(): void;
    seedNextContext(): void;
    sharePlan(script: string): void;
    sharedPlan(): string;
    focus(): void;
    beginActor(project: string, portOffset: number): void;
    protection(): string;
    raiseFence(project: string, folder: string, protection: string): void;
    waitOn(cells: ArrayBufferView, byteOffset: number, timeoutMs: number): boolean;
    notify(cells: ArrayBufferView, byteOffset: number, most: number): number;
    preempt(operation: string): void;
    yieldTurn(): void;
    wakeForEngineTasks(): void;
    runShell(command: string): [succeeded: boolean, output: string];
    isInForeground(): boolean;
    forkRuns(): string | undefined;
    leaveHint(hint: string): void;
    awaitPlan(): string;
    killAfter(time: number): void;

    laneCount(): number;
    startRun(lane: number, plan: string): void;
    awaitRun(): Explore.RawRun | undefined;
    /** Of all the runs so far. */
    sideEffects(): [whyNoOverlay: string, haveWritten: boolean, mostOutputOmitted: number];
    writeComparison(path: string, pages: string[], commentary: string): string;
  };
}
