// A trace as the page holds it. Times are in microseconds. An `order` places an event among all
// the others, even where times tie.

interface Script {
  name: string;
  source?: string;
  lines?: string[];
}

interface Frame {
  script?: Script;
  name: string;
  line: number;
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
  queued: Moment;
  cause?: Run;
  /** How many causes lead to it. */
  depth: number;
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
  /** What to show when no line is running. */
  entry?: Script;
  runs: Run[];
  byNumber: Run[];
  waits: Wait[];
  outputs: Output[];
  sleeps: Sleep[];
  end?: { order: number, time: number, how: string };
  /** The limit that the trace reached. */
  cut?: string;
  duration: number;
}

interface Step {
  type: 'run' | 'schedule' | 'settle' | 'cancel' | 'output' | 'sleep' | 'end';
  order: number;
  time: number;
  /** The run that is under way. */
  run?: Run;
  moment?: Moment;
  wait?: Wait;
  output?: Output;
  sleep?: Sleep;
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
  showTime(time: number): void;
  showSource(frame: Frame): void;
}

interface Panel {
  element: HTMLElement;
  show(step: Step): void;
}

type Content = Node | string | false | undefined;
