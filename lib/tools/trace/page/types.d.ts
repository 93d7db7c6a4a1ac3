// A trace as the page holds it. Times are in microseconds. An `order` places an event among all
// the others, even where times tie.

interface Script {
  name: string;
  /** Neither gyre's nor a package's. */
  isUsers: boolean;
  source?: string;
  lines?: string[];
}

interface Frame {
  script?: Script;
  name: string;
  line: number;
  column?: number;
}

interface Moment {
  order: number;
  time: number;
  /** The number of the run in which it happened, or which led to it. */
  cause: number;
  stack: Frame[];
  site?: Frame;
}

interface Wait {
  kind: string;
  request: string;
  delay: number;
  callee?: Frame;
  scheduled: Moment;
  repeats: boolean;
  holdsLoop: boolean;
  runs: Run[];
  gone?: Moment;
}

interface Run {
  number: number;
  /** Its position among the runs, by starting time. */
  index: number;
  kind: string;
  name: string;
  request: string;
  wait?: Wait;
  callee?: Frame;
  phase: string;
  iteration: number;
  order: number;
  start: number;
  endOrder: number;
  end: number;
  waited: number;
  /** For a reply, the write that asked for it. */
  scheduled?: Moment;
  queued: Moment;
  /** It may be another loop's. `caused` is the moment in it. */
  cause?: Run;
  caused: Moment;
  /** The request or the test that it is for. */
  work?: string;
  trace: Trace;
  pool?: { thread: number, start: number, end: number };
  /** The index of the step at which it starts. */
  step: number;
}

interface Output {
  order: number;
  fd: number;
  text: string;
  moment: Moment;
}

interface Sleep {
  order: number;
  start: number;
  end: number;
  iteration: number;
}

interface Trace {
  program: string;
  pid: number;
  /** Its clock started that long after the first loop's. */
  laterBy: number;
  /** What to show when no line is running. */
  entry?: Script;
  runs: Run[];
  byNumber: Run[];
  waits: Wait[];
  outputs: Output[];
  throws: { error: string, moment: Moment }[];
  sleeps: Sleep[];
  end?: { order: number, time: number, how: string };
  /** The limit that the trace reached. */
  cut?: string;
  duration: number;
}

interface Step {
  type: 'run' | 'schedule' | 'settle' | 'send' | 'cancel' | 'output' | 'throw' | 'delay' | 'sleep' |
    'end';
  order: number;
  time: number;
  /** The run that is under way. */
  run?: Run;
  moment?: Moment;
  wait?: Wait;
  output?: Output;
  sleep?: Sleep;
  /** The error, or the delay. */
  text?: string;
}

/** One of a schedule's deviations, and when it first shows, on the first loop's clock. */
interface Delay {
  time: number;
  text: string;
}

/** What a search says of the runs that it shows. */
interface Commentary {
  explanation: string;
  runs: { label: string, delays: Delay[] }[];
}

/** A wait's time in one queue, between two orders. */
interface Stay {
  wait: Wait;
  from: number;
  to: number;
  due: number;
  /** The run that ends it. */
  run?: Run;
}

/** What a panel may ask of its viewer. */
interface Controls {
  showRun(run: Run): void;
  showMoment(trace: Trace, order: number): void;
  showTime(time: number): void;
  showSource(frame: Frame): void;
}

interface Panel {
  element: HTMLElement;
  show(step: Step): void;
}

type Content = Node | string | false | undefined;
