interface Bindings {
  inspector: {
    numberMainContext(): void;
    /** `call` runs the export of that name of tools/inspector/host.js. */
    attach(
      call: (name: keyof typeof import('../tools/inspector/host.js'), ...args: unknown[]) => unknown,
    ): void;
    listenOnSignal(): void;
    /** Has the host's `writeProfiles` called however the thread ends. */
    expectProfiles(): void;
    writeProfiles(): void;
    /** Shows a worker to debuggers, and returns whether it waited for one. */
    enlist(title: string, script: string): boolean;
    /** Each returns a session's id. Its messages go to the host's `receive`. */
    connect(): number;
    connectAcross(): number;
    send(id: number, message: string): void;
    disconnect(id: number): void;
    /** Sends a message to a session's client. False if that has gone. */
    notify(id: number, message: string): boolean;
    /** Returns its URL, or '' if it could not listen. */
    startServer(settings: string): string;
    stopServer(): void;
    reportListening(url: string): void;
    waitForDebugger(): void;
    pauseOnStart(): void;
    /** Pauses in the next script whose URL matches none of the patterns. */
    pauseOutside(patterns: string[], reason: string): void;
    reportException(error: unknown): void;
    setConsoleRequire(require: Function): void;
    join(first: Function, second: Function): Function;
  };

  replayDebugger: {
    /** `onReached` gets one of `events`, 0 at once, and nothing for the first own script. */
    watch(events: number[], onReached: (event?: number) => void): void;
    actor(): number;
    /** How many actors of the run have asked before. */
    takeNumber(purpose: string): number;
    /** On the stderr of the run's first process. */
    say(line: string): void;
  };
}
