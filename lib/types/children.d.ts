// Child processes and signals.

type NativeChild = { readonly brand: 'Child' };
type NativeSignal = { readonly brand: 'Signal' };
type NativeCommand = [
  file: string, args: string[], environment: string[], directory: string, uid: number | null,
  gid: number | null, detached: boolean,
];

interface Bindings {
  children: {
    spawn(
      command: NativeCommand, descriptors: (NativeStream | number | null)[],
      onExit: (code: number, signal: number) => void,
    ): NativeChild | number;
    pid(child: NativeChild): number;
    kill(child: NativeChild, signal: number): number;
    setReferenced(child: NativeChild, referenced: boolean): void;
    isReferenced(child: NativeChild): boolean;
    close(child: NativeChild): void;
    run(
      command: NativeCommand, descriptors: (ArrayBufferView | number | null)[], timeout: number,
      maxOutput: number, killSignal: number,
    ): [
      errno: number, pid: number, code: number, signal: number,
      output: (ArrayBuffer | undefined)[],
    ];
  };
  signals: {
    watch(signal: number, onSignal: () => void): NativeSignal | number;
    unwatch(watcher: NativeSignal): void;
    send(pid: number, signal: number): number;
  };
}

/** As programs give them, before they are checked. */
type ChildOptions = Record<string, any>;

interface LaunchOptions extends ChildOptions {
  file: string;
  args?: string[];
  envPairs?: string[];
}

type ExecCallback = (error: Error | null, stdout: string | Buffer, stderr: string | Buffer) => void;

interface ChildProcessObject extends NetStream {
  pid?: number;
  exitCode: number | null;
  signalCode: string | null;
  stdio?: (NetSocket | null)[];
}

/** A ChildProcess, or `process` in a child. */
interface ChannelTarget extends NetStream {
  send?: (message: unknown, subject?: unknown, options?: unknown, callback?: unknown) => boolean;
}
