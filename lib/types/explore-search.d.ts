// How a search chooses its runs and shrinks what it finds. docs/searching.md explains it.

declare namespace Explore {
  type Ground = import('../tools/explore/ground.js').Ground;
  type Symptom = import('../tools/explore/symptom.js').Symptom;

  interface Plan {
    /** The unit of the calendar that turns, `offset` ms into the run, before a reading at `site`. */
    turn?: { name: string; offset: number; site: string };
  }

  interface Point {
    /** Another name for it in a plan: its line, and how many points that line has made before. */
    alias: number;
    /** Where the program was, for a point that is not about a task. */
    site?: string;
  }

  interface Journal {
    /** Whether the program drew random numbers. */
    draws?: boolean;
    unhandledRejections: number;
    /** The subjects of the points that gave a file a time that the program has asked for. */
    readStamps: Set<number>;
  }

  interface Proposal {
    plan: Plan;
    /** Gets the plan's run. Runs are observed in the order in which they were proposed. */
    observe?(run: Run): void;
  }

  /** One way of choosing runs. lib/tools/explore/strategies.js lists them. */
  interface Strategy {
    /** Nothing if it has finished, or must first observe what it has proposed. */
    propose(): Proposal | undefined;
  }

  /** An outcome as it is being shrunk. Changes are to the plan of the best run. */
  interface Trial {
    readonly best: Run;
    run(changes: Partial<Plan>): Run;
    hasOutcome(run: Run): boolean;
    /** Runs it, and keeps it as the best if it has the outcome. */
    vary(changes: Partial<Plan>): boolean;
  }

  /** In the order that gives the outcome. */
  interface Pair {
    early: Event;
    late: Event;
  }

  interface Shrunk {
    run: Run;
    /** The run most like it that has another outcome. */
    neighbour: Run;
    pair?: Pair;
    /** What it needs of these. Each completes the sentence "It happens when". */
    chance: { seed?: string; date?: string };
  }

  /** Without a neighbour, it failed on every schedule. */
  interface Failure extends Partial<Shrunk> {
    /** Confirmed by a replay. */
    run: Run;
    symptom: Symptom;
    /** Whether it is the neighbour that deviates from the default schedule. */
    isByDefault?: boolean;
  }
}
